// Shapes, grids and guards as the host computes them. Integers are Python's own, or `long long`, so a product
// of sizes does not wrap at 32 bits.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/export/export.h"
#include "core/ir/expr.h"

namespace warpglass::exporting {

struct HostExprs {
    ExportForm form = ExportForm::cu;
    Span span;                                 // for a refusal
    std::map<std::string, std::string> names;  // the text for each variable, by its name

    std::string text(const Expr& expr) const;

    template <typename Exprs>
    std::vector<std::string> texts(const Exprs& exprs) const {
        std::vector<std::string> each;
        for (const Expr& expr : exprs) {
            each.push_back(text(expr));
        }
        return each;
    }
};

}  // namespace warpglass::exporting
