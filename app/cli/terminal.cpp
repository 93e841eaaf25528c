#include "app/cli/terminal.h"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <clocale>
#include <cstring>
#include <cwchar>
#include <mutex>

#include "core/device/stopwatch.h"
#include "core/device/toolkit.h"
#include "core/support/diagnostic.h"

namespace warpglass::cli {
namespace {

constexpr std::array<std::string_view, 7> ink_codes{"", "1", "2", "1;31", "1;32", "1;33", "36"};
constexpr std::string_view clear_line = "\r\x1b[K";
constexpr double progress_delay_seconds = 0.3;
constexpr double progress_period_seconds = 0.08;
constexpr size_t progress_bar_width = 20;

std::mutex stream_mutex;
bool progress_shown = false;

bool is_terminal(int descriptor) {
    return isatty(descriptor) != 0 && environment("TERM") != "dumb";
}

Painter painter_for(int descriptor) {
    const std::string forced = environment("CLICOLOR_FORCE");
    return {environment("NO_COLOR").empty() &&
            (is_terminal(descriptor) || (!forced.empty() && forced != "0"))};
}

// Gives the error's number, or 0.
int write_all(int descriptor, std::string_view text) {
    while (!text.empty()) {
        const ssize_t count = write(descriptor, text.data(), text.size());
        if (count >= 0) {
            text.remove_prefix(static_cast<size_t>(count));
        } else if (errno == EAGAIN) {
            pollfd room{descriptor, POLLOUT, 0};
            poll(&room, 1, -1);
        } else if (errno != EINTR) {
            return errno;
        }
    }
    return 0;
}

int print_to(int descriptor, std::string_view text) {
    const std::scoped_lock lock(stream_mutex);
    if (progress_shown) {
        write_all(STDERR_FILENO, clear_line);
        progress_shown = false;
    }
    return write_all(descriptor, text);
}

// Takes one character beyond ASCII from the front. Its width does not depend on the user's locale.
size_t take_wide_character(std::string_view& text) {
    static locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    locale_t before = uselocale(utf8);
    std::mbstate_t state{};
    wchar_t character = 0;
    const size_t length = std::mbrtowc(&character, text.data(), text.size(), &state);
    const bool valid = length > 0 && length <= text.size();
    const int width = valid ? wcwidth(character) : 1;
    uselocale(before);
    text.remove_prefix(valid ? length : 1);
    return width < 0 ? 1 : static_cast<size_t>(width);
}

}  // namespace

std::string Painter::operator()(std::string_view text, Ink ink) const {
    std::string shown(text);
    const auto is_control = [](unsigned char letter) {
        return (letter < ' ' && letter != '\n' && letter != '\t') || letter == 0x7F;
    };
    std::replace_if(shown.begin(), shown.end(), is_control, '?');
    if (!coloured || ink == Ink::plain || shown.empty()) {
        return shown;
    }
    return fmt::format("\x1b[{}m{}\x1b[0m", ink_codes.at(static_cast<size_t>(ink)), shown);
}

Painter output_painter() {
    return painter_for(STDOUT_FILENO);
}

Painter error_painter() {
    return painter_for(STDERR_FILENO);
}

bool output_is_terminal() {
    return isatty(STDOUT_FILENO) != 0;
}

void print_output(std::string_view text) {
    if (const int error = print_to(STDOUT_FILENO, text); error != 0 && error != EPIPE) {
        refuse(Code::usage, {},
               say("The output cannot be written: {0}.", std::string_view(std::strerror(error))));
    }
}

void print_error(std::string_view text) {
    print_to(STDERR_FILENO, text);
}

size_t width_of(std::string_view text) {
    size_t width = 0;
    while (!text.empty()) {
        if (text.front() == '\x1b') {
            text.remove_prefix(std::min(text.find('m'), text.size() - 1) + 1);
        } else if (static_cast<unsigned char>(text.front()) < 0x80) {
            text.remove_prefix(1);
            ++width;
        } else {
            width += take_wide_character(text);
        }
    }
    return width;
}

std::string table(const std::vector<Row>& rows, uint32_t right_aligned) {
    const auto on_right = [&](size_t column) { return column < 32 && ((right_aligned >> column) & 1U) != 0; };
    std::vector<size_t> widths;
    for (const Row& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (size_t column = 0; column < row.size(); ++column) {
            if (column + 1 < row.size() || on_right(column)) {
                widths[column] = std::max(widths[column], width_of(row[column]));
            }
        }
    }
    std::string text;
    for (const Row& row : rows) {
        std::string line;
        for (size_t column = 0; column < row.size(); ++column) {
            const std::string padding(widths[column] - std::min(widths[column], width_of(row[column])), ' ');
            line += (on_right(column) ? padding + row[column] : row[column] + padding) + "  ";
        }
        text += line.erase(line.find_last_not_of(' ') + 1) + '\n';
    }
    return text;
}

std::string counted(int64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string duration_text(double seconds) {
    if (seconds < 1e-3) {
        return fmt::format("{:.1f} us", seconds * 1e6);
    }
    return seconds < 1 ? fmt::format("{:.2f} ms", seconds * 1e3) : fmt::format("{:.2f} s", seconds);
}

Progress progress_line() {
    if (!is_terminal(STDERR_FILENO)) {
        return {};
    }
    const auto show = [elapsed = Stopwatch(), next_seconds = progress_delay_seconds](
                          const Message& activity, double fraction) mutable {
        const std::scoped_lock lock(stream_mutex);
        if (elapsed.seconds() < next_seconds) {
            return;
        }
        next_seconds = elapsed.seconds() + progress_period_seconds;
        const double done = fraction > 0 ? std::min(fraction, 1.0) : 0;
        const std::string bar(static_cast<size_t>(done * progress_bar_width), '=');
        write_all(STDERR_FILENO, fmt::format("{}[{:<{}}] {:3.0f}%  {}", clear_line, bar, progress_bar_width,
                                             100 * done, Painter()(render(activity))));
        progress_shown = true;
    };
    return {.advanced = show};
}

}  // namespace warpglass::cli
