#include "core/debug/history.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <set>

#include "core/debug/reference_block.h"
#include "core/debug/snapshot.h"
#include "core/debug/wording.h"
#include "core/ir/tile_walk.h"

namespace warpglass::debug {
namespace {

constexpr int most_depth = 16;
constexpr size_t most_steps = 48;

// An element or a variable, as a statement read or wrote it.
struct Held {
    const Buffer* buffer = nullptr;
    const Variable* variable = nullptr;
    int64_t position = 0;
    int thread = -1;  // of a variable or a local buffer, where one thread's is meant
    Bits bits = 0;
    int64_t terms = 1;  // above 1, it stands for so many

    DType dtype() const { return buffer != nullptr ? buffer->dtype : variable->dtype; }
    double value() const { return to_double(bits, dtype()); }
};

size_t size_of(const Transfer& transfer) {
    return std::max({transfer.threads.size(), transfer.positions.size(), transfer.values.size()});
}

Held entry_of(const Transfer& transfer, size_t index) {
    const auto at = [&](const auto& list) { return list[list.size() == 1 ? 0 : index]; };
    return {transfer.buffer, transfer.variable, at(transfer.positions),
            transfer.threads.empty() ? -1 : at(transfer.threads), at(transfer.values)};
}

// NaN first, and then by size.
double weight_of(double value) {
    return std::isnan(value) ? INFINITY : std::min(std::fabs(value), 1e308);
}

template <typename Weigh>
int64_t heaviest(int64_t count, const Weigh& weigh) {
    int64_t best = 0;
    for (int64_t term = 1; term < count; ++term) {
        best = weight_of(weigh(term)) > weight_of(weigh(best)) ? term : best;
    }
    return best;
}

using Regions = std::vector<const Transfer*>;

std::vector<Held> terms_of(const tile::Gemm& gemm, const Regions& read, int64_t index) {
    const int64_t rows = gemm.c.extents[gemm.c.extents.size() - 2];
    const int64_t columns = gemm.c.extents.back();
    const int64_t depth = element_count(gemm.b.extents) / columns;
    const int64_t kept = element_count(gemm.a.extents) / rows;
    const auto a = [&](int64_t k) {
        return entry_of(*read[0],
                        gemm.transpose_a ? (k * rows) + (index / columns) : (index / columns * kept) + k);
    };
    const auto b = [&](int64_t k) {
        return entry_of(*read[1],
                        gemm.transpose_b ? (index % columns * depth) + k : (k * columns) + (index % columns));
    };
    // Only its metadata says which terms of a sparse gemm meet.
    const auto weigh = [&](bool of_a) {
        return heaviest(of_a ? kept : depth, [&](int64_t k) {
            return kept == depth ? a(k).value() * b(k).value() : (of_a ? a(k) : b(k)).value();
        });
    };
    std::vector<Held> terms{a(weigh(true)), b(weigh(false))};
    terms[0].terms = kept;
    terms[1].terms = depth;
    if (read.back()->buffer == gemm.c.buffer.get()) {
        terms.push_back(entry_of(*read.back(), index));
    }
    return terms;
}

std::vector<Held> terms_of(const tile::Reduce& reduce, const Regions& read, int64_t index) {
    const Shape& extents = reduce.source.extents;
    const int64_t length = extents[reduce.axis];
    const int64_t stride = element_count(Shape(extents.begin() + reduce.axis + 1, extents.end()));
    const auto term = [&](int64_t step) {
        return entry_of(*read[0], (((index / stride * length) + step) * stride) + (index % stride));
    };
    // That of a maximum or a minimum is the one that wins.
    const bool picks = reduce.op == tile::ReduceOp::maximum || reduce.op == tile::ReduceOp::minimum;
    int64_t best = heaviest(length, [&](int64_t step) { return term(step).value(); });
    for (int64_t step = 0; picks && step < length; ++step) {
        best =
            (term(step).value() > term(best).value()) == (reduce.op == tile::ReduceOp::maximum) ? step : best;
    }
    std::vector<Held> terms{term(best)};
    terms[0].terms = length;
    if (read.size() > 1) {
        terms.push_back(entry_of(*read[1], index));
    }
    return terms;
}

// What went into one entry of a statement's write.
std::vector<Held> sources_of(const tile::Statement& statement, const std::vector<Transfer>& transfers,
                             const Transfer& write, size_t index) {
    Regions regions;
    std::vector<Held> sources;
    for (const Transfer* read = transfers.data(); read != &write; ++read) {
        const auto lane = write.threads.empty() ? read->threads.begin()
                                                : std::ranges::find(read->threads, write.threads[index]);
        if (read->writes) {
            regions.clear();
        } else if (read->threads.empty()) {
            regions.push_back(read);
        } else if (lane != read->threads.end()) {
            sources.push_back(entry_of(*read, lane - read->threads.begin()));
        }
    }
    const auto element = static_cast<int64_t>(index);
    if (const auto* gemm = std::get_if<tile::Gemm>(&statement.node)) {
        return terms_of(*gemm, regions, element);
    }
    if (const auto* reduce = std::get_if<tile::Reduce>(&statement.node)) {
        return terms_of(*reduce, regions, element);
    }
    if (is_one_of<tile::Copy, tile::Scan>(statement) && !regions.empty()) {
        return {entry_of(*regions.front(), index)};
    }
    // These take their values from other lanes.
    return is_one_of<tile::Shuffle, tile::WarpMultiply>(statement) ? std::vector<Held>() : sources;
}

struct Made {
    Held held;
    int depth = 0;
    int64_t read_at = INT64_MAX;  // statements are counted as they run
    int64_t written_at = 0;
    Span writer;  // nowhere if there is none
    bool is_atomic = false;
    std::string counters;
    std::vector<Held> sources;
    std::vector<Made*> children;
};

class Tracer {
public:
    Tracer(const Execution& execution, const Progress& progress)
        : execution_(execution), progress_(progress) {
        const Setting& setting = execution.setting();
        for (const auto* buffers : {&setting.source().buffers, &setting.report->program.value().tensors}) {
            for (const BufferRef& buffer : *buffers) {
                buffers_[buffer.get()] = buffer;
            }
        }
    }

