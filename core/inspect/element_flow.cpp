#include "core/inspect/element_flow.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/inspect/traced_operands.h"
#include "core/ir/tile_walk.h"

namespace warpglass {
namespace {

constexpr int64_t searched_blocks = 4096;

struct Side {
    std::string buffer;
    Box box;
};

// Two axes that advance together: `from_step` elements of one for `to_step` of the other.
struct AxisPair {
    size_t from = 0;
    size_t to = 0;
    int64_t from_step = 1;
    int64_t to_step = 1;
};

// Data flows from one box to the other. An axis that is in no pair takes part whole.
struct Link {
    Side from;
    Side to;
    std::vector<AxisPair> axes;
    Span span;
};

Link reversed(Link link) {
    std::swap(link.from, link.to);
    for (AxisPair& pair : link.axes) {
        pair = {pair.to, pair.from, pair.to_step, pair.from_step};
    }
    return link;
}

std::optional<Box> carry(const Link& link, const Box& box) {
    const Box& from = link.from.box;
    if (box.first.size() != from.first.size()) {
        return std::nullopt;
    }
    Shape begin(box.first.size());
    Shape end(box.first.size());
    for (size_t axis = 0; axis < begin.size(); ++axis) {
        begin[axis] = std::max<int64_t>(0, box.first[axis] - from.first[axis]);
        end[axis] = std::min(from.extents[axis], box.first[axis] + box.extents[axis] - from.first[axis]);
        if (begin[axis] >= end[axis]) {
            return std::nullopt;
        }
    }
    Box result = link.to.box;
    for (const AxisPair& pair : link.axes) {
        const int64_t first = begin[pair.from] / pair.from_step * pair.to_step;
        result.first[pair.to] += first;
        result.extents[pair.to] = ceil_div(end[pair.from], pair.from_step) * pair.to_step - first;
    }
    return result;
}

std::vector<size_t> long_axes(const Box& box, std::optional<size_t> except = {}) {
    std::vector<size_t> axes;
    for (size_t axis = 0; axis < box.extents.size(); ++axis) {
        if (box.extents[axis] != 1 && axis != except) {
            axes.push_back(axis);
        }
    }
    return axes;
}

class LinkFinder {
public:
    LinkFinder(const Report& report, const std::vector<BufferEntry>& entries,
               const std::array<int64_t, 3>& block)
        : report_(report), entries_(entries) {
        for (size_t index = 0; report.program && index < report.program->kernels.size(); ++index) {
            const tile::Kernel& kernel = report.program->kernels[index];
            for (size_t axis = 0; axis < block.size(); ++axis) {
                values_[kernel.block_indices[axis].get()] = block[axis];
            }
            walk(kernel.body);
        }
    }

    const std::vector<Link>& links() const { return links_; }

    std::optional<int64_t> value_of(const Expr& expr) const {
        return evaluate(expr, [&](const Variable& variable) -> std::optional<Bits> {
            const auto found = values_.find(&variable);
            if (found != values_.end()) {
                return found->second;
            }
            const auto let = lets_.find(&variable);
            if (let != lets_.end()) {
                return value_of(let->second);
            }
            const std::vector<Var>& scalars = report_.program->scalars;
            const bool is_scalar = std::any_of(scalars.begin(), scalars.end(),
                                               [&](const Var& other) { return other.get() == &variable; });
            return is_scalar ? scalar_value(variable, report_.scalar_values) : std::nullopt;
        });
    }

private:
    void walk(const tile::Block& block) {
        for (const tile::Statement& statement : block) {
            span_ = statement.span;
            const size_t outer_loops = parallel_.size();
            std::visit([&](const auto& node) { visit(node); }, statement.node);
            for (const tile::Block* child : tile::child_blocks(statement)) {
                walk(*child);
            }
            parallel_.resize(outer_loops);
        }
    }

    template <typename Node>
    void visit(const Node& /*node*/) {}

    void visit(const tile::Let& let) {
        // An index is evaluated once, unless it changes with a parallel loop.
        const auto value = parallel_.empty() ? value_of(let.value) : std::nullopt;
        if (value) {
            values_[let.variable.get()] = *value;
        } else if (!parallel_.empty()) {
            lets_[let.variable.get()] = let.value;
        }
    }

    void visit(const tile::For& loop) {
        if (const auto start = value_of(loop.start)) {
            values_[loop.variable.get()] = *start;
        }
    }

    void visit(const tile::Parallel& loop) {
        for (size_t axis = 0; axis < loop.variables.size(); ++axis) {
            values_[loop.variables[axis].get()] = 0;
            parallel_.emplace_back(loop.variables[axis].get(), loop.extents[axis]);
        }
    }

