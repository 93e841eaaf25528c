#include "core/driver/listing.h"

#include <algorithm>
#include <charconv>
#include <map>

#include "core/analysis/occupancy.h"

namespace warpglass {
namespace {

constexpr size_t npos = std::string_view::npos;

std::string_view next_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    return line;
}

std::string_view unindented(std::string_view line) {
    return line.substr(std::min(line.size(), line.find_first_not_of(" \t")));
}

// Takes the number at the front, after any blanks; 0 if there is none.
int take_number(std::string_view& text) {
    text = unindented(text);
    int number = 0;
    text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), number).ptr - text.data());
    return number;
}

std::string_view after(std::string_view text, std::string_view marker) {
    const size_t at = text.find(marker);
    return at == npos ? std::string_view() : text.substr(at + marker.size());
}

int number_after(std::string_view text, std::string_view marker) {
    std::string_view rest = after(text, marker);
    return take_number(rest);
}

void add_line(Listing& listing, std::string_view line, int cuda_line) {
    const bool blank = unindented(line).empty();
    if (!blank || !(listing.text.empty() || listing.text.ends_with("\n\n"))) {
        listing.text.append(blank ? "" : line) += '\n';
        listing.cuda_lines.push_back(blank ? 0 : cuda_line);
    }
}

bool is_debug_noise(std::string_view code) {
    return code.starts_with(".file") || code.starts_with("$L__tmp") || code.starts_with("$L__func_") ||
           code.ends_with(" inline asm");
}

// Follows `.loc file line column[, function_name f, inlined_at file line column]` out to the kernel's line.
class PtxPlaces {
public:
    int line_of(std::string_view directive) {
        const Place place = take_place(directive);
        std::string_view caller = after(directive, "inlined_at");
        const int line = caller.empty() ? own_line(place) : outermost_line(take_place(caller));
        outermost_[place] = line;
        return line;
    }

private:
    using Place = std::array<int, 3>;

    static Place take_place(std::string_view& text) {
        return {take_number(text), take_number(text), take_number(text)};
    }
    // File 1 is the CUDA; the others are the compiler's own headers.
    static int own_line(const Place& place) { return place[0] == 1 ? place[1] : 0; }

    int outermost_line(const Place& place) const {
        const auto found = outermost_.find(place);
        return found != outermost_.end() ? found->second : own_line(place);
    }

    std::map<Place, int> outermost_;
};

}  // namespace

Listing read_ptx(std::string_view ptx) {
    Listing listing;
    PtxPlaces places;
    int heading_line = 0;  // of the function, which its first directive gives
    int cuda_line = 0;
    while (!ptx.empty()) {
        const std::string_view line = next_line(ptx);
        const std::string_view code = unindented(line);
        if (code.starts_with(".loc\t") || code.starts_with(".loc ")) {
            // Clang does not say where a helper was inlined. Helpers stand above the kernel, and their code
            // stays with the kernel's last line.
            const int named = places.line_of(after(code, ".loc"));
            heading_line = heading_line == 0 ? named : heading_line;
            cuda_line = named >= heading_line ? named : cuda_line;
        } else if (code.starts_with(".section") && code.find(".debug_") != npos) {
            for (std::string_view inside = code; inside.find('}') == npos && !ptx.empty();) {
                inside = next_line(ptx);
            }
        } else if (!is_debug_noise(code)) {
            if (code.find(".entry ") != npos || code.find(".func ") != npos) {
                heading_line = cuda_line = 0;
            }
            add_line(listing, line, line == "}" ? 0 : cuda_line);
        }
    }
    return listing;
}

// Where code was inlined, the comments run from the innermost place out, so the last one counts.
Listing read_sass(std::string_view disassembly) {
    Listing listing;
    int cuda_line = 0;
    while (!disassembly.empty()) {
        const std::string_view line = next_line(disassembly);
        const std::string_view code = unindented(line);
        if (code.starts_with("//## File")) {
            cuda_line = number_after(code, "\", line");
        } else if (code.starts_with("/*")) {
            add_line(listing, line, cuda_line);
        } else if (code.starts_with(".text.")) {
            cuda_line = 0;
        } else if (code.starts_with(".section")) {
            add_line(listing, "", 0);
        } else if (code.ends_with(':') || code.starts_with(".target")) {
            add_line(listing, line, 0);
        }
    }
    return listing;
}

KernelResources resources_of(const thread::Kernel& kernel, const Target& target, std::string_view log) {
    const std::string_view report = after(log, "Function properties for " + kernel.name + "\n");
    KernelResources resources{.kernel = kernel.name,
                              .registers = number_after(report, "Used"),
                              .spill_bytes = number_after(report, "stack frame,"),
                              .shared_bytes = kernel.shared_bytes,
                              .threads = kernel.threads};
    resources.blocks_per_multiprocessor =
        blocks_that_fit(target, {resources.threads, resources.registers, resources.shared_bytes});
    resources.occupancy = static_cast<double>(resources.blocks_per_multiprocessor) * kernel.threads /
                          target.multiprocessor_threads;
    return resources;
}

}  // namespace warpglass
