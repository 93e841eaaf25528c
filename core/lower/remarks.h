// What the passes tell the user: the instruction path and diagnostics. Nothing here steers a pass.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/ir/tile.h"
#include "core/lower/decisions.h"

namespace warpglass {

// One of the switches in Rules.
using Rule = bool Rules::*;

class Remarks {
public:
    // Gives each of the author's operations its step, in order. What a pass later makes of a statement keeps
    // the statement's number.
    void open_steps(tile::Block& body);

    // For a number that is no step's, one that is never shown.
    PathStep& step(int number);

    // As "T.copy: A -> a".
    std::string title(int number) const;

    // Each adds a sentence, with the rule that can be switched off to undo what it tells of. A span is for a
    // statement that has no step yet.
    void explain(int step, Message detail, Rule rule = nullptr);
    void explain(Span span, Message detail, Rule rule = nullptr);
    void explain_kernel(Message detail, Rule rule = nullptr);

    // A sentence that is also a `slow-path` note.
    void note(int step, Span span, Message message, std::vector<Fix> fixes = {});

    void report(Diagnostic found) { diagnostics_.push_back(std::move(found)); }

    // Code was generated for the step. A scalar statement is shown only if that names an instruction.
    void show(int step) { entry(step).is_shown = true; }

    // Before any code exists, it holds the gemms that selection has decided.
    std::vector<PathStep> path(Span kernel, bool has_code) const;
    const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

private:
    struct Entry {
        PathStep step;
        bool is_collective = false;
        bool is_shown = false;
    };
    struct EarlyRemark {
        Span span;
        Message detail;
        Rule rule = nullptr;
    };

    Entry& entry(int number);

    std::vector<Entry> entries_{1};
    std::vector<EarlyRemark> early_;
    PathStep kernel_;
    std::vector<Diagnostic> diagnostics_;
};

}  // namespace warpglass
