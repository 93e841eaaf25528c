#include <algorithm>
#include <sstream>

#include "core/ir/expr_reader.h"
#include "core/ir/tile_notation.h"
#include "core/ir/tile_text.h"
#include "core/support/diagnostic.h"

namespace warpglass::tile {
namespace {

struct Line {
    std::string text;
    size_t indent = 0;
    int number = 0;
};

class Reader final : public Notation {
public:
    explicit Reader(std::string_view text) {
        std::istringstream stream{std::string(text)};
        int number = 0;
        for (std::string line; std::getline(stream, line);) {
            ++number;
            if (const size_t indent = line.find_first_not_of(' ');
                indent != std::string::npos && line[indent] != '#') {
                lines_.push_back({std::move(line), indent, number});
            }
        }
        indent_ = lines_.empty() ? 0 : lines_.front().indent;
    }

    bool is_finished() const { return next_ == lines_.size(); }

    // Of all the forms that were tried on the line, the one that got furthest says what is wrong.
    [[noreturn]] void refuse_line() const {
        const int line = is_finished() ? 0 : lines_[next_].number;
        const int column = static_cast<int>(furthest_column_) + 1;
        refuse(Code::syntax, {line, column, line, column}, say("Expected {0} here.", expected_there_));
    }

    bool reads() const override { return true; }
    bool maybe(bool /*is_there*/, std::string_view words) override { return rest_.accept(words); }

    bool line(bool /*is_there*/, const Form& form) override {
        if (is_finished() || lines_[next_].indent != indent_) {
            return false;
        }
        const size_t own = next_;
        const std::pair known{names_.variables.size(), names_.buffers.size()};
        rest_ = ExprReader(lines_[own].text, names_);
        try {
            form();
            if (next_ == own) {
                end_line();
            }
            return true;
        } catch (const Mismatch& mismatch) {
            if (mismatch.column > furthest_column_) {
                furthest_column_ = mismatch.column;
                expected_there_ = mismatch.expected;
            }
            forget_since(known);
            return false;
        }
    }

    void indented(const Form& lines, bool shares_names) override {
        require(rest_.accept(":"), ":");
        end_line();
        const size_t outer = indent_;
        const std::pair known{names_.variables.size(), names_.buffers.size()};
        indent_ = is_finished() ? outer + 1 : std::max(lines_[next_].indent, outer + 1);
        names_.makes_sizes = ++depth_ == 1;
        line(true, [&] { (*this)("pass"); });
        lines();
        if (!is_finished() && lines_[next_].indent > outer) {
            refuse_line();
        }
        --depth_;
        indent_ = outer;
        if (!shares_names) {
            forget_since(known);
        }
    }

    void require(bool holds, std::string_view expected) override { rest_.require(holds, expected); }
    void place(Span& span) override {
        const Line& line = lines_[next_];
        span = {line.number, static_cast<int>(line.indent) + 1, line.number,
                static_cast<int>(line.text.size()) + 1};
    }
    void number(int64_t& value) override { value = rest_.number(); }
    void name(std::string& word) override { word = rest_.name(); }
    void until(std::string& text, std::string_view stops) override { text = rest_.until(stops); }
    void expr(Expr& value, std::optional<DType> dtype) override { value = rest_.expr(dtype); }
    void buffer(BufferRef& used) override { used = rest_.buffer(); }

    // A tensor's shape names a size before the line that declares it.
    void bind(Var& variable, Variable fields) override {
        const auto size = std::ranges::find_if(names_.variables,
                                               [&](const Var& known) { return known->name == fields.name; });
        variable = names_.makes_sizes && rest_.at_end() && size != names_.variables.end()
                       ? *size
                       : names_.variables.emplace_back(std::make_shared<const Variable>(std::move(fields)));
    }
    void bind(BufferRef& buffer, Buffer fields) override {
        place(fields.span);
        buffer = names_.buffers.emplace_back(std::make_shared<const Buffer>(std::move(fields)));
    }

private:
    void end_line() {
        require(rest_.at_end(), "the end of the line");
        ++next_;
        furthest_column_ = 0;
        expected_there_ = "a statement";
    }

    void forget_since(std::pair<size_t, size_t> known) {
        names_.variables.resize(known.first);
        names_.buffers.resize(known.second);
    }

    std::vector<Line> lines_;
    size_t next_ = 0;
    size_t indent_ = 0;
    int depth_ = 0;
    KnownNames names_;
    ExprReader rest_{"", names_};
    size_t furthest_column_ = 0;  // that any form of this line reached
    std::string expected_there_ = "a program";
};

}  // namespace

Program parse_program(std::string_view text) {
    Reader reader(text);
    Program program;
    if (!reader.line(true, [&] { describe(reader, program); }) || !reader.is_finished()) {
        reader.refuse_line();
    }
    return program;
}

}  // namespace warpglass::tile
