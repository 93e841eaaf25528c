#include "core/ir/tile_text.h"

#include "core/ir/tile_notation.h"

namespace warpglass::tile {
namespace {

class Writer final : public Notation {
public:
    explicit Writer(bool shows_lines) : shows_lines_(shows_lines) {}

    const std::string& text() const { return text_; }

    bool reads() const override { return false; }

    bool maybe(bool is_there, std::string_view words) override {
        text_ += is_there ? words : "";
        return is_there;
    }

    bool line(bool is_there, const Form& form) override {
        if (is_there) {
            text_.append(4 * depth_, ' ');
            form();
            end_line();
        }
        return is_there;
    }

    void indented(const Form& lines, bool /*shares_names*/) override {
        text_ += ':';
        end_line();
        ++depth_;
        const size_t before = text_.size();
        lines();
        line(text_.size() == before, [&] { (*this)("pass"); });
        --depth_;
    }

    void require(bool /*holds*/, std::string_view /*expected*/) override {}
    void place(Span& span) override { source_line_ = span.line != 0 ? span.line : source_line_; }
    void number(int64_t& value) override { text_ += std::to_string(value); }
    void name(std::string& word) override { text_ += word; }
    void until(std::string& text, std::string_view /*stops*/) override { text_ += text; }
    void expr(Expr& value, std::optional<DType> /*dtype*/) override { text_ += warpglass::to_text(value); }
    void buffer(BufferRef& used) override { text_ += used->name; }
    void bind(Var& /*variable*/, Variable /*fields*/) override {}
    void bind(BufferRef& /*buffer*/, Buffer /*fields*/) override {}

private:
    void end_line() {
        if (text_.back() != '\n') {
            text_ += shows_lines_ && source_line_ != shown_line_
                         ? "  # line " + std::to_string(source_line_) + "\n"
                         : "\n";
            shown_line_ = source_line_;
        }
    }

    bool shows_lines_;
    std::string text_;
    size_t depth_ = 0;
    int source_line_ = 0;
    int shown_line_ = 0;
};

}  // namespace

std::string to_text(Program program, bool shows_lines) {
    Writer writer(shows_lines);
    writer.line(true, [&] { describe(writer, program); });
    return writer.text();
}

}  // namespace warpglass::tile
