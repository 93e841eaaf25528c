#include "app/cli/launcher_file.h"

#include <algorithm>
#include <filesystem>

#include "app/cli/diagnostic_text.h"
#include "app/cli/files.h"

namespace warpglass::cli {

Options following_launcher(Options options) {
    // A pipe can be read only once.
    std::error_code ignored;
    if (options.files.size() != 1 || !std::filesystem::is_regular_file(options.files[0], ignored)) {
        return options;
    }
    const std::string launcher = options.files[0];
    ModuleFiles unwatched;
    options.launched = launched_kernels(read_module(launcher, {}, unwatched).value_or(""),
                                        {.folder = folder_of(launcher), .arch = options.compile.arch});
    if (options.launched.empty()) {
        return options;
    }
    std::vector<std::string> names;
    for (const LaunchedKernel& kernel : options.launched) {
        names.push_back(kernel.name);
    }
    std::string& wanted = options.compile.kernel;
    const auto chosen = wanted.empty() ? options.launched.begin()
                                       : std::ranges::find(options.launched, wanted, &LaunchedKernel::name);
    if (chosen == options.launched.end()) {
        refuse(Code::usage, {}, say("The file has no kernel `{0}`. It has {1}.", wanted, join(names)));
    }
    if (!options.json && options.command != Command::list && wanted.empty()) {
        const Message which =
            names.size() == 1
                ? say("It launches `{0}` of {1}.", chosen->name, chosen->path)
                : say("It launches {0}. This is the first, of {1}; choose another with `--kernel`.",
                      join(names), chosen->path);
        print_error(
            diagnostic_text({Severity::note, Code::assumed, {}, which}, launcher, "", error_painter()));
    }
    wanted = chosen->name;
    options.files[0] = chosen->path;
    options.compile.caller = std::filesystem::absolute(launcher, ignored);
    return options;
}

}  // namespace warpglass::cli
