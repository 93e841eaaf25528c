#include "core/inspect/buffer_view.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <utility>
#include "core/inspect/buffer_facts.h"
#include "core/inspect/traced_operands.h"

namespace warpglass {
namespace {

constexpr int register_bits = 32;
constexpr int metadata_bits = 4;
constexpr int64_t whole_tensor_elements = 1 << 14;  // a larger tensor is seen through a window
constexpr int64_t window_elements = 1 << 18;

Shape assumed_shape(const Buffer& buffer, const ScalarValues& scalars) {
    Shape shape;
    for (const Expr& extent : buffer.shape) {
        const auto value =
            evaluate(extent, [&](const Variable& scalar) { return scalar_value(scalar, scalars); });
        shape.push_back(value ? std::max<int64_t>(0, static_cast<int64_t>(*value)) : assumed_dynamic_size);
    }
    return shape;
}

BufferEntry declared_entry(const Report& report, const BufferRef& buffer) {
    return {.name = buffer->name,
            .scope = buffer->scope,
            .dtype = buffer->dtype,
            .shape = assumed_shape(*buffer, report.scalar_values),
            .span = buffer->span,
            .buffer = buffer};
}

const std::optional<RegisterLayout>& layout_in(const GemmTiling& tiling, BufferRole role) {
    if (role == BufferRole::metadata) {
        return tiling.metadata_layout;
    }
    return role == BufferRole::operand_a ? tiling.a_layout : tiling.b_layout;
}

void add_operands(const Report& report, size_t step, std::vector<BufferEntry>& entries) {
    const PathStep& gemm = report.path[step];
    const bool listed = std::any_of(entries.begin(), entries.end(), [&](const BufferEntry& entry) {
        return entry.role != BufferRole::declared && entry.span == gemm.span;
    });
    if (listed || !gemm.tiling || gemm.tiling->depth.empty()) {
        return;
    }
    const GemmTiling& tiling = *gemm.tiling;
    const Instruction& instruction = *tiling.depth.front().instruction;
    const auto add = [&](BufferRole role, const std::string& name, DType dtype) {
        if (const auto& layout = layout_in(tiling, role)) {
            entries.push_back({name + "@" + std::to_string(gemm.span.line), Scope::fragment, dtype,
                               layout->shape, gemm.span, role, nullptr, step});
        }
    };
    add(BufferRole::operand_a, tiling.a, instruction.a.dtype);
    add(BufferRole::operand_b, tiling.b, instruction.b.dtype);
    add(BufferRole::metadata, tiling.metadata, DType::uint4);
}

void hold_in_registers(BufferView& view, const RegisterLayout& layout) {
    view.window = {Shape(layout.shape.size()), layout.shape};
    view.owners = owners_of(layout);
    view.slot_count = layout.slot_count();
    view.block_threads = std::max(view.block_threads, layout.first_thread + layout.thread_count());
}

void view_operand(BufferView& view, const GemmTiling& tiling) {
    const BufferRole role = view.entry.role;
    if (const auto& layout = layout_in(tiling, role)) {
        hold_in_registers(view, *layout);
    }
    const Instruction& instruction = *tiling.depth.front().instruction;
    const Operand& operand = role == BufferRole::operand_a ? instruction.a : instruction.b;
    view.element_bits =
        role == BufferRole::metadata ? metadata_bits : std::max(operand.slot_bits, view.element_bits);
    view.group_size = role == BufferRole::metadata ? tiling.group_size : 0;
}

std::vector<int64_t> contested_bytes(const AccessTrace& trace) {
    struct Writers {
        std::set<int> threads;
        std::set<int64_t> bit_offsets;
    };
    std::map<int64_t, Writers> writers;
    for (const Request& request : trace.requests) {
        if (trace.kind != AccessKind::write || request.bits >= 8 || request.atomic) {
            continue;
        }
        for (const LaneAddress& lane : request.lanes) {
            Writers& byte = writers[lane.bit_offset / 8];
            byte.threads.insert(lane.thread);
            byte.bit_offsets.insert(lane.bit_offset);
        }
    }
    std::vector<int64_t> bytes;
    for (const auto& [byte, of_byte] : writers) {
        if (of_byte.threads.size() > 1 && of_byte.bit_offsets.size() > 1) {
            bytes.push_back(byte);
        }
    }
    return bytes;
}

// Finds the element that starts at a place in memory, which is counted in elements.
using ElementAt = std::function<std::optional<int64_t>(int64_t)>;

void add_fields(const BufferView& view, const AccessTrace& trace, const ElementAt& element_at,
                AccessView& access) {
    for (const Piece& piece : trace.fields) {
        const auto lowest = static_cast<int>(piece.bit_offset % view.element_bits);
        if (const auto element = element_at(piece.bit_offset / view.element_bits);
            element && lowest + piece.bits <= view.element_bits) {
            access.fields.resize(view.size());
            access.fields[*element].push_back({lowest, piece.bits, piece.thread});
        }
    }
    for (size_t element = 0; element < access.fields.size(); ++element) {
        std::vector<Field>& fields = access.fields[element];
        std::ranges::stable_sort(fields, {}, &Field::thread);
        const bool has_two_writers = trace.kind == AccessKind::write && !fields.empty() &&
                                     fields.front().thread != fields.back().thread &&
                                     fields.front().lowest_bit != fields.back().lowest_bit &&
                                     access.threads[element].size() > 1;
        if (has_two_writers) {
            access.contested_bytes.push_back(view.bit_offsets[element] / 8);
        }
    }
    std::ranges::sort(access.contested_bytes);
}

void add_access(BufferView& view, AccessTrace trace, const ElementAt& element_at) {
    AccessView access{.threads = std::vector<std::vector<int>>(view.size()),
                      .contested_bytes = contested_bytes(trace)};
    for (const Request& request : trace.requests) {
        access.widest_bits = std::max(access.widest_bits, request.bits);
        if (view.entry.scope == Scope::global) {
            const SectorUse use = sector_use(request);
            access.sectors.sectors += use.sectors;
            access.sectors.used_bytes += use.used_bytes;
        } else {
            access.bank_ways = std::max(access.bank_ways, bank_ways(request, view.base_byte));
        }
        for (const Piece& piece : pieces_of(request)) {
            const int64_t last = floor_div(piece.bit_offset + piece.bits - 1, view.element_bits);
            for (int64_t place = floor_div(piece.bit_offset, view.element_bits); place <= last; ++place) {
                if (const auto element = element_at(place)) {
                    access.threads[*element].push_back(piece.thread);
                }
            }
        }
    }
    for (std::vector<int>& threads : access.threads) {
        std::sort(threads.begin(), threads.end());
        threads.erase(std::unique(threads.begin(), threads.end()), threads.end());
    }
    add_fields(view, trace, element_at, access);
    access.trace = std::move(trace);
    view.accesses.push_back(std::move(access));
}

void view_shared(BufferView& view, const Report& report, const Placement& placement,
                 const MemoryLayout& memory) {
    view.window = {Shape(memory.shape.size()), memory.shape};
    view.element_bits = memory.element_bits;
    view.bit_offsets = bit_offsets(memory);
    view.stages = placement.stages;
    view.swizzle_bytes = memory.swizzle_bytes();
    if (!report.plan || !placement.lowered) {
        return;
    }
    const thread::Kernel& kernel = report.plan->launches[placement.launch].variants.front().kernel;
    TraceOptions options{.scalars = report.scalar_values};
    for (const thread::SharedAllocation& allocation : kernel.shared) {
        if (allocation.buffer == placement.lowered) {
            view.base_byte = allocation.byte_offset;
            options.stage_bits = placement.stages > 1 ? allocation.bytes / placement.stages * 8 : 0;
        }
    }
    std::vector<std::optional<int64_t>> elements(size_bytes(memory) * 8 / view.element_bits);
    for (int64_t element = 0; element < view.size(); ++element) {
        elements[view.bit_offsets[element] / view.element_bits] = element;
    }
    for (AccessTrace& trace : trace_accesses(kernel, placement.lowered, options)) {
        add_access(view, std::move(trace), [&](int64_t place) {
            return place >= 0 && place < std::ssize(elements) ? elements[place] : std::nullopt;
        });
    }
}

// The smallest box around all that the traces touch, cut down to what can be drawn.
Box touched_window(const BufferView& view, const std::vector<AccessTrace>& traces) {
    const Shape& shape = view.entry.shape;
    Shape low = shape;
    Shape high(shape.size(), -1);
    const auto include = [&](const Shape& coordinates, const Shape& extents) {
        for (size_t axis = 0; axis < std::min(shape.size(), coordinates.size()); ++axis) {
            low[axis] = std::min(low[axis], std::max<int64_t>(0, coordinates[axis]));
            high[axis] = std::max(high[axis], std::min(shape[axis], coordinates[axis] + extents[axis]) - 1);
        }
    };
    const Shape ones(shape.size(), 1);
    for (const AccessTrace& trace : traces) {
        for (const Box& box : trace.boxes) {
            include(box.first, box.extents);
        }
        for (const Request& request : trace.requests) {
            for (const LaneAddress& lane : request.lanes) {
                for (const int64_t bit : {lane.bit_offset, lane.bit_offset + request.bits - 1}) {
                    if (bit >= 0 && bit / view.element_bits < element_count(shape)) {
                        include(unflatten(bit / view.element_bits, shape), ones);
                    }
                }
            }
        }
    }
    Box window{Shape(shape.size()), shape};
    int64_t room = whole_tensor_elements;
    if (std::equal(low.begin(), low.end(), high.begin(), std::less_equal<>())) {
        window.first = low;
        std::transform(high.begin(), high.end(), low.begin(), window.extents.begin(),
                       [](int64_t last, int64_t first) { return last - first + 1; });
        room = window_elements;
    }
    while (element_count(window.extents) > room) {
        int64_t& longest = *std::max_element(window.extents.begin(), window.extents.end());
        longest = ceil_div(longest, 2);
    }
    return window;
}

std::vector<AccessTrace> traces_of_tensor(BufferView& view, const Report& report,
                                          const std::array<int64_t, 3>& block) {
    std::vector<AccessTrace> traces;
    for (size_t launch = 0; report.plan && launch < report.plan->launches.size(); ++launch) {
        const thread::Kernel& kernel = report.plan->launches[launch].variants.front().kernel;
        view.block_threads = std::max(view.block_threads, kernel.threads);
        const TraceOptions options{
            report.scalar_values, block,
            report.plan->has_own_grid ? kernel.block_indices : report.program->kernels[launch].block_indices};
        for (AccessTrace& trace : trace_accesses(kernel, view.entry.buffer, options)) {
            traces.push_back(std::move(trace));
        }
    }
    return traces;
}

// For a buffer that lies in memory row by row.
void view_dense(BufferView& view, std::vector<AccessTrace> traces) {
    const Shape& shape = view.entry.shape;
    const int64_t count = element_count(shape);
    view.window = count <= whole_tensor_elements || view.entry.scope == Scope::shared
                      ? Box{Shape(shape.size()), shape}
                      : touched_window(view, traces);
    for (int64_t element = 0; element < view.size(); ++element) {
        const Shape coordinates = coordinates_of(view, element);
        int64_t place = 0;
        for (size_t axis = 0; axis < shape.size(); ++axis) {
            place = saturating_add(saturating_multiply(place, shape[axis]), coordinates[axis]);
        }
        view.bit_offsets.push_back(saturating_multiply(place, view.element_bits));
    }
    const std::vector<int64_t>& offsets = view.bit_offsets;
    for (AccessTrace& trace : traces) {
        add_access(view, std::move(trace), [&](int64_t place) -> std::optional<int64_t> {
            const auto found = std::lower_bound(offsets.begin(), offsets.end(), place * view.element_bits);
            if (found == offsets.end() || *found != place * view.element_bits) {
                return std::nullopt;
            }
            return found - offsets.begin();
        });
    }
}

// A store that changes one sub-byte element is shown as ours are: as a store of that element.
void narrow_to_fields(AccessTrace& trace) {
    trace.requests.clear();
    for (const Piece& field : std::exchange(trace.fields, {})) {
        if (trace.requests.empty() ||
            trace.requests.back().lanes.back().thread / warp_size != field.thread / warp_size ||
            trace.requests.back().lanes.back().thread >= field.thread) {
            trace.requests.push_back({.bits = field.bits});
        }
        trace.requests.back().lanes.push_back({field.thread, field.bit_offset});
    }
}

void view_traced(BufferView& view, const Report& report, const std::array<int64_t, 3>& block) {
    const Foreign& foreign = *report.foreign;
    view.is_traced = true;
    view.block_threads = report.program.value().kernels.front().threads;
    if (view.entry.role != BufferRole::declared) {
        view_traced_operand(view, foreign.first_block);
        return;
    }
    const auto buffer_in = [&](const TracedBlock& traced) {
        return *std::ranges::find(traced.buffers, view.entry.buffer, &TracedBuffer::buffer);
    };
    const bool is_first = view.entry.scope != Scope::global || block == std::array<int64_t, 3>();
    TracedBuffer traced = is_first ? buffer_in(foreign.first_block) : buffer_in(foreign.trace_block(block));
    for (AccessTrace& trace : traced.accesses) {
        if (view.element_bits < 8 && trace.kind == AccessKind::write && !trace.fields.empty()) {
            narrow_to_fields(trace);
        }
    }
    view.base_byte = traced.base_byte;
    view_dense(view, std::move(traced.accesses));
}

void view_on_chip(BufferView& view, const Report& report) {
    const Placement& placement =
        *std::find_if(report.placements.begin(), report.placements.end(),
                      [&](const Placement& other) { return other.buffer == view.entry.buffer; });
    if (report.plan) {
        view.block_threads = report.plan->launches[placement.launch].variants.front().kernel.threads;
    } else if (report.program) {
        view.block_threads = report.program->kernels[placement.launch].threads;
    }
    if (placement.memory) {
        view_shared(view, report, placement, *placement.memory);
    } else if (placement.tensor_memory) {
        hold_in_registers(view, *placement.tensor_memory);
    } else if (placement.registers) {
        hold_in_registers(view, *placement.registers);
    } else {
        hold_in_registers(view, replicated_layout(view.entry.shape, {0, view.block_threads}));
    }
}

[[noreturn]] void refuse_name(const std::string& name, const std::vector<BufferEntry>& entries) {
    std::vector<std::string> names;
    names.reserve(entries.size());
    for (const BufferEntry& entry : entries) {
        names.push_back(entry.name);
    }
    refuse(Code::usage, {},
           names.empty() ? say("No buffer has been laid out, so there is no `{0}` to show.", name)
                         : say("The kernel has no buffer `{0}`. Choose one of {1}.", name, join(names)));
}

}  // namespace

std::vector<BufferEntry> list_buffers(const Report& report) {
    std::vector<BufferEntry> entries;
    for (const Placement& placement : report.placements) {
        const Scope scope = placement.buffer->scope;
        if (scope == Scope::local || (scope != Scope::barrier &&
                                      (placement.registers || placement.memory || placement.tensor_memory))) {
            entries.push_back(declared_entry(report, placement.buffer));
        }
    }
    for (size_t step = 0; step < report.path.size(); ++step) {
        add_operands(report, step, entries);
    }
    // All that there is to show of a tensor is who touches it.
    for (size_t tensor = 0; report.plan && tensor < report.program->tensors.size(); ++tensor) {
        entries.push_back(declared_entry(report, report.program->tensors[tensor]));
    }
    if (report.foreign) {
        const TracedBlock& block = report.foreign->first_block;
        for (const TracedBuffer& traced : block.buffers) {
            entries.push_back(declared_entry(report, traced.buffer));
        }
        auto place = std::ranges::find(entries, Scope::global, &BufferEntry::scope);
        for (size_t number = 0; number < block.operands.size(); ++number) {
            place = entries.insert(place, entry_of(block.operands[number], number)) + 1;
        }
    }
    std::map<std::string, int> uses;
    for (BufferEntry& entry : entries) {
        if (const int use = ++uses[entry.name]; use > 1) {
            entry.name += "#" + std::to_string(use);
        }
    }
    return entries;
}

BufferView view_buffer(const Report& report, const std::string& name, std::array<int64_t, 3> block) {
    const std::vector<BufferEntry> entries = list_buffers(report);
    const auto entry = std::find_if(entries.begin(), entries.end(),
                                    [&](const BufferEntry& other) { return other.name == name; });
    if (entry == entries.end()) {
        refuse_name(name, entries);
    }
    BufferView view{.entry = *entry, .element_bits = storage_bits(entry->dtype)};
    if (report.foreign) {
        view_traced(view, report, block);
    } else if (entry->scope == Scope::global) {
        view_dense(view, traces_of_tensor(view, report, block));
    } else if (entry->role == BufferRole::declared) {
        view_on_chip(view, report);
    } else if (const auto& tiling = report.path[entry->step].tiling) {
        view_operand(view, *tiling);
    }
    return view;
}

BufferView only_element(const BufferView& view, const Shape& coordinates) {
    const std::optional<int64_t> element = element_of(view, coordinates);
    if (!element) {
        refuse(Code::usage, {},
               say("`{0}` is not among the elements on view, which are `{1}`.",
                   box_text(view.entry.name, {coordinates, Shape(coordinates.size(), 1)}),
                   box_text(view.entry.name, view.window)));
    }
    const auto keep = [&](auto& list) {
        if (!list.empty()) {
            list = {list[*element]};
        }
    };
    BufferView one = view;
    one.window = {coordinates, Shape(coordinates.size(), 1)};
    keep(one.owners);
    keep(one.bit_offsets);
    keep(one.sources);
    for (AccessView& access : one.accesses) {
        keep(access.threads);
        keep(access.fields);
        std::erase_if(access.contested_bytes, [&](int64_t byte) { return byte != one.bit_offsets[0] / 8; });
    }
    return one;
}

Shape coordinates_of(const BufferView& view, int64_t element) {
    Shape coordinates = unflatten(element, view.window.extents);
    for (size_t axis = 0; axis < coordinates.size(); ++axis) {
        coordinates[axis] += view.window.first[axis];
    }
    return coordinates;
}

std::optional<int64_t> element_of(const BufferView& view, const Shape& coordinates) {
    if (coordinates.size() != view.window.extents.size()) {
        return std::nullopt;
    }
    int64_t element = 0;
    for (size_t axis = 0; axis < coordinates.size(); ++axis) {
        const int64_t offset = coordinates[axis] - view.window.first[axis];
        if (offset < 0 || offset >= view.window.extents[axis]) {
            return std::nullopt;
        }
        element = element * view.window.extents[axis] + offset;
    }
    return element;
}

std::vector<int64_t> elements_in(const BufferView& view, const Box& box) {
    const Box& window = view.window;
    if (box.first.size() != window.first.size()) {
        return {};
    }
    std::vector<int64_t> elements = {0};
    for (size_t axis = 0; axis < box.first.size(); ++axis) {
        const int64_t first = box.first[axis] - window.first[axis];
        const int64_t end = std::min(first + box.extents[axis], window.extents[axis]);
        std::vector<int64_t> longer;
        for (const int64_t prefix : elements) {
            for (int64_t offset = std::max<int64_t>(first, 0); offset < end; ++offset) {
                longer.push_back(prefix * window.extents[axis] + offset);
            }
        }
        elements = std::move(longer);
    }
    return elements;
}

std::vector<int> threads_of(const BufferView& view, int64_t element, size_t access) {
    if (!view.in_registers()) {
        return access < view.accesses.size() ? view.accesses[access].threads[element] : std::vector<int>{};
    }
    std::vector<int> threads;
    for (const Owner& owner : view.owners[element]) {
        threads.push_back(owner.thread);
    }
    return threads;
}

RegisterBits register_of(const BufferView& view, int slot) {
    const int bit = slot * view.element_bits;
    return {.index = bit / register_bits, .first_bit = bit % register_bits};
}

}  // namespace warpglass
