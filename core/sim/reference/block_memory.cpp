#include "core/sim/reference/block_memory.h"

#include <algorithm>
#include <utility>

#include "core/sim/random.h"
#include "core/support/diagnostic.h"
#include "core/types/tensor.h"

namespace warpglass::reference {
namespace {

constexpr int64_t access_work = 3;

std::string list_text(const Shape& numbers) {
    std::vector<std::string> parts;
    for (const int64_t number : numbers) {
        parts.push_back(std::to_string(number));
    }
    return join(parts);
}

Column moved_at_random(Column values, DType dtype, uint64_t seed) {
    Random random(seed, "trial");
    for (size_t index = 0; index < values.size(); ++index) {
        if (const double error = std::exchange(values.doubts[index].error, 0); error != 0) {
            const double value = to_double(values.bits[index], dtype);
            values.bits[index] = from_double(random.below(2) == 0 ? value - error : value + error, dtype);
        }
    }
    return values;
}

}  // namespace

Bits launch_value(const Expr& expr, const ScalarValues& scalars) {
    const std::optional<Bits> value = evaluate(expr, [&](const Variable& variable) -> std::optional<Bits> {
        const auto found = scalars.find(variable.name);
        return found == scalars.end() ? std::nullopt : std::optional(found->second);
    });
    if (!value) {
        throw InternalError("a size depends on more than the program's scalars");
    }
    return *value;
}

void add_wraps(const Tally& tally, std::map<int, int>& wraps) {
    for (const auto& [line, use] : tally.deciding_wraps) {
        int& first = wraps.try_emplace(line, use).first->second;
        first = std::min(first, use);
    }
}

const View& BlockMemory::view(const BufferRef& buffer) {
    View& view = views_[buffer.get()];
    if (view.buffer != nullptr) {
        return view;
    }
    view.buffer = buffer.get();
    for (const Expr& extent : buffer->shape) {
        view.shape.push_back(static_cast<int64_t>(launch_value(extent, device_.scalars)));
    }
    view.strides.resize(view.shape.size());
    int64_t dense = 1;
    for (size_t axis = view.shape.size(); axis-- > 0; dense = saturating_multiply(dense, view.shape[axis])) {
        view.strides[axis] = buffer->strides.empty()
                                 ? dense
                                 : static_cast<int64_t>(launch_value(buffer->strides[axis], device_.scalars));
    }
    if (const auto safe = kernel_.safe_values.find(buffer.get()); safe != kernel_.safe_values.end()) {
        view.safe_value =
            convert(launch_value(safe->second, device_.scalars), safe->second->dtype, buffer->dtype);
    }
    const Buffer* owner = storage_of(buffer).get();
    if (owner->scope == Scope::global) {
        view.storage = device_.tensors.at(owner).get();
        view.is_surveyed = device_.outline != nullptr && device_.usages.at(owner).written;
        return view;
    }
    const int64_t elements = element_count(static_shape(*owner));
    const int64_t bytes = round_up(padded_bytes(owner->dtype, elements), 8);
    const bool is_local = owner->scope == Scope::local;
    view.thread_stride = is_local ? bytes * 8 / storage_bits(buffer->dtype) : 0;
    std::unique_ptr<Storage>& storage = on_chip_[owner];
    if (!storage) {
        storage =
            std::make_unique<Storage>(bytes * (is_local ? kernel_.threads : 1), device_.usages.at(owner));
        storage->ignore_padding(elements * storage_bits(owner->dtype), bytes * 8);
    }
    view.storage = storage.get();
    return view;
}

Column BlockMemory::read(const View& view, const Positions& positions, Span span) {
    tally_.work += access_work * std::ssize(positions);
    if (view.is_surveyed) {
        touch(view, positions, false);
    }
    Column values = view.storage->read(view.buffer->dtype, positions);
    for (size_t index = 0; view.safe_value != 0 && index < positions.size(); ++index) {
        if (positions[index] == outside) {
            values.bits[index] = view.safe_value;
        }
    }
    Mark undefined;
    for (size_t index = 0; index < values.doubts.size(); ++index) {
        if (values.doubts[index].mark.cause() == Cause::unwritten) {
            undefined = undefined ? undefined : note_undefined_read(view, positions[index], span);
            values.doubts[index].mark = undefined;
        }
    }
    return values;
}

void BlockMemory::write(const View& view, const Positions& positions, const Column& values) {
    tally_.work += access_work * std::ssize(positions);
    if (view.buffer->scope == Scope::global && !values.doubts.empty()) {
        for (size_t index = 0; index < positions.size(); ++index) {
            if (positions[index] != outside && values.doubt(index).mark.cause() == Cause::undefined) {
                undefined_reaches(values.doubt(index).mark, say("the tensor `{0}`", view.buffer->name));
            }
        }
    }
    const DType dtype = view.buffer->dtype;
    if (view.is_surveyed) {
        touch(view, positions, true);
    } else if (device_.trial_seed && is_float(dtype) && !values.doubts.empty()) {
        view.storage->write(dtype, positions,
                            moved_at_random(values, dtype, *device_.trial_seed + tally_.work));
    } else {
        view.storage->write(dtype, positions, values);
    }
}

Value BlockMemory::update(AtomicOp op, const View& view, int64_t position, Value operand, Span span) {
    tally_.work += 20 * access_work;
    if (view.buffer->scope == Scope::global && operand.doubt.mark.cause() == Cause::undefined) {
        undefined_reaches(operand.doubt.mark, say("the tensor `{0}`", view.buffer->name));
    }
    if (view.is_surveyed) {
        touch(view, {position}, true);
        return {};
    }
    const DType dtype = view.buffer->dtype;
    if (op != AtomicOp::store && view.storage->get(dtype, position).doubt.mark.cause() == Cause::unwritten) {
        view.storage->write(dtype, {position}, read(view, {position}, span));
    }
    return view.storage->update(op, dtype, position, operand, span.line);
}

ObservedValue BlockMemory::peek(const BufferRef& buffer, int64_t element, int thread) {
    if (buffer->scope == Scope::barrier || !device_.usages.contains(storage_of(buffer).get())) {
        return {.written = false, .definite = false};
    }
    const View& seen = view(buffer);
    ensure(element >= 0 && element < element_count(seen.shape), "an observer reads within the buffer");
    const int64_t position =
        buffer->strides.empty()
            ? (thread * seen.thread_stride) + element
            : box(seen, unflatten(element, seen.shape), Shape(seen.shape.size(), 1), 0).front();
    const Value value = seen.storage->get(buffer->dtype, position);
    return {.bits = value.bits,
            .error = value.doubt.error,
            .written = value.doubt.mark.cause() != Cause::unwritten,
            .definite = !value.doubt.mark};
}

Positions BlockMemory::box(const View& view, const Shape& origin, const Shape& extents, int thread) {
    Positions positions{0};
    for (size_t axis = 0; axis < extents.size(); ++axis) {
        const int64_t extent = extents[axis];
        const int64_t first = std::clamp<int64_t>(-origin[axis], 0, extent);
        const int64_t end = std::clamp(view.shape[axis] - origin[axis], first, extent);
        Positions longer(positions.size() * extent, outside);
        for (size_t row = 0; row < positions.size(); ++row) {
            for (int64_t step = first; positions[row] != outside && step < end; ++step) {
                longer[(row * extent) + step] = positions[row] + ((origin[axis] + step) * view.strides[axis]);
            }
        }
        positions = std::move(longer);
    }
    if (view.thread_stride != 0) {
        for (int64_t& position : positions) {
            position += position == outside ? 0 : thread * view.thread_stride;
        }
    }
    return positions;
}

Mark BlockMemory::deciding(Doubt doubt, Span span) {
    if (doubt.mark.cause() == Cause::undefined) {
        undefined_reaches(doubt.mark, say("a condition or an index on line {0}", span.line));
    }
    if (doubt.mark.flaw().kind() >= FlawKind::wrapped) {
        tally_.deciding_wraps.emplace(doubt.mark.flaw().place(), span.line);
    }
    doubt.mark.set_flaw({});
    return doubt.mark || doubt.error == 0 ? doubt.mark : Mark(Cause::rounding, span.line);
}

void BlockMemory::overrun(const View& view, const Shape& index, Span span) {
    refuse(Code::out_of_bounds, span,
           say("`{0}[{1}]` is outside `{0}`, whose shape is ({2}). Keep the index in range, or guard the "
               "access.",
               view.buffer->name, list_text(index), list_text(view.shape)));
}

Mark BlockMemory::note_undefined_read(const View& view, int64_t position, Span span) {
    const auto known = std::ranges::find_if(undefined_reads_, [&](const UndefinedRead& read) {
        return read.buffer == view.buffer && read.span == span;
    });
    const auto number = static_cast<int>(known - undefined_reads_.begin());
    if (known == undefined_reads_.end()) {
        undefined_reads_.push_back(
            {view.buffer, span,
             unflatten(position % std::max(view.thread_stride, element_count(view.shape)), view.shape)});
    }
    return {Cause::undefined, number};
}

void BlockMemory::undefined_reaches(Mark mark, const Message& where) const {
    const UndefinedRead& read = undefined_reads_.at(mark.place());
    refuse(Code::uninitialized, read.span,
           say("`{0}[{1}]` is read before anything is written to it, and what is read there reaches {2}. "
               "Clear or "
               "fill `{0}` first.",
               read.buffer->name, list_text(read.index), where));
}

void BlockMemory::touch(const View& view, const Positions& positions, bool writes) {
    const Buffer* tensor = view.buffer->alias_of ? view.buffer->alias_of.get() : view.buffer;
    const int64_t cells = storage_bits(view.buffer->dtype) / device_.usages.at(tensor).narrowest_bits;
    Touches& touches = tally_.touches[tensor];
    int64_t number = -1;
    TouchedWord* word = nullptr;
    for (const int64_t position : positions) {
        if (position == outside) {
            continue;
        }
        if (const int64_t wanted = (position * cells) >> 6; wanted != number) {
            number = wanted;
            word = &touches[number];
        }
        const uint64_t bits = ~uint64_t{0} >> (64 - cells) << ((position * cells) & 63);
        word->touched |= bits;
        word->written |= writes ? bits : 0;
    }
}

}  // namespace warpglass::reference
