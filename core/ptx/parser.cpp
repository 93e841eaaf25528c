// Directives, declarations and statements (PTX manual, "Syntax" and "Directives").
#include <algorithm>
#include <bit>
#include <charconv>
#include <tuple>

#include "core/ptx/module.h"
#include "core/ptx/operand_parser.h"
#include "core/ptx/scopes.h"
#include "core/support/integers.h"

namespace warpglass::ptx {
namespace {

constexpr int64_t largest_int = std::numeric_limits<int32_t>::max();
constexpr int64_t largest_alignment = 1 << 16;

// In the order of SymbolKind.
constexpr std::array<std::string_view, 6> space_directives{".reg",    ".param", ".global",
                                                           ".shared", ".local", ".const"};

void flatten(Operand value, std::vector<Operand>& values) {
    if (value.kind != Operand::Kind::vector) {
        values.push_back(std::move(value));
        return;
    }
    for (Operand& part : value.parts) {
        flatten(std::move(part), values);
    }
}

// nvcc writes each byte of a name that is not ASCII in octal.
std::string unescaped(std::string_view text) {
    std::string plain;
    for (size_t at = 0; at < text.size(); ++at) {
        const bool is_escape = text[at] == '\\' && at + 1 < text.size();
        at += is_escape ? 1 : 0;
        auto letter = static_cast<unsigned char>(text[at]);
        if (const std::string_view digits = text.substr(at, 3); is_escape) {
            const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), letter, 8).ptr;
            at += std::max<size_t>(end - digits.data(), 1) - 1;
        }
        plain += static_cast<char>(letter);
    }
    return plain;
}

class Parser {
public:
    explicit Parser(std::string_view text) : tokens_(text), scopes_(module_.symbols) {}

    Module parse() {
        tokens_.expect(".version");
        tokens_.expect(Token::Kind::number, say("a number"));
        while (!tokens_.at(Token::Kind::end)) {
            top_level();
        }
        resolve_values();
        return std::move(module_);
    }

private:
    std::string name() { return std::string(tokens_.expect(Token::Kind::word, say("a name")).text); }
    int number() { return static_cast<int>(parse_count(tokens_, largest_int)); }

    void skip_through(std::string_view last) {
        while (!tokens_.take(last)) {
            if (tokens_.at(Token::Kind::end)) {
                tokens_.expect(last);
            }
            tokens_.take();
        }
    }

    std::optional<SymbolKind> take_space() {
        const auto* found =
            std::ranges::find_if(space_directives, [&](std::string_view one) { return tokens_.take(one); });
        return found == space_directives.end()
                   ? std::nullopt
                   : std::optional(static_cast<SymbolKind>(found - space_directives.begin()));
    }

    void top_level() {
        const Span span = tokens_.peek().span;
        const bool is_extern = tokens_.take(".extern");
        while (tokens_.take(".visible") || tokens_.take(".weak") || tokens_.take(".common")) {
        }
        if (tokens_.take(".target")) {
            module_.target = name();
            while (tokens_.take(",")) {
                name();
            }
        } else if (tokens_.take(".address_size")) {
            if (number() != 64) {
                refuse(Code::unsupported, span, say("Only PTX with 64-bit addresses can be read."));
            }
        } else if (tokens_.at(".entry") || tokens_.at(".func")) {
            function();
        } else if (const std::optional<SymbolKind> space = take_space()) {
            declarations(*space, is_extern);
        } else if (!remark()) {
            tokens_.refuse_token(say("a variable or a function"));
        }
    }

    // The directives that change no result.
    bool remark() {
        if (tokens_.take(".file")) {
            const int file = number();
            const std::string_view quoted = tokens_.expect(Token::Kind::string, say("a file's name")).text;
            module_.files[file] = unescaped(quoted.substr(1, quoted.size() - 2));
            while (tokens_.take(",")) {
                tokens_.expect(Token::Kind::number, say("a number"));
            }
        } else if (tokens_.take(".section")) {
            skip_through("}");
        } else if (tokens_.take(".pragma") || tokens_.take(".alias")) {
            skip_through(";");
        } else if (tokens_.take(".loc")) {
            location();
        } else {
            return false;
        }
        return true;
    }

    // An `inlined_at` names the latest location with those numbers, which may be inlined itself.
    void location() {
        Location place{number(), number(), number()};
        while (tokens_.take(",")) {
            if (name() != "inlined_at") {
                parse_operand(tokens_);
                continue;
            }
            const Location caller{number(), number(), number()};
            const auto found = latest_locations_.find({caller.file, caller.line, caller.column});
            place.caller = found != latest_locations_.end() ? found->second : add(caller);
        }
        location_ = add(place);
    }

