#include "core/emit/shared_terms.h"

#include <unordered_map>

namespace warpglass::emit {
namespace {

struct ByHash {
    size_t operator()(const Expr& expr) const { return expr->hash; }
};

struct ByStructure {
    bool operator()(const Expr& left, const Expr& right) const { return same(left, right); }
};

class Sharing {
public:
    void count(const Expr& expr) {
        if (expr->kind == ExprKind::operation && ++terms_[expr].uses == 1) {
            for (const Expr& argument : expr->arguments) {
                count(argument);
            }
        }
    }

    Expr rewritten(const Expr& expr) {
        if (expr->kind != ExprKind::operation) {
            return expr;
        }
        Term& term = terms_.at(expr);
        if (term.value) {
            return term.value;
        }
        std::vector<Expr> arguments;
        for (const Expr& argument : expr->arguments) {
            arguments.push_back(rewritten(argument));
        }
        term.value = with_arguments(expr, std::move(arguments));
        if (term.uses > 1) {
            const Var name = std::make_shared<const Variable>(Variable{"part", expr->dtype, expr->bounds});
            definitions.push_back({name, term.value});
            term.value = use(name);
        }
        return term.value;
    }

    std::vector<thread::Let> definitions;

private:
    struct Term {
        int uses = 0;
        Expr value;
    };

    std::unordered_map<Expr, Term, ByHash, ByStructure> terms_;
};

}  // namespace

std::vector<thread::Let> name_shared_terms(std::vector<Expr>& values) {
    Sharing sharing;
    for (const Expr& value : values) {
        sharing.count(value);
    }
    for (Expr& value : values) {
        value = sharing.rewritten(value);
    }
    return std::move(sharing.definitions);
}

}  // namespace warpglass::emit