    void visit(const tile::Copy& copy) { pair_in_order(copy.source, copy.target, {}, {}); }
    void visit(const tile::Reduce& reduce) { pair_in_order(reduce.source, reduce.target, reduce.axis, {}); }
    void visit(const tile::Scan& scan) { pair_in_order(scan.source, scan.target, scan.axis, scan.axis); }
    void visit(const tile::Store& store) { link_loads(store.buffer, store.indices, store.value); }
    void visit(const tile::Atomic& atomic) { link_loads(atomic.buffer, atomic.indices, atomic.value); }

    void visit(const tile::Gemm& gemm) {
        const auto c = side_of(gemm.c);
        if (!c || c->box.first.size() < 2) {
            return;
        }
        const size_t row = c->box.first.size() - 2;
        link_operand(gemm.a, BufferRole::operand_a, gemm.transpose_a, *c, {.from = 0, .to = row});
        link_operand(gemm.b, BufferRole::operand_b, gemm.transpose_b, *c, {.from = 1, .to = row + 1});
        if (gemm.metadata) {
            link_operand(*gemm.metadata, BufferRole::metadata, false, *c, {.from = 0, .to = row});
        }
    }

    // The operand reaches the accumulator through its registers, unless the hardware reads shared memory.
    void link_operand(const tile::Region& region, BufferRole role, bool transposed, const Side& c,
                      AxisPair kept) {
        const auto source = side_of(region);
        if (!source || source->box.first.size() < 2) {
            return;
        }
        const size_t rank = source->box.first.size();
        const std::array<size_t, 2> axes = {rank - (transposed ? 1 : 2), rank - (transposed ? 2 : 1)};
        const auto held = std::find_if(entries_.begin(), entries_.end(), [&](const BufferEntry& entry) {
            return entry.role == role && entry.span.line == span_.line;
        });
        if (held == entries_.end()) {
            links_.push_back({*source, c, {{axes[kept.from], kept.to}}, span_});
            return;
        }
        const Side registers{held->name, {{0, 0}, held->shape}};
        const int64_t nibbles = role == BufferRole::metadata ? storage_bits(region.buffer->dtype) / 4 : 1;
        links_.push_back(
            {*source, registers, {{axes[0], 0}, {axes[1], 1, 1, std::max<int64_t>(1, nibbles)}}, span_});
        links_.push_back({registers, c, {kept}, span_});
    }

    void pair_in_order(const tile::Region& source, const tile::Region& target,
                       std::optional<size_t> source_except, std::optional<size_t> target_except) {
        const auto from = side_of(source);
        const auto to = side_of(target);
        if (!from || !to) {
            return;
        }
        const std::vector<size_t> from_axes = long_axes(from->box, source_except);
        const std::vector<size_t> to_axes = long_axes(to->box, target_except);
        Link link{*from, *to, {}, span_};
        for (size_t index = 0; index < std::min(from_axes.size(), to_axes.size()); ++index) {
            link.axes.push_back({from_axes[index], to_axes[index]});
        }
        links_.push_back(std::move(link));
    }

    // The box that a parallel loop sweeps, and the axis along which each of its variables moves.
    struct Sweep {
        Side side;
        std::vector<std::optional<size_t>> axes;
    };

    // Nothing unless each variable moves one axis by one, or none.
    std::optional<Sweep> sweep_of(const BufferRef& buffer, const std::vector<Expr>& indices) {
        const auto side =
            side_of({.buffer = buffer, .offsets = indices, .extents = Shape(indices.size(), 1)});
        if (!side) {
            return std::nullopt;
        }
        Sweep sweep{*side, std::vector<std::optional<size_t>>(parallel_.size())};
        for (size_t loop = 0; loop < parallel_.size(); ++loop) {
            const auto [variable, extent] = parallel_[loop];
            for (size_t axis = 0; axis < indices.size(); ++axis) {
                values_[variable] = extent - 1;
                const auto last = value_of(indices[axis]);
                values_[variable] = 0;
                if (last == side->box.first[axis]) {
                    continue;
                }
                if (last != side->box.first[axis] + extent - 1 || sweep.axes[loop] ||
                    sweep.side.box.extents[axis] != 1) {
                    return std::nullopt;
                }
                sweep.axes[loop] = axis;
                sweep.side.box.extents[axis] = extent;
            }
        }
        return sweep;
    }

