#include "core/debug/snapshot.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include <cmath>
#include "core/debug/element_map.h"
#include "core/debug/wording.h"
#include "core/ir/tile_walk.h"
#include "core/sim/machine/multiply_tables.h"

namespace warpglass::debug {
namespace {

using ViewPtr = std::shared_ptr<const BufferView>;
using ValueAt = std::function<LiveValue(int64_t, int)>;

bool is_live(const auto& named, const machine::Warp& warp) {
    return warp.next >= named.first && warp.next < named.end;
}

LiveValue register_value(const Snapshot& snapshot, const machine::Array& array, int thread, int64_t slot,
                         DType dtype, int shift = 0) {
    const State& state = *snapshot.state;
    const int64_t bit = (array.base_byte * 8) + (slot * array.element_bits);
    const Stamp stamp = state.marks.register_stamp(thread, bit / 8);
    const uint64_t word =
        state.block.warps[thread / warp_size].registers.read(thread % warp_size, bit, array.element_bits);
    return {.bits = from_storage(word >> shift, dtype),
            .presence = stamp == 0 ? Presence::unwritten : Presence::written,
            .changed = stamp > snapshot.since};
}

// The array as one warp has it declared. A view has its owner's registers.
std::optional<machine::Array> declared_as(const Snapshot& snapshot, int warp, const BufferRef& lowered) {
    const std::vector<machine::Array>& arrays = snapshot.execution->program().arrays;
    for (const int number : snapshot.state->marks.declared(warp)) {
        if (arrays[number].buffer == storage_of(lowered)) {
            machine::Array array = arrays[number];
            array.element_bits = storage_bits(lowered->dtype);
            array.elements = array.bits / array.element_bits;
            return array;
        }
    }
    return std::nullopt;
}

// `slot_in` maps one of the view's slots to the array's, for a warp.
ValueAt in_registers(const Snapshot& snapshot, const ViewPtr& view, const BufferRef& lowered, int shift,
                     std::function<std::optional<int64_t>(int warp, int slot)> slot_in) {
    std::vector<std::optional<machine::Array>> arrays;
    for (int warp = 0; warp < snapshot.warp_count(); ++warp) {
        arrays.push_back(declared_as(snapshot, warp, lowered));
    }
    const Presence undeclared =
        view->entry.role == BufferRole::declared ? Presence::unwritten : Presence::absent;
    return [=](int64_t element, int wanted) -> LiveValue {
        const std::vector<Owner>& owners = view->owners[element];
        const auto found = std::ranges::find(owners, wanted, &Owner::thread);
        const Owner& owner = found == owners.end() ? owners.front() : *found;
        const int thread = snapshot.execution->chosen_block().first_thread() + owner.thread;
        const std::optional<machine::Array>& array = arrays.at(thread / warp_size);
        const std::optional<int64_t> slot = slot_in(thread / warp_size, owner.slot);
        if (!array || !slot || *slot >= array->elements) {
            return {.presence = undeclared};
        }
        return register_value(snapshot, *array, thread, *slot, view->entry.dtype, shift);
    };
}

// The first multiply of the chosen block on an operand's line, or -1.
int multiply_of(const Snapshot& snapshot, const BufferEntry& operand) {
    const machine::Program& program = snapshot.execution->program();
    for (int at = program.entries.at(snapshot.execution->chosen_block().rank);
         at < std::ssize(program.operations); ++at) {
        const machine::Operation& operation = program.operations[at];
        if (operation.span.line == operand.span.line &&
            std::holds_alternative<machine::op::Multiply>(operation.action)) {
            return at;
        }
    }
    return -1;
}

const machine::Place& place_in(const machine::Operation& operation, BufferRole role) {
    const auto& multiply = std::get<machine::op::Multiply>(operation.action);
    const machine::op::MultiplyOperand& operand = role == BufferRole::operand_b ? multiply.b : multiply.a;
    return role == BufferRole::metadata ? multiply.metadata : operand.place;
}

// Null where that is not known.
BufferRef lowered_form(const Snapshot& snapshot, const BufferEntry& entry) {
    const machine::Program& program = snapshot.execution->program();
    if (entry.role != BufferRole::declared) {
        const int at = multiply_of(snapshot, entry);
        return at < 0 ? nullptr : program.arrays[place_in(program.operations[at], entry.role).array].buffer;
    }
    const Placement* placement = snapshot.setting().placement_of(entry.buffer);
    return placement != nullptr ? placement->lowered : entry.buffer;
}

// The view shows all of K, but mma.sync may hold only one step of it at a time.
ValueAt of_operand(const Snapshot& snapshot, const ViewPtr& view) {
    const machine::Program& program = snapshot.execution->program();
    const int position = multiply_of(snapshot, view->entry);
    const std::optional<GemmTiling>& tiling = snapshot.setting().report->path.at(view->entry.step).tiling;
    if (position < 0 || !tiling) {
        return {};
    }
    const auto& multiply = std::get<machine::op::Multiply>(program.operations[position].action);
    const BufferRole role = view->entry.role;
    const bool is_b = role == BufferRole::operand_b;
    const machine::Place& place = place_in(program.operations[position], role);
    const machine::Array& array = program.arrays[place.array];
    const int64_t steps = view->slot_count / array.elements;
    const int64_t run = array.elements / (is_b ? tiling->repeats_n : tiling->repeats_m);
    if (array.buffer->scope != Scope::local || run == 0 || steps * array.elements != view->slot_count) {
        return {};
    }
    const auto counter = std::ranges::find_if(program.variables, [&](const auto& named) {
        return named.variable->name == "k_step" && position >= named.first && position < named.end;
    });
    std::vector<int64_t> held;  // for each warp, the step; the last once the loop has ended
    for (const machine::Warp& warp : snapshot.state->block.warps) {
        const bool counts = steps > 1 && counter != program.variables.end() && is_live(*counter, warp);
        held.push_back(counts ? snapshot.state->block.value(warp, counter->slot).integer(0) : steps - 1);
    }
    const int shift =
        role == BufferRole::metadata ? 0 : (is_b ? multiply.tables->b : multiply.tables->a).bit_shift;
    return in_registers(snapshot, view, array.buffer, shift, [=](int warp, int slot) {
        return slot / run % steps == held[warp] ? std::optional((slot / (run * steps) * run) + (slot % run))
                                                : std::nullopt;
    });
}

// Null where no operation names it.
const machine::Array* array_of(const Snapshot& snapshot, const Placement& placement) {
    const std::vector<machine::Array>& arrays = snapshot.execution->program().arrays;
    const auto found = std::ranges::find_if(arrays, [&](const machine::Array& one) {
        return holds(one, placement) && one.rank == snapshot.execution->chosen_block().rank;
    });
    return found == arrays.end() ? nullptr : &*found;
}

LiveValue shared_value(const Snapshot& snapshot, const machine::Array& array, int64_t bit, DType dtype) {
    const Marks::SharedByte mark = snapshot.state->marks.shared_byte(array, bit / 8);
    const Presence landed = mark.in_flight ? Presence::in_flight : Presence::written;
    return {
        .bits = load_element(&snapshot.state->block.shared[bit / 8], dtype, bit % 8 / storage_bits(dtype)),
        .presence = mark.stamp == 0 ? Presence::unwritten : landed,
        .changed = mark.stamp > snapshot.since,
        .line = mark.stamp == 0 ? 0 : snapshot.execution->program().sites[mark.site].span.line};
}

void in_shared(const Snapshot& snapshot, const ViewPtr& view, const Placement& placement,
               std::optional<int> stage, LiveBuffer& live) {
    const std::vector<machine::Array>& arrays = snapshot.execution->program().arrays;
    const machine::Array* array = array_of(snapshot, placement);
    if (array == nullptr || !placement.memory) {
        return;
    }
    const int64_t first = array->base_byte;
    const int64_t stage_bytes = array->bits / 8 / placement.stages;
    live.stages = placement.stages;
    live.stage =
        std::clamp(stage.value_or(snapshot.state->marks.last_stage(static_cast<int>(array - arrays.data()))),
                   0, live.stages - 1);
    live.at = [snapshot, array, offsets = bit_offsets(*placement.memory),
               start = first + (live.stage * stage_bytes), dtype = view->entry.dtype](int64_t element, int) {
        return shared_value(snapshot, *array, (start * 8) + offsets[element], dtype);
    };
}

ValueAt in_tensor_memory(const Snapshot& snapshot, const ViewPtr& view, const Placement& placement) {
    const machine::Array* array = array_of(snapshot, placement);
    if (array == nullptr) {
        return {};
    }
    return [snapshot, view, array](int64_t element, int) {
        const Owner& owner = view->owners[element].front();
        const int64_t lane =
            array->base_byte + (owner.thread * array->shape.back() * array->element_bits / 8);
        const Stamp stamp =
            snapshot.state->marks.shared_byte(*array, lane + (owner.slot * view->element_bits / 8)).stamp;
        return LiveValue{load_element(&snapshot.state->block.shared[lane], view->entry.dtype, owner.slot),
                         stamp == 0 ? Presence::unwritten : Presence::written, stamp > snapshot.since};
    };
}

ValueAt in_tensor(const Snapshot& snapshot, const ViewPtr& view) {
    const std::vector<BufferRef>& tensors = snapshot.setting().report->program->tensors;
    const auto number = static_cast<int>(std::ranges::find(tensors, view->entry.buffer) - tensors.begin());
    if (number == std::ssize(tensors) || !view->entry.buffer->strides.empty() ||
        snapshot.setting().tensors[number].shape != view->entry.shape) {
        return {};
    }
    return [snapshot, view, number](int64_t element, int) {
        const Tensor& tensor = snapshot.execution->tensor_at_start(number);
        const int64_t bit = view->bit_offsets[element];
        const auto page = snapshot.state->pages.find({number, bit / 8 / Page::size});
        if (page == snapshot.state->pages.end()) {
            return LiveValue{element_of(tensor, bit / view->element_bits), Presence::written};
        }
        const int64_t within = bit % (Page::size * 8);
        return LiveValue{load_element(page->second->bytes.data(), tensor.dtype, within / view->element_bits),
                         Presence::written,
                         page->second->stamps[within / 8 / Page::stamped_bytes] > snapshot.since};
    };
}

LiveValue value_in(const PtxRegister& named, const machine::Block& block, const machine::Warp& warp,
                   int lane) {
    // Its slot is not given away before the next statement has run.
    const bool is_held = warp.next >= named.held.first && warp.next <= named.held.end;
    return {block.value(warp, named.held.slot).lanes[lane], is_held ? Presence::written : Presence::absent};
}

NamedValues values_in(const Snapshot& snapshot, const PtxRegister& named, int lane) {
    LiveValue value =
        value_in(named, snapshot.state->block, snapshot.state->block.warps[snapshot.warp], lane);
    value.bits = from_storage(value.bits, named.dtype);
    return {.name = named.name, .dtype = named.dtype, .is_authors = true, .values = {value}};
}

ValueAt in_ptx_registers(const Snapshot& snapshot, const ViewPtr& view) {
    const std::vector<PtxRegister>& all = snapshot.setting().registers;
    std::vector<const PtxRegister*> named;
    for (const std::string& name : view->register_names) {
        const auto found = std::ranges::find_if(all, [&](const PtxRegister& one) {
            return one.name == name && one.lines.contains(view->entry.span.line);
        });
        named.push_back(found != all.end() ? &*found : nullptr);
    }
    return [snapshot, view, named](int64_t element, int wanted) {
        const std::vector<Owner>& owners = view->owners[element];
        const auto found = std::ranges::find(owners, wanted, &Owner::thread);
        const Owner& owner = found == owners.end() ? owners.front() : *found;
        const RegisterBits place = register_of(*view, owner.slot);
        const machine::Block& block = snapshot.state->block;
        LiveValue value =
            named.at(place.index) != nullptr
                ? value_in(*named[place.index], block, block.warps[snapshot.warp_of(owner.thread)],
                           owner.thread % warp_size)
                : LiveValue();
        value.bits = from_storage(value.bits >> place.first_bit, view->entry.dtype);
        return value;
    };
}

ValueAt in_ptx_shared(const Snapshot& snapshot, const ViewPtr& view) {
    const machine::Program& program = snapshot.execution->program();
    const int rank = snapshot.execution->chosen_block().rank;
    return [snapshot, view, &whole = program.arrays[program.flat->whole_shared[rank]]](int64_t element, int) {
        return shared_value(snapshot, whole,
                            ((whole.base_byte + view->base_byte) * 8) + view->bit_offsets[element],
                            view->entry.dtype);
    };
}

std::set<std::string> authors_names(const tile::Kernel& kernel) {
    std::set<std::string> names{kernel.thread_index->name};
    for (const Var& index : kernel.block_indices) {
        names.insert(index->name);
    }
    tile::for_each_statement(kernel.body, [&](const tile::Statement& statement) {
        if (const Var variable = tile::variable_bound_by(statement)) {
            names.insert(variable->name);
        } else if (const auto* loop = std::get_if<tile::Parallel>(&statement.node)) {
            std::ranges::for_each(loop->variables, [&](const Var& counter) { names.insert(counter->name); });
        }
    });
    return names;
}

void add_variables(const Snapshot& snapshot, int lane, std::vector<NamedValues>& all) {
    const Setting& setting = snapshot.setting();
    const machine::Block& block = snapshot.state->block;
    const machine::Warp& warp = block.warps[snapshot.warp];
    const std::set<std::string> authors = authors_names(setting.source());
    const auto add = [&](const Var& variable, Bits bits, Presence presence) {
        std::erase_if(all, [&](const NamedValues& outer) { return outer.name == variable->name; });
        all.push_back({.name = variable->name,
                       .dtype = variable->dtype,
                       .is_authors = authors.contains(variable->name),
                       .values = {{bits, presence}}});
    };
    const WarpStatus status = snapshot.status(snapshot.warp);
    add(setting.source().thread_index, status.first_thread + lane, Presence::written);
    for (size_t axis = 0; axis < setting.grid().size() && status.is_of_block; ++axis) {
        if (setting.grid()[axis] > 1) {
            add(setting.source().block_indices[axis], setting.indices_of(snapshot.course().block)[axis],
                Presence::written);
        }
    }
    for (const PtxRegister& named : setting.registers) {
        if (named.lines.contains(status.line) || named.lines.contains(status.previous_line)) {
            if (NamedValues one = values_in(snapshot, named, lane);
                one.values.front().presence == Presence::written) {
                all.push_back(std::move(one));
            }
        }
    }
    // A lane that a branch has turned off holds nothing of what was bound inside the branch.
    const bool is_active = (warp.active & machine::lane_bit(lane)) != 0;
    for (const auto& named : block.program.variables) {
        if (is_live(named, warp) && named.slot >= machine::first_free_slot) {
            add(named.variable, block.value(warp, named.slot).lanes[lane],
                is_active ? Presence::written : Presence::absent);
        }
    }
}

NamedValues registers_of(const Snapshot& snapshot, const machine::Array& array, int thread) {
    NamedValues named{.name = array.buffer->name, .dtype = array.buffer->dtype, .is_array = true};
    for (int64_t slot = 0; slot < array.elements; ++slot) {
        named.values.push_back(register_value(snapshot, array, thread, slot, named.dtype));
    }
    for (const BufferRef& buffer : snapshot.setting().source().buffers) {
        const Placement* placement = snapshot.setting().placement_of(buffer);
        if (placement == nullptr || !holds(array, *placement)) {
            continue;
        }
        named.is_authors = true;
        named.shape = static_shape(*buffer);
        const int own = thread % (snapshot.execution->chosen_block().warps * warp_size);
        for (int slot = 0; slot < array.elements; ++slot) {
            named.positions.push_back(
                placement->registers ? element_at(*placement->registers, {own, slot}).value_or(-1) : slot);
        }
    }
    return named;
}

}  // namespace

const Setting& Snapshot::setting() const {
    return execution->setting();
}

const Course& Snapshot::course() const {
    return execution->course();
}

Moment Snapshot::moment() const {
    return state->scheduler.now();
}

int64_t Snapshot::rounds_begun() const {
    return moment().round + (state->scheduler.last().settled ? 0 : 1);
}

bool Snapshot::finished() const {
    return state->finished;
}

int Snapshot::warp_count() const {
    return static_cast<int>(state->block.warps.size());
}

int Snapshot::thread_count() const {
    return execution->program().kernel->threads;
}

int Snapshot::warp_of(int thread) const {
    const ChosenBlock& chosen = execution->chosen_block();
    return chosen.first_warp() + std::clamp(thread / warp_size, 0, chosen.warps - 1);
}

WarpStatus Snapshot::status(int number) const {
    using Kind = WarpStatus::Kind;
    const machine::Block& block = state->block;
    const machine::Warp& machine_warp = block.warps.at(number);
    const Walk& walk = state->scheduler.walk(number);
    WarpStatus status{.kind = walk.at_start ? Kind::about_to_begin : Kind::within,
                      .line = walk.line,
                      .previous_line = walk.at_start ? walk.previous_line : walk.line,
                      .active = machine_warp.active,
                      .first_thread = number % execution->chosen_block().warps * warp_size,
                      .is_of_block = execution->chosen_block().has_warp(number)};
    if (walk.instruction >= 0) {
        const machine::Operation& operation = block.program.operations[walk.instruction];
        status.instruction = describe_instruction(*execution, operation);
        if (!walk.at_start && setting().landmarks[walk.instruction].line == walk.line) {
            status.line = operation.span.line;
        }
    }
    if (machine_warp.state == machine::WarpState::ended) {
        status.kind = Kind::ended;
    } else if (is_waiting(machine_warp)) {
        status.kind = Kind::waiting;
        status.wait = describe_wait(*execution, block, machine_warp);
    }
    return status;
}

std::vector<NamedValues> Snapshot::variables_of(int lane) const {
    std::vector<NamedValues> all;
    add_variables(*this, lane, all);
    return all;
}

std::optional<NamedValues> Snapshot::ptx_register(std::string_view name, int lane) const {
    std::optional<NamedValues> found;
    for (const PtxRegister& named : setting().registers) {
        if (std::string_view(named.name).substr(named.name.starts_with('%') ? 1 : 0) == name &&
            (!found || found->values.front().presence == Presence::absent)) {
            found = values_in(*this, named, lane);
        }
    }
    return found;
}

std::vector<NamedValues> Snapshot::values_of(int lane) const {
    std::vector<NamedValues> all = variables_of(lane);
    for (const int array : state->marks.declared(warp)) {
        if (setting().foreign == nullptr) {
            all.push_back(registers_of(*this, execution->program().arrays[array], (warp * warp_size) + lane));
        }
    }
    std::ranges::stable_partition(all, &NamedValues::is_authors);
    return all;
}

std::string Snapshot::changed_buffer() const {
    const std::vector<Stamp>& writes = state->marks.writes_of(warp);
    std::string name;
    int64_t latest = since;
    for (const BufferEntry& entry : list_buffers(*setting().report)) {
        const BufferRef lowered = setting().foreign != nullptr ? entry.buffer : lowered_form(*this, entry);
        for (size_t array = 0; array < writes.size(); ++array) {
            if (writes[array] > latest && execution->program().arrays[array].buffer == lowered) {
                latest = writes[array];
                name = entry.name;
            }
        }
    }
    return name;
}

LiveBuffer Snapshot::buffer(const ViewPtr& view, std::optional<int> stage) const {
    LiveBuffer live{.dtype = view->entry.dtype};
    if (view->entry.scope == Scope::global) {
        live.at = in_tensor(*this, view);
    } else if (setting().foreign != nullptr) {
        live.at = view->in_registers() ? in_ptx_registers(*this, view) : in_ptx_shared(*this, view);
    } else if (view->entry.role != BufferRole::declared) {
        live.at = of_operand(*this, view);
    } else if (const Placement* placement = setting().placement_of(view->entry.buffer);
               placement == nullptr) {
        live.at = {};
    } else if (view->in_tensor_memory()) {
        live.at = in_tensor_memory(*this, view, *placement);
    } else if (placement->memory) {
        in_shared(*this, view, *placement, stage, live);
    } else if (placement->lowered->scope == Scope::local && view->in_registers()) {
        // The view is of the first variant, whose layout the one that runs need not share.
        auto own = std::make_shared<BufferView>(BufferView{.entry = view->entry});
        own->owners = setting().bound_launch().variant != 0 && placement->registers
                          ? owners_of(*placement->registers)
                          : std::vector<std::vector<Owner>>();
        live.at = in_registers(*this, own->owners.empty() ? view : own, placement->lowered, 0,
                               [](int, int slot) { return std::optional<int64_t>(slot); });
    }
    if (!live.at) {
        live.at = [](int64_t, int) { return LiveValue{}; };
    }
    return live;
}

std::string value_text(Bits bits, DType dtype, int digits) {
    if (is_float(dtype)) {
        const double value = to_double(bits, dtype);
        return std::isnan(value) ? "nan" : fmt::format("{:.{}g}", value, digits);
    }
    return dtype == DType::uint64 ? std::to_string(bits) : std::to_string(static_cast<int64_t>(bits));
}

}  // namespace warpglass::debug
