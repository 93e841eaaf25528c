// The session's runs: what they are checked against, and those with other values.
#include <QFileInfo>

#include "core/driver/open_values.h"
#include "core/formula/likely_formula.h"
#include "core/run/remote_run.h"
#include "views/session/session.h"
#include "views/session/text.h"
#include "views/session/user_files.h"

namespace warpglass::views {
namespace {

// As the editor has it, if it is open.
std::string textOf(const std::string& path, const Report& report, const CompileOptions& options) {
    if (path == options.file && !report.foreign) {
        return report.text;
    }
    const auto unsaved = options.unsaved_modules.find(path);
    return unsaved != options.unsaved_modules.end() ? unsaved->second : readFile(toText(path)).toStdString();
}

}  // namespace

void Session::setExpectation(formula::Expectation expectation) {
    expectation_ = std::move(expectation);
    Q_EMIT expectationChanged();
}

void Session::checkWith(const QString& path, const QString& function) {
    expectation_.formula = {.path = path.isEmpty() ? "" : QFileInfo(path).absoluteFilePath().toStdString(),
                            .function = function.toStdString()};
    declineFormula(false);
    run();
}

void Session::setPython(const QString& program) {
    python_ = program.isEmpty() ? "python3" : program;
    Q_EMIT expectationChanged();
}

QString Session::offeredFormula() const {
    const bool offers = canRun() && !isForeign() && !declinesFormula_ && !expectation_.formula;
    return offers ? toText(formula::likely_formula(latest_->text).value_or("")) : QString();
}

void Session::declineFormula(bool declines) {
    declinesFormula_ = declines;
    if (declines) {
        expectation_.formula.reset();
    }
    Q_EMIT expectationChanged();
}

std::function<RunReport(const Report&, RunOptions)> Session::runner() const {
    return [run = toolchain_.run, compiledWith = options_, given = expectation_,
            python = python_.toStdString()](const Report& report, RunOptions options) {
        formula::Expectation expectation = given;
        try {
            formula::prepare(report, expectation, options);
            if (auto& formula = expectation.formula) {
                formula->text = textOf(formula->path, report, compiledWith);
                formula->python = python;
            }
        } catch (const UserError& error) {
            return RunReport{.diagnostics = {error.diagnostic()}};
        }
        CompileOptions compiling = compiledWith;
        for (const Parameter& parameter : report.parameters) {
            if (parameter.source == ParameterSource::set) {
                compiling.settings[parameter.name] = parameter.value;
            }
        }
        compiling.arch = report.arch;
        const bool simulatesElsewhere =
            !report.foreign && !options.via.empty() && options.on && *options.on != Place::gpu;
        RunReport result =
            simulatesElsewhere ? run_through_launcher(report, compiling, options) : run(report, options);
        formula::check(report, options, expectation, result);
        return result;
    };
}

Session::Trial Session::trial() const {
    RunOptions running = runOptions_;
    running.timed = running.record_writers = false;
    return [compile = toolchain_.compile, run = runner(), source = source_.value_or(""), usual = options_,
            running](const Settings& values, const Progress& progress) {
        CompileOptions options = usual;
        options.progress = {.cancelled = progress.cancelled};
        for (const auto& [name, value] : values) {
            if (name != "arch") {
                options.settings[name] = value;
            } else if (const std::optional<Arch> arch = find_arch(value)) {
                options.arch = *arch;
                options.arch_follows_file = false;
            } else {
                refuse(Code::usage, {}, say("There is no target `{0}`.", value));
            }
        }
        Report report = compile(source, options);
        assume_launch_values(report, Severity::note);
        if (report.ok()) {
            RunOptions one = running;
            one.progress = options.progress;
            const RunReport result = run(report, std::move(one));
            report.diagnostics.insert(report.diagnostics.end(), result.diagnostics.begin(),
                                      result.diagnostics.end());
        }
        return report.diagnostics;
    };
}

}  // namespace warpglass::views
