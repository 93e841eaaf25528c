// Copies, fills, reductions and scans.
#include <algorithm>
#include <array>
#include <functional>
#include <numeric>

#include "core/ir/enum_facts.h"
#include "core/sim/reference/dither.h"
#include "core/sim/reference/effects.h"

namespace warpglass::reference {
namespace {

bool is_own(const tile::Region& region, const Evaluator& evaluator, const Lanes& lanes) {
    return region.buffer->scope == Scope::local ||
           std::ranges::any_of(region.offsets, [&](const Expr& offset) {
               const Column values = evaluator.value(offset, lanes);
               return std::ranges::adjacent_find(values.bits, std::not_equal_to()) != values.bits.end();
           });
}

// One thread stands for all, unless they name different elements.
std::span<const int> acting_threads(const tile::Region& source, const tile::Region& target,
                                    const Evaluator& evaluator, const Lanes& lanes) {
    const bool each = is_own(source, evaluator, lanes) || is_own(target, evaluator, lanes);
    return {lanes.data(), each ? lanes.size() : 1};
}

// A region seen as lines along one axis.
struct Lines {
    size_t length = 1;
    size_t stride = 1;
    size_t count = 0;

    Lines(const Shape& extents, int axis) : length(extents[axis]) {
        stride = element_count(Shape(extents.begin() + axis + 1, extents.end()));
        count = element_count(Shape(extents.begin(), extents.begin() + axis)) * stride;
    }

