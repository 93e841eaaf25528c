#include "core/inspect/traced_operands.h"

#include <algorithm>

namespace warpglass {
namespace {

Box byte_of(const ValueSource& source) {
    return {{source.shared_bit / 8}, {1}};
}

}  // namespace

Box element_of(const ValueSource& source) {
    const Shape shape = static_shape(*source.tensor);
    return {unflatten(source.bit / storage_bits(source.tensor->dtype), shape), Shape(shape.size(), 1)};
}

BufferEntry entry_of(const TracedOperand& operand, size_t number) {
    const BufferRef tensor = operand.box ? operand.values.front().source.tensor : nullptr;
    const std::string letter = operand.is_b ? "b" : "a";
    return {.name = (tensor ? tensor->name : letter) + "@" + std::to_string(operand.span.line),
            .scope = operand.registers.empty() ? Scope::shared : Scope::fragment,
            .dtype = (operand.is_b ? operand.row->b : operand.row->a).dtype,
            .shape = tensor ? static_shape(*tensor) : operand.shape,
            .span = operand.span,
            .role = operand.is_b ? BufferRole::operand_b : BufferRole::operand_a,
            .step = number};
}

void view_traced_operand(BufferView& view, const TracedBlock& block) {
    const TracedOperand& operand = block.operands.at(view.entry.step);
    const std::optional<Box>& box = operand.box;
    const bool in_registers = !operand.registers.empty();
    view.window = box.value_or(Box{Shape(operand.shape.size()), operand.shape});
    view.element_bits =
        std::max((operand.is_b ? operand.row->b : operand.row->a).slot_bits, view.element_bits);
    view.register_names = operand.registers;
    view.sources.resize(view.size());
    view.owners.resize(in_registers ? view.size() : 0);
    for (int64_t next = 0; const auto& [source, thread, slot] : operand.values) {
        const int64_t element = box ? element_of(view, element_of(source).first).value() : next++;
        view.sources[element] = source;
        if (in_registers) {
            std::vector<Owner>& owners = view.owners[element];
            owners.insert(std::ranges::upper_bound(owners, thread, {}, &Owner::thread), {thread, slot});
            view.slot_count = std::max(view.slot_count, slot + 1);
        }
    }
    if (!in_registers) {
        view.base_byte =
            std::ranges::find(block.buffers, view.sources.front().shared, &TracedBuffer::buffer)->base_byte;
        std::ranges::transform(view.sources, std::back_inserter(view.bit_offsets), &ValueSource::shared_bit);
        view.accesses.push_back({.trace = {.span = operand.span,
                                           .agent = Agent::tensor_core,
                                           .instructions = {operand.row->opcode}},
                                 .threads = std::vector<std::vector<int>>(view.size())});
    }
    if (!operand.is_followed) {
        view.sources.clear();
    }
}

std::vector<FlowStop> follow_traced_element(const Report& report, const std::string& buffer,
                                            const Shape& coordinates) {
    const Box element{coordinates, Shape(coordinates.size(), 1)};
    const auto line_that_writes = [&](const BufferRef& shared, const Box& byte) {
        const TracedBuffer& traced =
            *std::ranges::find(report.foreign->first_block.buffers, shared, &TracedBuffer::buffer);
        const auto holds = [&](int64_t first, int64_t count) {
            return byte.first[0] >= first && byte.first[0] < first + count;
        };
        const auto found = std::ranges::find_if(traced.accesses, [&](const AccessTrace& access) {
            return access.kind == AccessKind::write &&
                   (std::ranges::any_of(
                        access.boxes, [&](const Box& box) { return holds(box.first[0], box.extents[0]); }) ||
                    std::ranges::any_of(access.requests, [&](const Request& request) {
                        return std::ranges::any_of(request.lanes, [&](const LaneAddress& lane) {
                            return holds(lane.bit_offset / 8, request.bits / 8);
                        });
                    }));
        });
        return found != traced.accesses.end() ? found->span : Span();
    };
    for (const BufferEntry& entry : list_buffers(report)) {
        const BufferView view =
            entry.role != BufferRole::declared ? view_buffer(report, entry.name) : BufferView();
        for (int64_t at = 0; at < std::ssize(view.sources); ++at) {
            const ValueSource& source = view.sources[at];
            std::vector<FlowStop> stops;
            if (source.tensor) {
                stops.push_back({source.tensor->name, element_of(source)});
            }
            if (source.shared) {
                stops.push_back({source.shared->name, byte_of(source)});
            }
            stops.push_back(
                {entry.name, {coordinates_of(view, at), Shape(entry.shape.size(), 1)}, entry.span});
            const auto own = std::ranges::find_if(
                stops, [&](const FlowStop& stop) { return stop.buffer == buffer && stop.box == element; });
            if (own == stops.end()) {
                continue;
            }
            if (source.shared) {
                stops[stops.size() - 2].span = line_that_writes(source.shared, byte_of(source));
            }
            for (FlowStop& stop : stops) {
                stop.direction = (&stop > &*own ? 1 : 0) - (&stop < &*own ? 1 : 0);
            }
            return stops;
        }
    }
    return {{buffer, element}};
}

}  // namespace warpglass
