#include "core/debug/execution.h"

#include <algorithm>
#include <numeric>

#include "core/sim/flat/execution.h"
#include "core/sim/flat/layout.h"
#include "core/sim/machine/interpreter.h"
#include "core/xray/watched_run.h"

namespace warpglass::debug {
namespace {

// What the simulator's history of shared memory takes, about, for each byte.
constexpr size_t shadow_bytes_per_byte = 8;

std::vector<int64_t> blocks_to_run(const Setting& setting, const Course& course) {
    if (course.block < 0 || course.block >= setting.block_count()) {
        refuse(Code::usage, {},
               say("There is no block {0}: the grid has {1}.", course.block, setting.block_count()));
    }
    std::vector<int64_t> blocks(setting.blocks_may_depend() ? course.block : 0);
    std::iota(blocks.begin(), blocks.end(), 0);
    for (const int64_t other : course.blocks_before) {
        if (other != course.block && other < setting.block_count() &&
            std::ranges::count(blocks, other) == 0) {
            blocks.push_back(other);
        }
    }
    blocks.push_back(course.block);
    return blocks;
}

}  // namespace

size_t State::size_bytes() const {
    const machine::Program& program = block.program;
    const size_t warp_bytes = (program.slot_count * sizeof(machine::Value)) +
                              (program.register_words * sizeof(machine::PerLane<uint32_t>));
    return (block.warps.size() * warp_bytes) + (block.shared.size() * shadow_bytes_per_byte) +
           marks.size_bytes() + (pages.size() * sizeof(Page)) + sizeof(State);
}

Execution::Execution(SettingPtr setting, Course course, const Progress& progress)
    : setting_(std::move(setting)),
      course_(std::move(course)),
      options_{.blocks = blocks_to_run(*setting_, course_)},
      tensors_(setting_->tensors),
      // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): those that are written are replaced below
      launch_(*setting_->program, options_, const_cast<std::vector<Tensor>&>(setting_->tensors)),
      watch_([this](machine::Warp& warp, const machine::Operation& operation) { before(warp, operation); }) {
    for (int tensor = 0; tensor < std::ssize(launch_.tensors); ++tensor) {
        // A flat program may write any.
        launch_.tensors[tensor].is_written |=
            program().flat != nullptr && std::cmp_not_equal(tensor, program().flat->constant_tensor);
        if (launch_.tensors[tensor].is_written) {
            launch_.tensors[tensor].tensor = tensors_.open(tensor);
        }
    }
    int64_t position = 0;
    while (launch_.blocks.number(position) != course_.block) {
        ++position;
    }
    const int cluster = program().kernel->cluster_size;
    chosen_block_ = {.rank = static_cast<int>(position % cluster), .warps = program().block_warps()};
    machine::Block block(launch_);
    run_others(block, position / cluster, progress);
    block.reset(position / cluster);
    state_.emplace(
        State{.block = block, .scheduler = Scheduler(*setting_, course_, block), .marks = Marks(block)});
    launch_.observer = this;
}

void Execution::run_others(machine::Block& block, int64_t own, const Progress& progress) {
    const int64_t residents = launch_.assignment.residents();
    for (int64_t resident = 0; resident < residents; ++resident) {
        if (resident == own) {
            continue;
        }
        if (progress.advanced && resident % ceil_div(residents, 100) == 0) {
            progress.advanced(say("Running the blocks that come first"),
                              static_cast<double>(resident) / static_cast<double>(residents));
        }
        block.reset(resident);
        if (!machine::run_block(block, [&] { progress.stop_if_cancelled(); }).empty()) {
            refuse(Code::usage, {},
                   say("Block {0} must run first, and it stops at a fault. Step through that one.",
                       setting_->block_name(launch_.blocks.number(block.position))));
        }
    }
    if (residents > 1) {
        tensors_.begin_here();
    }
}

// A warp that only goes round to the same test has not moved, so that takes no tick. Returns whether one has.
bool Execution::time_out_waits() {
    constexpr int longest_round = 4096;
    machine::Block& block = state_->block;
    const auto is_ready = [](const machine::Warp& warp) { return warp.state == machine::WarpState::ready; };
    while (std::ranges::none_of(block.warps, is_ready)) {
        if (!flat::time_out_waits(block)) {
            return false;
        }
        for (machine::Warp& warp : block.warps) {
            const int test = warp.next - 1;
            for (int count = 0;
                 count < longest_round && is_ready(warp) && warp.next < std::ssize(setting_->landmarks) &&
                 (warp.next == test || !setting_->landmarks[warp.next].is_instruction);
                 ++count) {
                machine::step(block, warp);
            }
        }
    }
    return true;
}

bool Execution::advance(const Listener& listener) {
    State& state = *state_;
    if (state.finished) {
        return false;
    }
    listener_ = &listener;
    try {
        if (!state.scheduler.advance(state.block, watch_) &&
            !(time_out_waits() && state.scheduler.advance(state.block, watch_))) {
            state.finished = true;
            state.scheduler.add_last_tick();
            state.stop = machine::finish_block(state.block);
        }
    } catch (const UserError& error) {
        state.finished = true;
        state.stop = {error.diagnostic()};
    }
    return true;
}

Bits Execution::value_at(int number, DType dtype, int thread, int64_t bit) const {
    const machine::Array& array = program().arrays[number];
    const machine::Block& block = state_->block;
    if (array.buffer->scope == Scope::local) {
        return from_storage(
            block.warps[thread / warp_size].registers.read(thread % warp_size, bit, array.element_bits),
            dtype);
    }
    const uint8_t* bytes = array.tensor >= 0 ? tensor_now(array.tensor).bytes.data() : block.shared.data();
    return load_element(bytes + (bit / 8), dtype, bit % 8 / array.element_bits);
}

StatePtr Execution::save() {
    auto saved = std::make_shared<State>(*state_);
    saved->pages = tensors_.save();
    return saved;
}

void Execution::restore(const State& state) {
    state_.emplace(state);
    tensors_.restore(std::exchange(state_->pages, {}));
}

void Execution::before(machine::Warp& warp, const machine::Operation& operation) {
    if (std::holds_alternative<machine::op::Compute>(operation.action)) {
        return;
    }
    if (const auto* declare = std::get_if<machine::op::Declare>(&operation.action)) {
        state_->marks.declare(warp.number, declare->array);
    }
    touches_.clear();
    add_register_touches(state_->block, warp, operation, touches_);
    for (const Touch& touch : touches_) {
        note(touch);
    }
}

void Execution::accessed(const machine::Accessor& accessor, int64_t byte, int count) {
    using Kind = Touch::Kind;
    const bool is_on_chip = program().arrays[accessor.array].tensor < 0;
    const int number = is_on_chip ? array_at(accessor.stamp.site, byte) : accessor.array;
    const machine::Array& array = program().arrays[number];
    const Kind store = accessor.kind == machine::AccessKind::delayed_store ? Kind::issue : Kind::write;
    Touch touch{machine::is_load(accessor.kind) ? Kind::read : store,
                accessor.stamp.site,
                number,
                accessor.thread,
                byte * 8,
                int64_t{count} * 8,
                &accessor};
    if (array.buffer->scope == Scope::tensor_memory && touch.kind == Kind::issue) {
        // A multiply is computed as it is issued, and a release leaves the last values to be looked at.
        const machine::Operation& operation =
            state_->block.current(state_->block.warps[accessor.thread / warp_size]);
        touch.kind =
            std::holds_alternative<machine::op::Multiply>(operation.action) ? Kind::write : Kind::read;
    } else if (program().flat != nullptr && program().sites[touch.site].engine == machine::Engine::mbarrier) {
        const std::vector<int64_t>& bytes = state_->block.flat.mbarrier_bytes;
        barrier_ = static_cast<int>(std::ranges::find(bytes, byte) - bytes.begin());
    } else if (array.buffer->scope == Scope::barrier) {
        barrier_ =
            array.first_mbarrier + static_cast<int>((byte - array.base_byte) / machine::mbarrier_bytes);
    } else if (array.element_bits < 8 && touch.writes() && !state_->finished) {
        // The simulator tells of the whole byte, but the store is of one element.
        const machine::Warp& warp = state_->block.warps[accessor.thread / warp_size];
        if (const auto* one = std::get_if<machine::op::Store>(&state_->block.current(warp).action)) {
            const int64_t index =
                state_->block.value(warp, one->target.index).integer(accessor.thread % warp_size);
            touch.bit = (array.base_byte * 8) + (index * array.element_bits);
            touch.bits = array.element_bits;
        }
    }
    if (array.tensor >= 0 && touch.writes()) {
        tensors_.note_write(array.tensor, byte, count, static_cast<Stamp>(now().tick));
    }
    note(touch);
}

int Execution::array_at(uint16_t site, int64_t byte) const {
    return program().flat != nullptr ? xray::shared_array_at(program(), byte) : program().sites[site].array;
}

void Execution::landed(uint16_t site, int thread, int64_t byte, int count) {
    note({Touch::Kind::land, site, array_at(site, byte), thread, byte * 8, int64_t{count} * 8});
}

void Execution::note(const Touch& touch) {
    if (*listener_) {
        (*listener_)(touch);
    }
    state_->marks.note(touch, static_cast<Stamp>(now().tick));
}

}  // namespace warpglass::debug
