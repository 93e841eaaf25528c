// Pairs the lines of the text that was compiled with those of the text in the editor, which has moved on.
#pragma once

#include <QString>

#include <vector>

namespace warpglass::views {

// Lines count from 1. A line that was changed, added or removed has no counterpart, which is given as 0.
class LineMap {
public:
    LineMap() = default;
    LineMap(const QString& compiled, const QString& edited);

    int toEdited(int compiledLine) const;
    int toCompiled(int editedLine) const;

private:
    void pair(qsizetype compiledIndex, qsizetype editedIndex);

    std::vector<int> edited_;
    std::vector<int> compiled_;
};

}  // namespace warpglass::views
