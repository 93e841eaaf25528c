// The statements of a kernel's function as its author wrote them, and edits of whole lines among them.
#pragma once

#include <memory>
#include <optional>

#include "core/syntax/tree.h"

namespace warpglass::debug {

struct WrittenStatement {
    const syntax::Node* node = nullptr;
    const syntax::Node* block = nullptr;      // that holds it
    const syntax::Node* call = nullptr;       // that it is, or assigns
    std::vector<const syntax::Node*> around;  // the statements that hold it, the outermost first

    std::string_view callee() const { return call != nullptr ? std::string_view((*call)[0].text) : ""; }
    const syntax::Node* loop() const;  // the innermost

    // By its position or its keyword; null if it is not given.
    const syntax::Node* argument(size_t position, std::string_view keyword) const;
};

class KernelText {
public:
    // Of the top-level function or class that has the line.
    KernelText(const std::string& text, int line);

    const std::vector<WrittenStatement>& statements() const { return statements_; }
    const std::string& language() const { return language_; }  // "T"
    std::string of(const syntax::Node& node) const;
    const std::string& whole() const { return text_; }

    // Before the block's statement of that index, or after its last. Nothing on a line that holds several.
    std::optional<TextEdit> insertion(const syntax::Node& block, size_t index,
                                      const std::string& statement) const;
    static std::optional<TextEdit> removal(const WrittenStatement& statement);

private:
    void add(const syntax::Node& node, std::vector<const syntax::Node*>& around);

    const std::string& text_;
    std::shared_ptr<const syntax::Tree> tree_;
    std::vector<WrittenStatement> statements_;
    std::string language_ = "T";
};

// `a` of `a[k, 0]`.
const syntax::Node& base_of(const syntax::Node& node);

}  // namespace warpglass::debug
