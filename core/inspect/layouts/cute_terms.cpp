#include "core/inspect/layouts/cute_terms.h"

#include <algorithm>
#include <cctype>

#include "core/inspect/layouts/notations.h"

namespace warpglass::layouts {
namespace {

class TermParser {
public:
    explicit TermParser(std::string_view text) : tokens_(tokens_of(text)) {}

    Term whole() {
        while (take("using") || take("auto") || take("constexpr") || take("static")) {
        }
        Term term = composition(0);
        take(";");
        expect("");
        return term;
    }

private:
    const Token& peek(size_t ahead = 0) const { return tokens_[std::min(next_ + ahead, tokens_.size() - 1)]; }

    bool take(std::string_view text) {
        const bool is_there = peek().text == text;
        next_ += size_t{is_there};
        return is_there;
    }

    void expect(std::string_view text) {
        if (!take(text)) {
            refuse_cute(peek().text);
        }
    }

    Term composition(int depth) {
        constexpr int most_depth = 32;
        if (depth > most_depth) {
            refuse_cute(peek().text);
        }
        if (peek(1).text == "=") {  // a variable's name, or a keyword's
            next_ += 2;
        }
        Term first = layout(depth);
        if (peek().text != "o") {
            return first;
        }
        Term all{.name = "composition", .parts = {first}};
        while (take("o")) {
            all.parts.push_back(layout(depth));
        }
        return all;
    }

    Term layout(int depth) {
        const Term shape = term(depth);
        return take(":") ? Term{.name = "Layout", .parts = {shape, term(depth)}} : shape;
    }

    Term term(int depth) {
        Term result{.number = peek().number};
        if (result.number || std::isalpha(static_cast<unsigned char>(peek().text[0])) != 0) {
            do {
                result.name = peek().text;
                ++next_;
            } while (!result.number && (take("::") || take(".")));
        } else if (peek().text != "(") {
            refuse_cute(peek().text);
        }
        while (add_bracket(result, depth)) {
        }
        const bool is_wrapper = result.name == "Int" || result.name == "C" || result.name == "decltype";
        return is_wrapper && result.parts.size() == 1 ? result.parts.front() : result;
    }

    bool add_bracket(Term& term, int depth) {
        for (const std::string_view pair : {"()", "<>", "{}", "[]"}) {
            if (!take(pair.substr(0, 1))) {
                continue;
            }
            while (!take(pair.substr(1))) {
                term.parts.push_back(composition(depth + 1));
                if (peek().text != pair.substr(1)) {
                    expect(",");
                }
            }
            return true;
        }
        return false;
    }

    std::vector<Token> tokens_;
    size_t next_ = 0;
};

}  // namespace

void refuse_cute(const std::string& found) {
    refuse(
        Code::usage, {},
        say("{0} Paste a CuTe layout of whole numbers, such as `(8,64):(64,1)`, a Triton linear layout or a "
            "`T.Fragment`.",
            found.empty() ? say("The layout is not complete.")
                          : say("`{0}` is not understood here.", found)));
}

Term parse_term(std::string_view text) {
    return TermParser(text).whole();
}

}  // namespace warpglass::layouts
