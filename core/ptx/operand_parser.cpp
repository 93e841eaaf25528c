#include "core/ptx/operand_parser.h"

#include <algorithm>
#include <bit>
#include <charconv>

namespace warpglass::ptx {
namespace {

using Kind = Operand::Kind;

Operand number_of(const Token& token) {
    std::string_view digits = token.text;
    const char radix = digits.size() > 1 && digits[0] == '0' ? static_cast<char>(digits[1] | 0x20) : ' ';
    const bool has_prefix = std::string_view("xbfd").find(radix) != std::string_view::npos;
    Operand number;
    std::from_chars_result read{};
    if (!has_prefix && digits.find_first_of(".eE") != std::string_view::npos) {
        double value = 0;
        read = std::from_chars(digits.begin(), digits.end(), value);
        number = {.kind = Kind::real, .bits = std::bit_cast<Bits>(value)};
    } else {
        digits.remove_prefix(has_prefix ? 2 : 0);
        digits.remove_suffix(digits.ends_with('U') ? 1 : 0);
        const int plain_base = digits.starts_with('0') ? 8 : 10;
        const int prefixed_base = radix == 'b' ? 2 : 16;
        read = std::from_chars(digits.begin(), digits.end(), number.bits,
                               has_prefix ? prefixed_base : plain_base);
        number.kind = radix == 'f' ? Kind::single : radix == 'd' ? Kind::real : Kind::integer;
    }
    if (read.ec != std::errc() || read.ptr != digits.end()) {
        refuse(Code::syntax, token.span,
               say("`{0}` is no number of up to 64 bits.", token.text.substr(0, 40)));
    }
    return number;
}

class OperandParser {
public:
    OperandParser(Lexer& tokens, bool in_call) : tokens_(tokens), in_call_(in_call) {}

    Operand operand(int depth) {
        if (tokens_.take("{")) {
            return group(Kind::vector, "}", depth);
        }
        if (tokens_.take("[")) {
            return group(Kind::address, "]", depth);
        }
        if (in_call_ && tokens_.take("(")) {
            return group(Kind::list, ")", depth);
        }
        Operand first = expression(0, depth);
        if (first.kind == Kind::name && tokens_.take("|")) {
            return {.kind = Kind::pair, .parts = {std::move(first), term(depth)}};
        }
        return first;
    }

private:
    struct Infix {
        std::string_view mark;
        int precedence;
        Op op;
    };

    void check(int depth) const {
        if (depth > deepest_nesting) {
            refuse(Code::limit, tokens_.peek().span,
                   say("This is nested more than {0} deep.", deepest_nesting));
        }
    }

    Operand group(Kind kind, std::string_view close, int depth) {
        check(depth);
        Operand all{.kind = kind};
        if (kind != Kind::list || !tokens_.at(close)) {
            do {
                all.parts.push_back(operand(depth + 1));
            } while (tokens_.take(","));
        }
        tokens_.expect(close);
        return all;
    }

    Operand term(int depth) {
        check(depth);
        if (tokens_.at(Token::Kind::number)) {
            return number_of(tokens_.take());
        }
        if (tokens_.take("(")) {
            Operand inner = expression(0, depth + 1);
            tokens_.expect(")");
            return inner;
        }
        if (tokens_.at("-") || tokens_.at("+") || tokens_.at("!") || tokens_.at("~")) {
            const Token mark = tokens_.take();
            return prefixed(mark, term(depth + 1));
        }
        const Token word = tokens_.expect(Token::Kind::word, say("an operand"));
        if (word.text == "generic" && tokens_.at("(")) {
            Operand inner = term(depth + 1);
            inner.is_generic = true;
            return inner;
        }
        return word.text == "WARP_SZ" ? Operand{.bits = 32}
                                      : Operand{.kind = Kind::name, .name = std::string(word.text)};
    }

    static Operand prefixed(const Token& mark, Operand inner) {
        const char sign = mark.text.front();
        if (inner.kind == Kind::integer) {
            const std::array results{0 - inner.bits, inner.bits, Bits{inner.bits == 0}, ~inner.bits};
            inner.bits = results.at(std::string_view("-+!~").find(sign));
        } else if (inner.kind == Kind::name && sign == '!') {
            inner.is_negated = !inner.is_negated;
        } else if (inner.kind != Kind::name && sign == '-') {
            inner.bits ^= Bits{1} << (inner.kind == Kind::single ? 31 : 63);
        } else if (sign != '+') {
            refuse(Code::syntax, mark.span, say("`{0}` needs an integer constant.", mark.text));
        }
        return inner;
    }

    // Of integers, or of a name and an offset.
    Operand expression(int least, int depth) {
        static constexpr auto infixes = std::to_array<Infix>({{"|", 1, Op::bit_or},
                                                              {"^", 2, Op::bit_xor},
                                                              {"&", 3, Op::bit_and},
                                                              {"<", 4, Op::shift_left},
                                                              {">", 4, Op::shift_right},
                                                              {"+", 5, Op::add},
                                                              {"-", 5, Op::subtract},
                                                              {"*", 6, Op::multiply},
                                                              {"/", 6, Op::trunc_divide}});
        Operand left = term(depth);
        while (true) {
            const auto* infix = std::ranges::find(infixes, tokens_.peek().text, &Infix::mark);
            if (infix == infixes.end() || infix->precedence < least ||
                (left.kind == Kind::name && infix->op == Op::bit_or)) {
                return left;
            }
            const Token mark = tokens_.take();
            if (infix->op == Op::shift_left || infix->op == Op::shift_right) {
                tokens_.expect(mark.text);
            }
            const Operand right = expression(infix->precedence + 1, depth + 1);
            const bool is_offset =
                left.kind == Kind::name && (infix->op == Op::add || infix->op == Op::subtract);
            if (right.kind != Kind::integer || (left.kind != Kind::integer && !is_offset)) {
                refuse(Code::syntax, mark.span, say("`{0}` needs an integer constant.", mark.text));
            }
            left.bits = apply(infix->op, DType::int64, DType::int64, std::array{left.bits, right.bits});
        }
    }

    Lexer& tokens_;
    bool in_call_;
};

}  // namespace

Operand parse_operand(Lexer& tokens, bool in_call) {
    return OperandParser(tokens, in_call).operand(0);
}

int64_t parse_count(Lexer& tokens, int64_t most) {
    const Token token = tokens.expect(Token::Kind::number, say("a number"));
    const Operand number = number_of(token);
    if (number.kind != Kind::integer || number.bits > static_cast<Bits>(most)) {
        refuse(Code::limit, token.span, say("This must be a whole number up to {0}.", most));
    }
    return static_cast<int64_t>(number.bits);
}

}  // namespace warpglass::ptx
