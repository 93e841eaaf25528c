#include "core/tune/changes.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "core/ir/tile_walk.h"
#include "core/support/source_edits.h"
#include "core/tune/scratch.h"

namespace warpglass::tune {
namespace {

using estimate::Cause;

// What is tried for a cause: the factors for a tile's extent and for the threads, in quarters, and more
// stages.
struct Remedy {
    Cause cause = Cause::latency;
    std::vector<int> tile_quarters;
    std::vector<int> thread_quarters;
    std::vector<int> more_stages;
};

const Remedy& remedy_for(Cause cause) {
    static const std::vector<Remedy> remedies{{Cause::bank_conflicts},
                                              {Cause::sectors, {16, 1}},
                                              {Cause::narrow_accesses, {16}, {1, 2}},
                                              {Cause::spills, {2, 1}, {8, 16}},
                                              {Cause::conversion, {8}, {2}},
                                              {Cause::latency, {8}, {8}, {2, 1}},
                                              {Cause::saturated_unit, {8}, {2}},
                                              {Cause::idle_multiprocessors, {1, 2}},
                                              {Cause::partial_wave, {2, 3, 6}}};
    return *std::ranges::find(remedies, cause, &Remedy::cause);
}

const tile::Kernel& kernel_at(const tile::Program& program, int line) {
    const auto found = std::find_if(program.kernels.rbegin(), program.kernels.rend(),
                                    [&](const tile::Kernel& kernel) { return kernel.span.line <= line; });
    return found != program.kernels.rend() ? *found : program.kernels.front();
}

// A literal may be one of several that must agree, so only parameters count.
std::map<std::string, int64_t> tile_parameters(const tile::Kernel& kernel) {
    std::map<std::string, int64_t> found;
    const auto add = [&](const Shape& extents, const std::vector<Origin>& origins) {
        for (size_t axis = 0; axis < origins.size() && axis < extents.size(); ++axis) {
            if (!origins[axis].parameter.empty()) {
                found.emplace(origins[axis].parameter, extents[axis]);
            }
        }
    };
    for (const BufferRef& buffer : kernel.buffers) {
        add(static_shape(*buffer), buffer->shape_origins);
    }
    tile::for_each_statement(kernel.body, [&](const tile::Statement& statement) {
        tile::for_each_region(
            statement, [&](const tile::Region& region) { add(region.extents, region.extent_origins); });
    });
    return found;
}

// The rest of a statement's first line, and the span of its `length` bytes from `from`.
struct Line {
    int number = 0;
    std::string text;

    Span span_of(size_t from, size_t length) const {
        const auto column = [&](size_t byte) {
            return 1 + static_cast<int>(std::ranges::count_if(
                           text.substr(0, byte), [](char letter) { return (letter & 0xC0) != 0x80; }));
        };
        return {number, column(from), number, column(from + length)};
    }
};

Line line_of(const std::string& text, int number) {
    return {number, text_at(text, {number, 1, number + 1, 1})};
}

// What the file calls tilelang.language.
std::string language_of(const Report& report, const tile::Kernel& kernel) {
    std::smatch match;
    const std::string text = line_of(report.text, kernel.span.line).text.substr(0, 400);
    return std::regex_search(text, match, std::regex(R"(([\w.]+)\.\w*Kernel\()")) ? match.str(1) : "T";
}

void add_pipelines(const Report& report, const tile::Kernel& kernel, const Remedy& remedy,
                   std::vector<Fix>& changes) {
    constexpr int new_stages = 3;
    tile::for_each_statement(kernel.body, [&](const tile::Statement& statement) {
        const auto* loop = std::get_if<tile::For>(&statement.node);
        if (loop == nullptr || std::ranges::none_of(loop->body, is_one_of<tile::Copy>)) {
            return;
        }
        for (const int more : remedy.more_stages) {
            append(changes, setting_fix(loop->stages_origin, say("the number of stages"),
                                        std::max(loop->stages, 1) + more));
        }
        const Line line = line_of(report.text, statement.span.line);
        const std::string start = line.text.substr(0, 400);
        if (std::smatch match;
            !remedy.more_stages.empty() && statement.span.imported.file == 0 &&
            std::regex_search(start, match,
                              std::regex(R"( in ((?:[\w.]+\.[sS]erial|range)\(([^#]*)\))\s*:)"))) {
            changes.push_back({say("Pipeline the loop on line {0}, with {1} stages", line.number, new_stages),
                               {},
                               {{line.span_of(match.position(1), match.length(1)),
                                 fmt::format("{}.Pipelined({}, num_stages={})", language_of(report, kernel),
                                             match.str(2), new_stages)}}});
        }
    });
}

// A layout changes where elements lie, and not what the kernel means. It goes before the first use.
void add_paddings(const Report& report, const tile::Kernel& kernel, const BufferRef& lowered,
                  std::vector<Fix>& changes) {
    const auto buffer = std::ranges::find(kernel.buffers, lowered->name, &Buffer::name);
    if (buffer == kernel.buffers.end() || (*buffer)->shape.size() > 2 || (*buffer)->span.imported.file != 0) {
        return;
    }
    const Shape shape = static_shape(**buffer);
    const std::string language = language_of(report, kernel);
    const Span& span = (*buffer)->span;
    const Line first = line_of(report.text, span.line);
    const int bits = storage_bits(lowered->dtype);
    for (const int padding : {std::max(32 / bits, 1), 128 / bits}) {
        const std::string layout =
            shape.size() == 2
                ? fmt::format("{0}.shape, lambda i, j: i * ({0}.shape[1] + {1}) + j", lowered->name, padding)
                : fmt::format("{}.shape, lambda i: i + i // {} * {}", lowered->name, bank_count * 32 / bits,
                              padding);
        const int next = std::max(span.line, span.end_line) + 1;
        changes.push_back({shape.size() == 2
                               ? say("Pad each row of `{0}` by {1}", lowered->name, padding)
                               : say("Pad `{0}` by {1} after every 128 bytes", lowered->name, padding),
                           {},
                           {{{next, 1, next, 1},
                             fmt::format("{0}{1}.annotate_layout({{{2}: {1}.Layout({3})}})\n",
                                         first.text.substr(0, first.text.find_first_not_of(" \t")), language,
                                         lowered->name, layout)}}});
    }
}

// What a change of a tile's size must leave as it is.
struct Outline {
    std::string grid;
    std::string loops;
    std::string sums;     // the lengths of its reductions and scans
    double elements = 0;  // that all its blocks compute

