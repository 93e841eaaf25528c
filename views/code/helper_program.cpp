#include "views/code/helper_program.h"

#include <QCoreApplication>

#include <csignal>
#include <system_error>

#include "core/device/child_process.h"
#include "views/session/text.h"

namespace warpglass::views {
namespace {

constexpr double quietSeconds = 60;
constexpr int signalled = 128;

HelperProgram findProgram(const char* name) {
    return {name, sibling_program(name).value_or("")};
}

QString failure(const QString& name, const ProgramResult& result) {
    if (result.status > signalled) {
        return QCoreApplication::translate(
                   "HelperProgram", "`%1` was ended by signal %2. It starts again with the next change.")
            .arg(name)
            .arg(result.status - signalled);
    }
    return QCoreApplication::translate("HelperProgram", "`%1` failed: %2")
        .arg(name, toText(result.errors).trimmed().section('\n', -1));
}

}  // namespace

HelperAnswer HelperProgram::ask(const std::vector<std::string>& arguments, const std::string& input,
                                const Progress& progress) const {
    if (path.empty()) {
        return {.problem =
                    QCoreApplication::translate(
                        "HelperProgram", "`%1` was not built. `./run` installs its libraries and builds it.")
                        .arg(name)};
    }
    std::vector<std::string> words{path};
    words.insert(words.end(), arguments.begin(), arguments.end());
    try {
        QString restarted;
        ProgramResult result = run_program(words, input, quietSeconds, progress);
        // SIGKILL is how a time-out ends, and that is not worth a second wait.
        if (result.status > signalled && result.status != signalled + SIGKILL) {
            restarted =
                QCoreApplication::translate("HelperProgram", "`%1` crashed, and was restarted.").arg(name);
            result = run_program(words, input, quietSeconds, progress);
        }
        if (result.status != 0) {
            return {.problem = failure(name, result)};
        }
        return {std::move(result.output), restarted};
    } catch (const std::system_error& error) {
        return {.problem = QCoreApplication::translate("HelperProgram", "`%1` could not be started: %2")
                               .arg(name, toText(error.code().message()))};
    }
}

HelperPrograms installedHelperPrograms() {
    return {findProgram("warpglass-highlighter"), findProgram("warpglass-clang")};
}

}  // namespace warpglass::views
