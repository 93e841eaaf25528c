// The names that a PTX file declares, block by block.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "core/ptx/module.h"

namespace warpglass::ptx {

// A label may be used before it is declared, so names are resolved once a whole function is read.
class Scopes {
public:
    explicit Scopes(std::vector<Symbol>& symbols) : symbols_(symbols), scopes_(1) {}

    void open(Span span);
    void close();
    int current() const { return current_; }

    // A function, or an extern variable, may be declared again. Throws a `syntax` UserError for anything
    // else.
    int declare(Symbol symbol);

    // %r<count>. Each register gets its symbol when it is first used.
    void declare_numbered(Symbol first, int64_t count);

    // Throws a `syntax` UserError for a name that is not declared and is no special register's.
    void resolve(Operand& operand, int scope, Span span);

private:
    struct Scope {
        int parent = -1;
        int depth = 0;
        std::unordered_map<std::string, int> names;
        std::unordered_map<std::string, std::pair<Symbol, int64_t>> numbered;
    };

    int find(const std::string& name, int scope);

    std::vector<Symbol>& symbols_;
    std::vector<Scope> scopes_;
    int current_ = 0;
};

}  // namespace warpglass::ptx
