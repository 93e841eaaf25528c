// The Python expressions with which a lesson asks the compiler, and the texts that hold them in {braces}.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "core/support/diagnostic.h"

namespace warpglass::syntax {
struct Tree;
}

namespace warpglass::lessons {

class Observation;

// True and False are 1 and 0.
using Value = std::variant<int64_t, std::string>;

// What the learner gave: `guess`, or the `row`, `column` and `index` of a click.
using Variables = std::map<std::string, int64_t>;

// These two throw UserError for a value of the other kind.
int64_t number_in(const Value& value);
const std::string& text_in(const Value& value);

// Whatever goes wrong in a formula is a UserError at its line of the lesson.
class Formula {
public:
    Formula() = default;
    Formula(const std::string& text, int line, const std::vector<std::string>& variables);

    bool empty() const { return tree_ == nullptr; }
    bool asks_compiler() const { return asks_compiler_; }
    bool uses_answer() const;
    int line() const { return line_; }

    Value value(Observation& observation, const Variables& variables = {}) const;
    int64_t number(Observation& observation, const Variables& variables = {}) const;
    bool holds(Observation& observation, const Variables& variables = {}) const;

    // The numbers of its largest parts that do not hang on the learner's answer.
    std::set<int64_t> fixed_numbers(Observation& observation) const;

private:
    std::shared_ptr<const syntax::Tree> tree_;
    int line_ = 0;
    bool asks_compiler_ = false;
};

enum class Markup : uint8_t { prose, markdown };  // see markdown.h

class Pattern {
public:
    Pattern(const std::string& text, int line, const std::vector<std::string>& variables, Markup markup);

    const std::string& text() const { return text_; }  // as written
    Markup markup() const { return markup_; }
    bool has_formula() const;
    bool quotes_answer() const;

    // As Markdown, in which what a formula gives is never more than prose.
    std::string filled(Observation& observation, const Variables& variables = {}) const;

private:
    std::string text_;
    Markup markup_;
    std::vector<std::variant<std::string, Formula>> parts_;
};

[[noreturn]] void refuse_line(int line, Message message);

}  // namespace warpglass::lessons
