#include "core/debug/marks.h"

#include <algorithm>

#include "core/isa/tensor_memory.h"
#include "core/sim/machine/multiply_tables.h"
#include "core/support/overloaded.h"

namespace warpglass::debug {
namespace {

namespace op = machine::op;

constexpr int word_bits = machine::register_word_bytes * 8;

int64_t end_byte(const Touch& touch) {
    return ceil_div(touch.bit + touch.bits, 8);
}

const Buffer* memory_of(const machine::Array& array) {
    const bool is_view = array.allocation != nullptr && array.allocation->view_of;
    return storage_of(is_view ? array.allocation->view_of : array.buffer).get();
}

}  // namespace

void add_register_touches(const machine::Block& block, const machine::Warp& warp,
                          const machine::Operation& operation, std::vector<Touch>& touches) {
    using Kind = Touch::Kind;
    const auto add = [&](Kind kind, const machine::Place& place, int64_t bits) {
        const machine::Array& array = block.array(place);
        if (array.buffer->scope != Scope::local) {
            return;
        }
        machine::for_each_lane(warp.active, [&](int lane) {
            const int64_t index = block.value(warp, place.index).integer(lane);
            if (index >= 0 && index < array.elements && (index * array.element_bits) + bits <= array.bits) {
                touches.push_back({kind, place.site, place.array, warp.thread(lane),
                                   (array.base_byte * 8) + (index * array.element_bits), bits});
            }
        });
    };
    const auto add_multiply = [&](const op::Multiply& multiply) {
        const machine::MultiplyTables& tables = *multiply.tables;
        add(Kind::read, multiply.a.place, int64_t{tables.a.words} * word_bits);
        add(Kind::read, multiply.b.place, int64_t{tables.b.words} * word_bits);
        if (block.value(warp, multiply.accumulate).true_lanes() != 0) {
            add(Kind::read, multiply.c, int64_t{tables.c.words} * word_bits);
        }
        add(Kind::write, multiply.c, int64_t{tables.c.words} * word_bits);
    };
    std::visit(Overloaded{
                   [&](const op::Load& load) {
                       add(Kind::read, load.source, block.array(load.source).element_bits);
                   },
                   [&](const op::Store& store) {
                       add(Kind::write, store.target, block.array(store.target).element_bits);
                   },
                   [&](const op::Move& move) {
                       add(Kind::read, move.source, int64_t{move.bytes} * 8);
                       add(Kind::write, move.target, int64_t{move.bytes} * 8);
                   },
                   [&](const op::MatrixMove& move) {
                       const bool loads = machine::is_load(block.program.sites[move.row.site].kind);
                       const Instruction& row = *move.instruction;
                       const int64_t words = is_tcgen05(row) ? count_of(row.c.fragment.slots) : row.matrices;
                       add(loads ? Kind::write : Kind::read, move.registers, words * word_bits);
                   },
                   add_multiply,
                   [](const auto&) {},
               },
               operation.action);
}

int stage_at(const machine::Array& array, int64_t byte) {
    if (array.allocation == nullptr || array.allocation->stages < 2) {
        return -1;
    }
    return static_cast<int>((byte - array.base_byte) / (array.allocation->bytes / array.allocation->stages));
}

Marks::Marks(const machine::Block& block)
    : program_(&block.program),
      thread_bytes_(block.program.register_words * machine::register_word_bytes),
      registers_(block.warps.size() * warp_size * thread_bytes_),
      declared_(block.warps.size()),
      shared_(block.shared.size()),
      stages_(block.program.arrays.size()),
      writes_(block.warps.size(), std::vector<Stamp>(block.program.arrays.size())) {}

void Marks::declare(int warp, int array) {
    const machine::Array& fresh = program_->arrays[array];
    std::erase_if(declared_[warp], [&](int number) {
        const machine::Array& old = program_->arrays[number];
        return old.base_byte < fresh.base_byte + (fresh.bits / 8) &&
               fresh.base_byte < old.base_byte + (old.bits / 8);
    });
    declared_[warp].push_back(array);
    for (int64_t thread = int64_t{warp} * warp_size; thread < int64_t{warp + 1} * warp_size; ++thread) {
        std::fill_n(registers_.begin() + (thread * thread_bytes_) + fresh.base_byte, fresh.bits / 8, 0);
    }
}

void Marks::note(const Touch& touch, Stamp stamp) {
    const machine::Array& array = program_->arrays[touch.array];
    const Scope scope = array.buffer->scope;
    if (scope == Scope::shared) {
        stages_[touch.array] = stage_at(array, touch.bit / 8);
    }
    if (touch.kind == Touch::Kind::read) {
        return;
    }
    writes_[touch.thread / warp_size][touch.array] = stamp;
    if (scope == Scope::local) {
        const auto thread = registers_.begin() + (touch.thread * thread_bytes_);
        std::fill(thread + (touch.bit / 8), thread + end_byte(touch), stamp);
    } else if (scope == Scope::shared || scope == Scope::tensor_memory) {
        std::fill(shared_.begin() + (touch.bit / 8), shared_.begin() + end_byte(touch),
                  SharedByte{stamp, static_cast<uint16_t>(touch.site), touch.kind == Touch::Kind::issue});
    }
}

bool Marks::reads_unwritten(const Touch& touch) const {
    const machine::Array& array = program_->arrays[touch.array];
    const Scope scope = array.buffer->scope;
    const bool reads = touch.kind == Touch::Kind::read ||
                       (touch.accessor != nullptr && touch.accessor->kind == machine::AccessKind::atomic);
    if (!reads || (scope != Scope::local && scope != Scope::shared)) {
        return false;
    }
    for (int64_t byte = touch.bit / 8; byte < end_byte(touch); ++byte) {
        if ((scope == Scope::local ? register_stamp(touch.thread, byte) : shared_byte(array, byte).stamp) ==
            0) {
            return true;
        }
    }
    return false;
}

Marks::SharedByte Marks::shared_byte(const machine::Array& array, int64_t byte) const {
    const SharedByte& mark = shared_[byte];
    if (mark.stamp == 0 || program_->flat != nullptr) {
        return mark;
    }
    const machine::Array& writer = program_->arrays[program_->sites[mark.site].array];
    return &writer == &array || memory_of(writer) == memory_of(array) ? mark : SharedByte{};
}

size_t Marks::size_bytes() const {
    return (registers_.size() * sizeof(Stamp)) + (shared_.size() * sizeof(SharedByte));
}

}  // namespace warpglass::debug