    // The reference runs once for each depth, so that nothing of it need be kept.
    std::vector<HistoryStep> trace(const Element& element, ValueTest is_first) {
        std::vector<Made*> level{&nodes_.emplace_back(
            Made{.held = {.buffer = element.buffer.get(), .position = element.position}})};
        std::set<std::tuple<int, int, const void*, const void*>> entered;
        for (int depth = 0; !level.empty(); ++depth) {
            find_writers(level, depth == 0 ? is_first : nullptr);
            for (Made* node : std::exchange(level, {})) {
                if (depth == most_depth || nodes_.size() >= most_steps ||
                    !entered
                         .emplace(node->writer.line, node->writer.column, node->held.buffer,
                                  node->held.variable)
                         .second) {
                    continue;
                }
                for (const Held& source : node->sources) {
                    const auto is_same = [&](const Made* other) {
                        return other->held.buffer == source.buffer &&
                               other->held.variable == source.variable &&
                               other->held.position == source.position;
                    };
                    if (std::ranges::none_of(node->children, is_same)) {
                        level.push_back(&nodes_.emplace_back(Made{source, depth + 1, node->written_at}));
                        node->children.push_back(level.back());
                    }
                }
            }
        }
        std::vector<HistoryStep> steps;
        if (nodes_.front().writer.line != 0) {
            add_steps(nodes_.front(), -1, steps);
        }
        return steps;
    }

private:
    static void look_at(Made& node, const Observation& seen, const std::vector<Transfer>& transfers,
                        int64_t now, ValueTest is_first) {
        Held& held = node.held;
        const bool is_own =
            held.thread >= 0 && (held.buffer == nullptr || held.buffer->scope == Scope::local);
        for (const Transfer& write : transfers) {
            for (size_t index = write.writes && write.buffer == held.buffer && write.variable == held.variable
                                    ? size_of(write)
                                    : 0;
                 index-- > 0;) {
                const Held entry = entry_of(write, index);
                if (entry.position != held.position ||
                    (is_own && entry.thread >= 0 && entry.thread != held.thread) ||
                    (is_first != nullptr && !is_first(entry.value()))) {
                    continue;
                }
                held.bits = node.depth == 0 ? entry.bits : held.bits;
                node.written_at = now;
                node.writer = seen.statement.span;
                node.is_atomic = is_one_of<tile::Atomic>(seen.statement);
                node.sources = sources_of(seen.statement, transfers, write, index);
                std::vector<std::string> counters;
                for (const auto& [variable, value] : seen.loops) {
                    counters.push_back(variable->name + " = " + std::to_string(value));
                }
                node.counters = join(counters);
                break;
            }
        }
    }

