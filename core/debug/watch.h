// A Python expression of a thread's variables and of the elements of buffers, as `acc[i, 0] * scale`.
#pragma once

#include <map>
#include <memory>

#include "core/debug/snapshot.h"

namespace warpglass::syntax {
struct Tree;
struct Node;
}  // namespace warpglass::syntax

namespace warpglass::debug {

// Whatever is wrong with the text, or has no value at that moment, is a `usage` UserError.
class Watch {
public:
    explicit Watch(const std::string& text);

    // It holds any 64-bit integer and any float exactly.
    long double value(const Snapshot& snapshot, int lane) const;
    std::string text(const Snapshot& snapshot, int lane) const;

    // For one that is a buffer's name with whole numbers: "C[3, 5]".
    std::pair<std::string, Shape> element() const;

private:
    struct Evaluation;

    std::shared_ptr<const syntax::Tree> tree_;
    const syntax::Node* root_ = nullptr;
    mutable std::map<std::pair<std::string, int64_t>, std::shared_ptr<const BufferView>>
        views_;  // by block too
};

}  // namespace warpglass::debug
