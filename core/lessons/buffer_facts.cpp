// The facts about one buffer, whose name is the first argument. An element's coordinates follow it.
#include "core/inspect/buffer_facts.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <set>

#include "core/lessons/facts.h"
#include "core/lessons/observation.h"

namespace warpglass::lessons {
namespace {

using Arguments = const std::vector<Value>&;

const BufferView& any(Observation& seen, Arguments given) {
    return seen.buffer(text_in(given[0]));
}

const BufferView& in_registers(Observation& seen, Arguments given) {
    const BufferView& view = any(seen, given);
    if (!view.in_registers()) {
        refuse_line(0, say("`{0}` is not in registers.", view.entry.name));
    }
    return view;
}

const BufferView& in_memory(Observation& seen, Arguments given) {
    const BufferView& view = any(seen, given);
    if (view.in_registers()) {
        refuse_line(0, say("`{0}` is in registers, not in memory.", view.entry.name));
    }
    return view;
}

int64_t element(const BufferView& view, Arguments given) {
    Shape coordinates;
    std::transform(given.begin() + 1, given.end(), std::back_inserter(coordinates), number_in);
    const std::optional<int64_t> found =
        coordinates.size() == view.window.extents.size() ? element_of(view, coordinates) : std::nullopt;
    if (!found) {
        refuse_line(0, say("There is no `{0}`: the shape is {1}.",
                           box_text(view.entry.name, {coordinates, Shape(coordinates.size(), 1)}),
                           shape_text(view.entry.shape)));
    }
    return *found;
}

Owner owner(Observation& seen, Arguments given) {
    const BufferView& view = in_registers(seen, given);
    return view.owners[element(view, given)].front();
}

RegisterBits place(Observation& seen, Arguments given) {
    return register_of(in_registers(seen, given), owner(seen, given).slot);
}

Value registers(Observation& seen, Arguments given) {
    const BufferView& view = in_registers(seen, given);
    return ceil_div(int64_t{view.slot_count} * view.element_bits, 32);
}

Value row_owners(Observation& seen, Arguments given) {
    const BufferView& view = in_registers(seen, given);
    std::set<int> threads;
    for (int64_t each = 0; each < view.size(); ++each) {
        if (coordinates_of(view, each).front() == number_in(given[1])) {
            threads.insert(view.owners[each].front().thread);
        }
    }
    return std::ssize(threads);
}

int64_t bit_offset(Observation& seen, Arguments given) {
    const BufferView& view = in_memory(seen, given);
    return view.bit_offsets[element(view, given)];
}

Value bank(Observation& seen, Arguments given) {
    return bank_of(any(seen, given).base_byte + bit_offset(seen, given) / 8);
}

const AccessView& access(Observation& seen, Arguments given, AccessKind kind) {
    const BufferView& view = in_memory(seen, given);
    for (const AccessView& each : view.accesses) {
        if (each.trace.kind == kind && !each.trace.requests.empty()) {
            return each;
        }
    }
    refuse_line(0, kind == AccessKind::read ? say("No thread reads `{0}`.", view.entry.name)
                                            : say("No thread writes `{0}`.", view.entry.name));
}

template <AccessKind Kind>
Value toucher(Observation& seen, Arguments given) {
    const std::vector<int>& threads = access(seen, given, Kind).threads[element(any(seen, given), given)];
    return threads.empty() ? -1 : threads.front();
}

Value writers(Observation& seen, Arguments given) {
    std::set<int> threads;
    for (const std::vector<int>& each : access(seen, given, AccessKind::write).threads) {
        threads.insert(each.begin(), each.end());
    }
    return std::ssize(threads);
}

int worst_ways(const BufferView& view, std::optional<AccessKind> kind) {
    int worst = 0;
    for (const AccessView& each : view.accesses) {
        if (!each.trace.requests.empty() && each.trace.kind == kind.value_or(each.trace.kind)) {
            worst = std::max(worst, each.bank_ways);
        }
    }
    return worst;
}

Value ways(Observation& seen, Arguments given) {
    const BufferView& view = in_memory(seen, given);
    const int worst = worst_ways(view, {});
    if (worst == 0) {
        refuse_line(0, say("No thread reads or writes `{0}`.", view.entry.name));
    }
    return worst;
}

template <AccessKind Kind>
Value ways_of(Observation& seen, Arguments given) {
    access(seen, given, Kind);  // refuses a buffer that has none
    return worst_ways(in_memory(seen, given), Kind);
}

// Of the element whose coordinates follow the first `skipped` arguments after the buffer.
std::vector<warpglass::Field> fields_of(Observation& seen, Arguments given, AccessKind kind, int skipped) {
    const BufferView& view = in_memory(seen, given);
    const int64_t index = element(view, {given.begin() + skipped, given.end()});
    for (const AccessView& each : view.accesses) {
        if (each.trace.kind == kind && !each.fields.empty()) {
            return each.fields[index];
        }
    }
    return {};
}

// In the order of their first use.
std::vector<int> field_starts(Observation& seen, Arguments given, int skipped) {
    std::vector<int> starts;
    for (const warpglass::Field& field : fields_of(seen, given, AccessKind::read, skipped)) {
        if (std::ranges::count(starts, field.lowest_bit) == 0) {
            starts.push_back(field.lowest_bit);
        }
    }
    return starts;
}

Value field_start(Observation& seen, Arguments given) {
    const std::vector<int> starts = field_starts(seen, given, 1);
    const int64_t number = number_in(given[1]);
    return number >= 0 && number < std::ssize(starts) ? starts[number] : -1;
}

template <AccessKind Kind>
Value field_toucher(Observation& seen, Arguments given) {
    const auto bit = static_cast<int>(std::clamp<int64_t>(number_in(given[1]), -1, 64));
    for (const warpglass::Field& field : fields_of(seen, given, Kind, 1)) {
        if (field.holds(bit)) {
            return field.thread;
        }
    }
    return -1;
}

const Request& first_read(Observation& seen, Arguments given) {
    return access(seen, given, AccessKind::read).trace.requests.front();
}

Value matrices(Observation& seen, Arguments given) {
    const Instruction* instruction = first_read(seen, given).matrix;
    return instruction != nullptr ? instruction->matrices : 0;
}

Value supplier(Observation& seen, Arguments given) {
    const int64_t bit = bit_offset(seen, given);
    for (const Request& request : access(seen, given, AccessKind::read).trace.requests) {
        for (const LaneAddress& lane : request.lanes) {
            if (bit >= lane.bit_offset && bit < lane.bit_offset + request.bits) {
                return lane.thread;
            }
        }
    }
    return -1;
}

constexpr auto buffer_fact_table = std::to_array<Fact>({
    {"exists(buffer)",
     [](Observation& seen, Arguments given) -> Value {
         return !full_buffer_name(seen.report(), text_in(given[0])).empty();
     }},
    {"elements(buffer)", [](Observation& seen, Arguments given) -> Value { return any(seen, given).size(); }},
    {"columns(buffer)",
     [](Observation& seen, Arguments given) -> Value {
         const Shape& shape = any(seen, given).entry.shape;
         return shape.empty() ? 1 : shape.back();
     }},
    {"bits(buffer)",
     [](Observation& seen, Arguments given) -> Value { return any(seen, given).element_bits; }},
    {"group(buffer)",
     [](Observation& seen, Arguments given) -> Value { return any(seen, given).group_size; }},
    {"slots(buffer)",
     [](Observation& seen, Arguments given) -> Value { return in_registers(seen, given).slot_count; }},
    {"registers(buffer)", registers},
    {"row_owners(buffer, row)", row_owners},
    {"owner(buffer, i, ...)",
     [](Observation& seen, Arguments given) -> Value { return owner(seen, given).thread; }},
    {"register(buffer, i, ...)",
     [](Observation& seen, Arguments given) -> Value { return place(seen, given).index; }},
    {"first_bit(buffer, i, ...)",
     [](Observation& seen, Arguments given) -> Value { return place(seen, given).first_bit; }},
    {"bytes(buffer)",
     [](Observation& seen, Arguments given) -> Value {
         const BufferView& view = in_memory(seen, given);
         return ceil_div(view.size() * view.element_bits, 8) * view.stages;
     }},
    {"stages(buffer)",
     [](Observation& seen, Arguments given) -> Value { return in_memory(seen, given).stages; }},
    {"swizzle(buffer)",
     [](Observation& seen, Arguments given) -> Value { return in_memory(seen, given).swizzle_bytes; }},
    {"byte(buffer, i, ...)",
     [](Observation& seen, Arguments given) -> Value { return bit_offset(seen, given) / 8; }},
    {"bank(buffer, i, ...)", bank},
    {"writer(buffer, i, ...)", toucher<AccessKind::write>},
    {"reader(buffer, i, ...)", toucher<AccessKind::read>},
    {"supplier(buffer, i, ...)", supplier},
    {"fields(buffer, i, ...)",
     [](Observation& seen, Arguments given) -> Value { return std::ssize(field_starts(seen, given, 0)); }},
    {"field_start(buffer, n, i, ...)", field_start},
    {"field_reader(buffer, bit, i, ...)", field_toucher<AccessKind::read>},
    {"field_writer(buffer, bit, i, ...)", field_toucher<AccessKind::write>},
    {"writers(buffer)", writers},
    {"contested(buffer)",
     [](Observation& seen, Arguments given) -> Value {
         return std::ssize(access(seen, given, AccessKind::write).contested_bytes);
     }},
    {"ways(buffer)", ways},
    {"read_ways(buffer)", ways_of<AccessKind::read>},
    {"write_ways(buffer)", ways_of<AccessKind::write>},
    {"matrices(buffer)", matrices},
    {"addresses(buffer)",
     [](Observation& seen, Arguments given) -> Value { return std::ssize(first_read(seen, given).lanes); }},
});

}  // namespace

std::span<const Fact> buffer_facts() {
    return buffer_fact_table;
}

}  // namespace warpglass::lessons