    explicit Outline(const tile::Kernel& kernel) {
        double blocks = 1;
        for (const Expr& extent : kernel.grid) {
            grid += to_text(extent) + ';';
            blocks *= static_cast<double>(extent->bounds.high);
        }
        add(kernel.body, blocks, kernel.threads);
    }

    void add(const tile::Block& block, double runs, double width) {
        for (const tile::Statement& statement : block) {
            const auto* loop = std::get_if<tile::For>(&statement.node);
            const auto* parallel = std::get_if<tile::Parallel>(&statement.node);
            loops += loop != nullptr && loop->stages == 0 ? to_text(loop->stop) + ';' : "";
            elements += is_one_of<tile::Store, tile::Atomic>(statement) ? runs * width : 0;
            if (const auto* reduce = std::get_if<tile::Reduce>(&statement.node)) {
                sums += std::to_string(reduce->source.extents.at(reduce->axis)) + ';';
            } else if (const auto* scan = std::get_if<tile::Scan>(&statement.node)) {
                sums += std::to_string(scan->source.extents.at(scan->axis)) + ';';
            } else if (const auto* gemm = std::get_if<tile::Gemm>(&statement.node)) {
                const Shape& b = gemm->b.extents;
                elements += runs * static_cast<double>(element_count(gemm->c.extents) *
                                                       b.at(b.size() - (gemm->transpose_b ? 1 : 2)));
            }
            for (const tile::Block* inner : tile::child_blocks(statement)) {
                add(*inner, runs * (loop != nullptr ? static_cast<double>(loop->stop->bounds.high) : 1),
                    parallel != nullptr ? static_cast<double>(element_count(parallel->extents)) : width);
            }
        }
    }
};

}  // namespace

std::vector<Fix> changes_for(const estimate::Finding& finding, const Report& report) {
    const tile::Kernel& kernel = kernel_at(report.program.value(), finding.span.line);
    const Remedy& remedy = remedy_for(finding.cause);
    std::vector<Fix> changes;
    for (const Diagnostic& note : report.diagnostics) {
        if (note.code == Code::slow_path && note.span.line == finding.span.line) {
            append(changes, std::vector(note.fixes));
        }
    }
    if (finding.cause == Cause::bank_conflicts) {
        add_paddings(report, kernel, finding.buffer, changes);
    }
    add_pipelines(report, kernel, remedy, changes);
    // Code that uses the thread's number may count on how many there are.
    const bool counts_threads = tile::any_statement(
        kernel.body, [&](const tile::Statement& each) { return tile::mentions(each, kernel.thread_index); });
    for (const int quarters : remedy.thread_quarters) {
        const int threads = kernel.threads * quarters / 4;
        if (!counts_threads && threads % warp_size == 0 && threads <= max_block_threads) {
            append(changes, setting_fix(kernel.threads_origin, say("the number of threads"), threads));
        }
    }
    std::map<std::string, int64_t> tiles = tile_parameters(kernel);
    for (const BufferRef& tensor : report.program->tensors) {
        for (const Origin& origin : tensor->shape_origins) {
            tiles.erase(origin.parameter);
        }
    }
    for (const int quarters : remedy.tile_quarters) {
        for (const auto& [name, extent] : tiles) {
            if (extent * quarters % 4 == 0) {
                const std::string value = std::to_string(extent * quarters / 4);
                changes.push_back(
                    {say("Set `{0}` to {1}, if it is only a tile's size", name, value), {{name, value}}});
            }
        }
    }
    return changes;
}

bool keeps_the_meaning(const tile::Program& before, const tile::Program& after) {
    // A tile that divides its tensor better computes a little less.
    constexpr double least_share = 0.85;
    const auto is_alike = [](const tile::Kernel& left, const tile::Kernel& right) {
        const Outline one(left);
        const Outline other(right);
        return one.sums == other.sums && (one.grid == other.grid || one.loops == other.loops) &&
               other.elements >= least_share * one.elements;
    };
    return signature_of(before, false) == signature_of(after, false) &&
           std::ranges::equal(before.kernels, after.kernels, is_alike);
}

}  // namespace warpglass::tune
