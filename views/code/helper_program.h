// The two helper processes. Each question starts one afresh, so a crash can cost no more than one answer.
#pragma once

#include <QString>

#include <optional>
#include <string>
#include <vector>

#include "core/support/progress.h"

namespace warpglass::views {

struct HelperAnswer {
    std::optional<std::string> output;
    QString problem;  // for the user; set with an output too, where the helper had to be restarted
};

struct HelperProgram {
    QString name;
    std::string path;  // empty where it was not built

    // Blocks: call it off the UI thread. A helper that crashes is restarted once.
    HelperAnswer ask(const std::vector<std::string>& arguments, const std::string& input,
                     const Progress& progress = {}) const;
};

struct HelperPrograms {
    HelperProgram highlighter;
    HelperProgram clang;
};

// Those beside the running program.
HelperPrograms installedHelperPrograms();

}  // namespace warpglass::views