    int add(const Location& place) {
        module_.locations.push_back(place);
        return latest_locations_[{place.file, place.line, place.column}] =
                   static_cast<int>(module_.locations.size()) - 1;
    }

    // What comes between the space and the name. A pointer's own space and alignment say nothing of the
    // variable.
    Symbol attributes(SymbolKind kind) {
        Symbol symbol{.kind = kind, .alignment = 0};
        int count = 1;
        std::optional<Type> type;
        bool is_pointer = false;
        while (tokens_.at(Token::Kind::directive)) {
            const Token word = tokens_.take();
            if (word.text == ".align") {
                const auto alignment = static_cast<int>(parse_count(tokens_, largest_alignment));
                symbol.alignment = is_pointer ? symbol.alignment : alignment;
            } else if (word.text == ".attribute") {
                skip_through(")");
            } else if (kind != SymbolKind::reg && (word.text == ".v2" || word.text == ".v4")) {
                count = word.text.back() - '0';
            } else if (const std::optional<Type> found = find_type(word.text.substr(1))) {
                type = found;
            } else if (word.text == ".ptr" || is_pointer) {
                is_pointer = true;
            } else {
                refuse(Code::unsupported, word.span,
                       say("The simulator lacks variables that are `{0}`.", word.text));
            }
        }
        if (!type) {
            tokens_.refuse_token(say("a type"));
        }
        symbol.type = *type;
        symbol.bytes = ceil_div(type->bits(), 8) * count;
        symbol.alignment = static_cast<int>(
            std::bit_ceil(static_cast<uint64_t>(std::max<int64_t>(symbol.alignment, symbol.bytes))));
        return symbol;
    }

    // Returns the symbol, or -1 for numbered registers.
    int declarator(Symbol symbol) {
        symbol.span = tokens_.peek().span;
        symbol.name = name();
        if (symbol.kind == SymbolKind::reg && tokens_.take("<")) {
            scopes_.declare_numbered(std::move(symbol), number());
            tokens_.expect(">");
            return -1;
        }
        while (tokens_.take("[")) {
            symbol.bytes = saturating_multiply(symbol.bytes, tokens_.at("]") ? 0 : number());
            tokens_.expect("]");
        }
        if (tokens_.take("=")) {
            flatten(parse_operand(tokens_), symbol.values);
            symbol.bytes =
                std::max(symbol.bytes, std::ssize(symbol.values) * ceil_div(symbol.type.bits(), 8));
        }
        if (symbol.bytes > most_variable_bytes) {
            refuse(Code::limit, symbol.span,
                   say("`{0}` has more than {1} bytes.", symbol.name, most_variable_bytes));
        }
        return declare(std::move(symbol));
    }

    int declare(Symbol symbol) {
        const bool has_values = !symbol.values.empty();
        const int declared = scopes_.declare(std::move(symbol));
        if (has_values) {
            unresolved_.emplace_back(declared, scopes_.current());
        }
        return declared;
    }

    void declarations(SymbolKind kind, bool is_extern) {
        Symbol symbol = attributes(kind);
        symbol.is_extern = is_extern;
        do {
            declarator(symbol);
        } while (tokens_.take(","));
        tokens_.expect(";");
    }

    std::vector<int> parameters() {
        std::vector<int> symbols;
        if (!tokens_.take("(") || tokens_.take(")")) {
            return symbols;
        }
        do {
            const bool is_register = tokens_.take(".reg");
            if (!is_register) {
                tokens_.expect(".param");
            }
            symbols.push_back(declarator(attributes(is_register ? SymbolKind::reg : SymbolKind::parameter)));
            if (symbols.back() < 0) {
                tokens_.refuse_token(say("a name"));
            }
        } while (tokens_.take(","));
        tokens_.expect(")");
        return symbols;
    }

    void function() {
        Function made{.is_kernel = tokens_.take().text == ".entry"};
        scopes_.open(tokens_.peek().span);
        made.results = parameters();
        made.span = tokens_.peek().span;
        made.name = name();
        made.parameters = parameters();
        while (tokens_.at(Token::Kind::directive) && (tokens_.at(".pragma") ? remark() : tuning(made))) {
        }
        const bool has_body = !tokens_.take(";") && tokens_.at("{");
        std::vector<int> scopes;  // of each statement
        if (has_body) {
            location_ = -1;
            block(made, scopes);
        }
        scopes_.close();
        const int symbol =
            scopes_.declare({.kind = SymbolKind::function, .name = made.name, .span = made.span});
        if (has_body) {
            module_.symbols[symbol].position = static_cast<int>(module_.functions.size());
            resolve_body(made, scopes);
            module_.functions.push_back(std::move(made));
        }
    }