    void find_writers(const std::vector<Made*>& level, ValueTest is_first) const {
        int64_t now = 0;
        int64_t last = 0;
        for (const Made* node : level) {
            last = std::max(last, node->read_at);
        }
        const auto transferred = [&](const Observation& seen, const std::vector<Transfer>& transfers) {
            ++now;
            for (Made* node : level) {
                if (now < node->read_at && !(is_first != nullptr && node->writer.line != 0)) {
                    look_at(*node, seen, transfers, now, is_first);
                }
            }
        };
        run_reference(execution_,
                      {.after = [&](const Observation&) { return now < last; }, .transferred = transferred},
                      progress_);
    }

    // A variable that no buffer went into is an index or a constant.
    static bool is_telling(const Made& node) {
        return node.held.buffer != nullptr || is_float(node.held.dtype()) ||
               std::ranges::any_of(node.children, [](const Made* child) { return is_telling(*child); });
    }

    Message describe(const Made& node, const std::optional<Element>& element) const {
        const Held& held = node.held;
        const std::string name = element ? name_element(execution_.setting(), *element)
                                         : (held.buffer != nullptr ? held.buffer->name : held.variable->name);
        const std::string value = value_text(held.bits, held.dtype(), 6);
        if (held.position < 0) {
            return say("{1} from outside `{0}`", name, value);
        }
        Message what = say("`{0}` = {1}", name, value);
        if (held.terms > 1) {
            what = say("{0}, the weightiest of {1} terms", what, held.terms);
        }
        if (node.writer.line == 0) {
            return held.buffer == nullptr || held.buffer->scope == Scope::global
                       ? say("{0}, as given", what)
                       : say("{0}, which no statement wrote by that name", what);
        }
        const int line = node.writer.line;
        what = node.counters.empty() ? say("{0}, from line {1}", what, line)
                                     : say("{0}, from line {1} with {2}", what, line, node.counters);
        return node.is_atomic ? say("{0}, as an atomic's operand", what) : what;
    }

    void add_steps(const Made& node, int parent, std::vector<HistoryStep>& steps) const {
        const auto buffer = buffers_.find(node.held.buffer);
        std::optional<Element> element;
        if (buffer != buffers_.end() && node.held.position >= 0) {
            element = Element{buffer->second, node.held.position};
        }
        const auto own = static_cast<int>(steps.size());
        steps.push_back({parent, node.depth, describe(node, element), node.writer.line, element});
        for (const Made* child : node.children) {
            if (is_telling(*child)) {
                add_steps(*child, own, steps);
            }
        }
    }

    const Execution& execution_;
    const Progress& progress_;
    std::map<const Buffer*, BufferRef> buffers_;
    std::deque<Made> nodes_;
};

}  // namespace

std::vector<HistoryStep> history_of(const Execution& execution, const Element& element, ValueTest is_first,
                                    const Progress& progress) {
    return Tracer(execution, progress).trace(element, is_first);
}

}  // namespace warpglass::debug