    void link_loads(const BufferRef& buffer, const std::vector<Expr>& indices, const Expr& value) {
        const auto target = sweep_of(buffer, indices);
        for_each_node(value, [&](const Expr& node) {
            if (node->kind == ExprKind::variable && lets_.contains(node->variable.get())) {
                link_loads(buffer, indices, lets_.at(node->variable.get()));
            }
            const auto source =
                node->kind == ExprKind::load ? sweep_of(node->buffer, node->arguments) : std::nullopt;
            if (!source || !target) {
                return;
            }
            Link link{source->side, target->side, {}, span_};
            for (size_t loop = 0; loop < parallel_.size(); ++loop) {
                if (source->axes[loop] && target->axes[loop]) {
                    link.axes.push_back({*source->axes[loop], *target->axes[loop]});
                }
            }
            links_.push_back(std::move(link));
        });
    }

    std::optional<Side> side_of(const tile::Region& region) const {
        const auto entry = std::find_if(entries_.begin(), entries_.end(), [&](const BufferEntry& other) {
            return other.buffer == region.buffer;
        });
        if (entry == entries_.end()) {
            return std::nullopt;
        }
        Side side{entry->name, {.extents = region.extents}};
        for (const Expr& offset : region.offsets) {
            const auto value = value_of(offset);
            if (!value) {
                return std::nullopt;
            }
            side.box.first.push_back(*value);
        }
        return side;
    }

    const Report& report_;
    const std::vector<BufferEntry>& entries_;
    std::map<const Variable*, int64_t> values_;
    std::map<const Variable*, Expr> lets_;
    std::vector<std::pair<const Variable*, int64_t>> parallel_;
    Span span_;
    std::vector<Link> links_;
};

struct Follower {
    std::vector<Link> links;  // each in the direction of the search
    int direction = 0;
    std::set<std::string> visited;
    std::vector<FlowStop> stops;

    void follow(const std::string& buffer, const Box& box, bool has_widened) {
        for (const Link& link : links) {
            const bool is_new = link.from.buffer == buffer && !visited.contains(link.to.buffer);
            const auto next = is_new ? carry(link, box) : std::nullopt;
            const bool widens = next && long_axes(link.to.box).size() > link.axes.size();
            if (!next || (widens && has_widened)) {
                continue;
            }
            visited.insert(link.to.buffer);
            const FlowStop stop{link.to.buffer, *next, link.span, direction};
            const auto position = std::ssize(stops);
            follow(stop.buffer, stop.box, has_widened || widens);
            stops.insert(direction < 0 ? stops.end() : stops.begin() + position, stop);
        }
    }
};

}  // namespace

std::vector<FlowStop> follow_element(const Report& report, const std::string& buffer,
                                     const Shape& coordinates, std::array<int64_t, 3> block) {
    if (report.foreign) {
        return follow_traced_element(report, buffer, coordinates);
    }
    const std::vector<BufferEntry> entries = list_buffers(report);
    const Box element{coordinates, Shape(coordinates.size(), 1)};
    Follower forward{LinkFinder(report, entries, block).links(), 1, {buffer}};
    Follower backward{forward.links, -1, {buffer}};
    std::transform(backward.links.begin(), backward.links.end(), backward.links.begin(), reversed);
    backward.follow(buffer, element, false);
    forward.follow(buffer, element, false);
    std::vector<FlowStop> stops = std::move(backward.stops);
    stops.push_back({.buffer = buffer, .box = element});
    stops.insert(stops.end(), forward.stops.begin(), forward.stops.end());
    return stops;
}

std::optional<std::array<int64_t, 3>> block_storing(const Report& report, const std::string& tensor,
                                                    const Shape& coordinates) {
    const std::vector<BufferEntry> entries = list_buffers(report);
    const LinkFinder first_block(report, entries, {});
    const auto stores = [&](const Link& link) { return link.to.buffer == tensor; };
    if (std::none_of(first_block.links().begin(), first_block.links().end(), stores)) {
        return std::nullopt;
    }
    Shape grid(3, 1);  // slowest axis first
    for (const tile::Kernel& kernel : report.program->kernels) {
        for (size_t axis = 0; axis < grid.size(); ++axis) {
            grid[axis] = std::max(grid[axis], first_block.value_of(kernel.grid[2 - axis]).value_or(1));
        }
    }
    const Box element{coordinates, Shape(coordinates.size(), 1)};
    for (int64_t number = 0; number < std::min(element_count(grid), searched_blocks); ++number) {
        const Shape place = unflatten(number, grid);
        const std::array<int64_t, 3> block = {place[2], place[1], place[0]};
        const LinkFinder finder(report, entries, block);
        for (const Link& link : finder.links()) {
            if (stores(link) && carry(reversed(link), element)) {
                return block;
            }
        }
    }
    return std::nullopt;
}

}  // namespace warpglass