    size_t element(size_t line, size_t step) const {
        return ((((line / stride) * length) + step) * stride) + (line % stride);
    }
};

Column sum_lines(const Column& values, const Lines& lines, Column totals, DType dtype, int line_number) {
    for (size_t line = 0; line < lines.count; ++line) {
        UnorderedSum sum(dtype);
        sum.add(totals.value(line));
        for (size_t step = 0, element = lines.element(line, 0); step < lines.length; ++step) {
            sum.add(values.value(element + (step * lines.stride)));
        }
        totals.set(line, sum.total(line_number));
    }
    return totals;
}

// For operations whose result no order changes.
Column fold_lines(Op op, const Column& values, const Lines& lines, Column totals, DType dtype,
                  int line_number) {
    for (size_t step = 0; step < lines.length; ++step) {
        std::array operands{std::move(totals), Column::sized(lines.count)};
        for (size_t line = 0; line < lines.count; ++line) {
            operands[1].set(line, values.value(lines.element(line, step)));
        }
        totals = compute(op, dtype, dtype, operands, line_number);
    }
    return totals;
}

Column read_as(const tile::Region& region, DType dtype, const Evaluator& evaluator, int thread) {
    return cast_on(evaluator.memory().device(), Box(region, evaluator, thread).read(), region.buffer->dtype,
                   dtype, evaluator.span().line);
}

constexpr int64_t combining_work = 15;

}  // namespace

Box::Box(const tile::Region& region, const Evaluator& evaluator, int thread, Edges edges,
         BlockMemory* other_block)
    : evaluator_(evaluator),
      memory_(other_block != nullptr ? *other_block : evaluator.memory()),
      view_(memory_.view(region.buffer)) {
    Shape origin;
    for (const Expr& offset : region.offsets) {
        const Column value = evaluator.value(offset, {thread});
        mark_.add(evaluator.deciding(value));
        origin.push_back(std::clamp(value.integer(0), -(int64_t{1} << 62), int64_t{1} << 62));
    }
    positions_ = BlockMemory::box(view_, origin, region.extents, thread);
    if (edges == Edges::masked || region.buffer->scope == Scope::global) {
        return;
    }
    if (const auto stray = std::ranges::find(positions_, outside); stray != positions_.end()) {
        Shape index = unflatten(stray - positions_.begin(), region.extents);
        std::ranges::transform(index, origin, index.begin(), std::plus());
        BlockMemory::overrun(view_, index, evaluator.span());
    }
}

Column Box::read() const {
    Column values = memory_.read(view_, positions_, evaluator_.span());
    if (evaluator_.is_watched()) {
        evaluator_.note(view_, positions_, values, {}, false);
    }
    for (size_t index = 0; mark_ && index < values.size(); ++index) {
        values.add_mark(index, mark_);
    }
    return values;
}

void Box::write(const Column& values) const {
    if (mark_) {
        view_.storage->lose(mark_);
    }
    memory_.write(view_, positions_, values);
    if (evaluator_.is_watched() && &memory_ == &evaluator_.memory()) {
        evaluator_.note(view_, positions_, values, {}, true);
    }
}

void execute(const tile::Copy& copy, const Evaluator& evaluator, const Lanes& lanes) {
    for (const int thread : acting_threads(copy.source, copy.target, evaluator, lanes)) {
        Column values = cast_on(evaluator.memory().device(),
                                Box(copy.source, evaluator, thread, Box::Edges::masked).read(),
                                copy.source.buffer->dtype, copy.target.buffer->dtype, evaluator.span().line);
        Box(copy.target, evaluator, thread, Box::Edges::masked).write(values);
    }
}

void execute(const tile::PeerCopy& copy, const Evaluator& evaluator, int thread, BlockMemory& peer) {
    Box(copy.target, evaluator, thread, Box::Edges::masked, &peer)
        .write(cast_on(evaluator.memory().device(),
                       Box(copy.source, evaluator, thread, Box::Edges::masked).read(),
                       copy.source.buffer->dtype, copy.target.buffer->dtype, evaluator.span().line));
}

void execute(const tile::Fill& fill, const Evaluator& evaluator, const Lanes& lanes) {
    for (const int thread : acting_threads(fill.target, fill.target, evaluator, lanes)) {
        Box(fill.target, evaluator, thread).write(evaluator.value(fill.value, {thread}));
    }
}

void execute(const tile::Reduce& reduce, const Evaluator& evaluator, const Lanes& lanes) {
    const DType dtype = reduce.target.buffer->dtype;
    const int line = evaluator.span().line;
    const Lines lines(reduce.source.extents, reduce.axis);
    for (const int thread : acting_threads(reduce.source, reduce.target, evaluator, lanes)) {
        Column values = read_as(reduce.source, dtype, evaluator, thread);
        evaluator.memory().tally().work += combining_work * std::ssize(values.bits);
        if (takes_magnitudes(reduce.op)) {
            values = compute(Op::absolute, dtype, dtype, std::span(&values, 1), line);
        }
        const Box target(reduce.target, evaluator, thread);
        Column totals = reduce.clear ? Column::of(identity_of(reduce.op, dtype)) : target.read();
        totals.widen_to(lines.count);
        const Op op = operation_of(reduce.op, reduce.keeps_nan);
        target.write(op == Op::add ? sum_lines(values, lines, std::move(totals), dtype, line)
                                   : fold_lines(op, values, lines, std::move(totals), dtype, line));
    }
}

void execute(const tile::Scan& scan, const Evaluator& evaluator, const Lanes& lanes) {
    const DType dtype = scan.target.buffer->dtype;
    const Lines lines(scan.source.extents, scan.axis);
    for (const int thread : acting_threads(scan.source, scan.target, evaluator, lanes)) {
        Column values = read_as(scan.source, dtype, evaluator, thread);
        evaluator.memory().tally().work += 4 * combining_work * std::ssize(values.bits);
        for (size_t line = 0; line < lines.count; ++line) {
            UnorderedSum sum(dtype);
            for (size_t step = 0; step < lines.length; ++step) {
                const size_t element = lines.element(line, scan.reverse ? lines.length - 1 - step : step);
                sum.add(values.value(element));
                values.set(element, sum.total(evaluator.span().line));
            }
        }
        Box(scan.target, evaluator, thread).write(values);
    }
}

}  // namespace warpglass::reference