    bool tuning(Function& made) {
        constexpr std::array known{
            ".reqntid",        ".maxntid",      ".minnctapersm",        ".maxnctapersm",
            ".maxnreg",        ".noreturn",     ".explicitcluster",     ".reqnctapercluster",
            ".maxclusterrank", ".abi_preserve", ".abi_preserve_control"};
        if (std::ranges::count(known, tokens_.peek().text) == 0) {
            tokens_.refuse_token(say("`{0}`", "{"));
        }
        Extents& extents = made.directives[std::string(tokens_.take().text.substr(1))] = {1, 1, 1};
        for (size_t axis = 0;
             axis < extents.size() && (axis == 0 ? tokens_.at(Token::Kind::number) : tokens_.take(","));
             ++axis) {
            extents.at(axis) = number();
        }
        return true;
    }

    void block(Function& made, std::vector<int>& scopes) {
        scopes_.open(tokens_.take().span);
        while (!tokens_.take("}")) {
            if (tokens_.at("{")) {
                block(made, scopes);
            } else if (const std::optional<SymbolKind> space = take_space()) {
                declarations(*space, false);
            } else if (!remark()) {
                statement(made);
                scopes.resize(made.body.size(), scopes_.current());
            }
        }
        scopes_.close();
    }

    void label(const Function& made, const Token& word) {
        Symbol symbol{.kind = SymbolKind::label,
                      .name = std::string(word.text),
                      .span = word.span,
                      .position = static_cast<int>(made.body.size())};
        if (tokens_.take(".branchtargets")) {
            symbol.kind = SymbolKind::label_list;
            do {
                symbol.values.push_back(parse_operand(tokens_));
            } while (tokens_.take(","));
            tokens_.expect(";");
        } else if (tokens_.take(".callprototype") || tokens_.take(".calltargets")) {
            skip_through(";");
        }
        declare(std::move(symbol));
    }

    void statement(Function& made) {
        if (tokens_.take(";")) {
            return;
        }
        Statement added{.location = location_};
        if (tokens_.take("@")) {
            const bool is_negated = tokens_.take("!");
            added.guard = {.kind = Operand::Kind::name, .is_negated = is_negated, .name = name()};
        }
        const Token word = tokens_.expect(Token::Kind::word, say("an instruction"));
        if (!added.guard && tokens_.take(":")) {
            label(made, word);
            return;
        }
        added.span = word.span;
        added.opcode = word.text;
        while (tokens_.at(Token::Kind::directive)) {
            added.opcode += tokens_.take().text;
        }
        if (!tokens_.at(";")) {
            do {
                added.operands.push_back(parse_operand(tokens_, added.opcode.starts_with("call")));
            } while (tokens_.take(","));
        }
        tokens_.expect(";");
        made.body.push_back(std::move(added));
    }

    void resolve_body(Function& made, const std::vector<int>& scopes) {
        for (size_t index = 0; index < made.body.size(); ++index) {
            Statement& one = made.body[index];
            if (one.guard) {
                scopes_.resolve(*one.guard, scopes[index], one.span);
            }
            for (Operand& operand : one.operands) {
                scopes_.resolve(operand, scopes[index], one.span);
            }
        }
    }

    // Resolving may add symbols, so the values are taken out meanwhile.
    void resolve_values() {
        for (const auto& [symbol, scope] : unresolved_) {
            std::vector<Operand> values = std::move(module_.symbols[symbol].values);
            for (Operand& value : values) {
                scopes_.resolve(value, scope, module_.symbols[symbol].span);
            }
            module_.symbols[symbol].values = std::move(values);
        }
    }

    Lexer tokens_;
    Module module_;
    Scopes scopes_;
    int location_ = -1;
    std::map<std::tuple<int, int, int>, int> latest_locations_;
    std::vector<std::pair<int, int>> unresolved_;  // symbols that have values, with their scopes
};

}  // namespace

Module parse(std::string_view text) {
    if (text.size() > most_ptx_bytes) {
        refuse(Code::limit, {},
               say("The PTX has more than {0} MiB. Compile fewer kernels into it.", most_ptx_bytes >> 20));
    }
    return Parser(text).parse();
}

}  // namespace warpglass::ptx
