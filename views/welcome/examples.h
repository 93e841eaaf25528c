// The kernels of resources/examples, which the IDE carries inside itself.
//
// The first line of an example's docstring is its title, and the next paragraph says what it shows. A line
// "Target: sm_120a" in the docstring chooses the target that it opens with.
#pragma once

#include <QString>

#include <optional>
#include <vector>

#include "core/isa/target.h"

namespace warpglass::views {

struct Example {
    QString fileName;
    QString title;
    QString summary;
    std::optional<Arch> arch;
    QString text;
};

Example readExample(const QString& fileName, const QString& text);
std::vector<Example> allExamples();

}  // namespace warpglass::views
