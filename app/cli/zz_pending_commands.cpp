// Answers for the commands whose own files are not in the build yet.
#include "app/cli/commands.h"

namespace warpglass::cli {

[[gnu::weak]] Status export_command(const Options& /*options*/) {
    refuse(Code::usage, {}, verbatim("This build has no `export`."));
}
[[gnu::weak]] Status share_command(const Options& /*options*/) {
    refuse(Code::usage, {}, verbatim("This build has no `share`."));
}
[[gnu::weak]] Status tune_command(const Options& /*options*/) {
    refuse(Code::usage, {}, verbatim("This build has no `tune`."));
}
[[gnu::weak]] Status lsp_command(const Options& /*options*/) {
    refuse(Code::usage, {}, verbatim("This build has no `lsp`."));
}

}  // namespace warpglass::cli
