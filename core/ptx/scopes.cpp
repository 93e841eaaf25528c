#include "core/ptx/scopes.h"

#include <charconv>

#include "core/support/diagnostic.h"

namespace warpglass::ptx {

void Scopes::open(Span span) {
    const int depth = scopes_[current_].depth + 1;
    if (depth > deepest_nesting) {
        refuse(Code::limit, span, say("This is nested more than {0} deep.", deepest_nesting));
    }
    scopes_.push_back({.parent = current_, .depth = depth});
    current_ = static_cast<int>(scopes_.size()) - 1;
}

void Scopes::close() {
    current_ = scopes_[current_].parent;
}

int Scopes::declare(Symbol symbol) {
    const auto [entry, is_new] =
        scopes_[current_].names.emplace(symbol.name, static_cast<int>(symbols_.size()));
    if (is_new) {
        symbols_.push_back(std::move(symbol));
        return entry->second;
    }
    Symbol& earlier = symbols_[entry->second];
    if (earlier.kind != symbol.kind ||
        (symbol.kind != SymbolKind::function && !earlier.is_extern && !symbol.is_extern)) {
        refuse(Code::syntax, symbol.span,
               say("`{0}` is already declared, on line {1}.", symbol.name, earlier.span.line));
    }
    if (earlier.is_extern && symbol.kind != SymbolKind::function) {
        earlier = std::move(symbol);
    }
    return entry->second;
}

void Scopes::declare_numbered(Symbol first, int64_t count) {
    const std::string prefix = first.name;
    scopes_[current_].numbered[prefix] = {std::move(first), count};
}

int Scopes::find(const std::string& name, int scope) {
    const size_t digits = name.find_last_not_of("0123456789") + 1;
    int64_t number = std::numeric_limits<int64_t>::max();
    std::from_chars(name.data() + digits, name.data() + name.size(), number);
    for (; scope >= 0; scope = scopes_[scope].parent) {
        Scope& own = scopes_[scope];
        if (const auto found = own.names.find(name); found != own.names.end()) {
            return found->second;
        }
        if (const auto range = own.numbered.find(name.substr(0, digits));
            range != own.numbered.end() && number < range->second.second) {
            symbols_.push_back(range->second.first);
            symbols_.back().name = name;
            return own.names[name] = static_cast<int>(symbols_.size()) - 1;
        }
    }
    return -1;
}

void Scopes::resolve(Operand& operand, int scope, Span span) {
    for (Operand& part : operand.parts) {
        resolve(part, scope, span);
    }
    if (operand.kind != Operand::Kind::name) {
        return;
    }
    operand.symbol = find(operand.name, scope);
    if (operand.symbol < 0 && operand.name != "_" && !operand.name.starts_with('%')) {
        refuse(Code::syntax, span, say("`{0}` is not declared.", operand.name));
    }
}

}  // namespace warpglass::ptx
