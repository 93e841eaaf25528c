#include "core/xray/origins.h"

#include <algorithm>

#include "core/sim/machine/tensor_box.h"
#include "core/support/overloaded.h"

namespace warpglass::xray {
namespace {

using machine::Block;
using machine::for_each_lane;
using machine::PerLane;
using machine::Slot;
using machine::Warp;

constexpr int64_t most_origin_work = 1'500'000;  // in nibbles of a whole warp
constexpr int half_nibbles = 4;

constexpr Bits nibble_of(Bits bits, int nibble) {
    return (bits >> (nibble * nibble_bits)) & 0xF;
}

}  // namespace

// A calculation on inputs whose known nibbles are replaced, since a product with zero depends on nothing.
struct Origins::Probe {
    // Its bytes, halves and words are small, positive and normal in every float format.
    static constexpr Bits pattern = 0x3B36'3935'3A37'3B34;
    static constexpr std::array<Bits, 2> flips{0xF, 0x5};

    struct Input {
        const Tags* tags = nullptr;
        PerLane<Bits> values{};
        unsigned known = 0;  // the nibbles, in any lane
    };

    Probe(const Origins& origins, const Block& block, const Warp& warp, const flat::Calculate& probed)
        : calculation(probed) {
        for (size_t index = 0; index < inputs.size(); ++index) {
            const Slot slot = calculation.inputs.at(index);
            const auto first =
                static_cast<size_t>(std::ranges::find(calculation.inputs, slot) - calculation.inputs.begin());
            Input& input = inputs.at(first);
            columns.at(index) = input.values.data();
            if (first < index) {
                continue;
            }
            input = {origins.tags_of(warp, slot), block.value(warp, slot).lanes};
            for_each_lane(input.tags != nullptr ? warp.active : 0, [&](int lane) {
                for (int nibble = 0; nibble < slot_nibbles; ++nibble) {
                    const Bits mask =
                        (*input.tags)[lane][nibble].is_known() ? Bits{0xF} << (nibble * nibble_bits) : 0;
                    input.values[lane] = (input.values[lane] & ~mask) |
                                         (std::rotl(pattern, static_cast<int>(index) * 8) & mask);
                    input.known |= mask != 0 ? 1U << nibble : 0;
                }
            });
        }
        calculation.function(columns, results.data(), warp_size);
    }

    // How the results change under each of the flips.
    std::array<PerLane<Bits>, 2> changes(Input& input, int nibble) const {
        std::array<PerLane<Bits>, 2> found{};
        for (size_t trial = 0; trial < flips.size(); ++trial) {
            const auto flip = [&] {
                std::ranges::for_each(input.values,
                                      [&](Bits& bits) { bits ^= flips.at(trial) << (nibble * nibble_bits); });
            };
            flip();
            calculation.function(columns, found.at(trial).data(), warp_size);
            flip();
            std::ranges::transform(found.at(trial), results, found.at(trial).begin(), std::bit_xor());
        }
        return found;
    }

    const flat::Calculate& calculation;
    std::array<Input, 4> inputs;
    flat::Columns columns{};
    PerLane<Bits> results{};
};

bool Origins::is_spent() const {
    return work_ > most_origin_work;
}

const Origins::Tags* Origins::tags_of(const Warp& warp, Slot slot) const {
    const auto found = slot < 0 ? registers_.end() : registers_.find(key_of(warp, slot));
    return found != registers_.end() ? &found->second : nullptr;
}

// Null makes the active lanes unknown.
void Origins::assign(const Warp& warp, Slot slot, const Tags* tags) {
    const auto is_known = [](const LaneTags& lane) { return std::ranges::any_of(lane, &Tag::is_known); };
    const bool knows = tags != nullptr && std::ranges::any_of(*tags, is_known);
    if (!knows && (warp.active == warp.living() || tags_of(warp, slot) == nullptr)) {
        registers_.erase(key_of(warp, slot));
        return;
    }
    Tags& held = registers_[key_of(warp, slot)];
    for_each_lane(warp.active, [&](int lane) { held[lane] = knows ? (*tags)[lane] : LaneTags(); });
    work_ += slot_nibbles / 2;
}

// Of two tensors the larger is kept: a weight, and not its scale.
Origin Origins::joined(const Origin& left, const Origin& right) const {
    if (left.tensor < 0 || right.tensor < 0) {
        return left.tensor < 0 ? right : left;
    }
    const machine::Array& tensor = program_.arrays[left.tensor];
    Origin both = program_.arrays[right.tensor].bits > tensor.bits ? right : left;
    const int element = std::max(tensor.element_bits / nibble_bits, 1);
    const bool is_one_element = left.tensor == right.tensor && left.first / element == right.first / element;
    const bool follows = left.tensor == right.tensor && left.first + left.count == right.first;
    if (is_one_element || (follows && !left.is_computed && !right.is_computed)) {
        both.first = std::min(left.first, right.first);
        both.count =
            static_cast<uint8_t>(std::max(left.first + left.count, right.first + right.count) - both.first);
    }
    both.is_computed = left.is_computed || right.is_computed || !follows;
    return both;
}

Origin Origins::origin_in_shared(int64_t nibble) const {
    const auto chunk = shared_.find(nibble / chunk_nibbles);
    Origin origin = chunk != shared_.end() ? chunk->second.at(nibble % chunk_nibbles) : Origin();
    origin.shared = static_cast<int32_t>(nibble);
    return origin;
}

void Origins::store_origin(int64_t nibble, const Origin& origin) {
    shared_[nibble / chunk_nibbles].at(nibble % chunk_nibbles) = origin;
}

Origins::Tag Origins::loaded(int operation, int array, int64_t place) const {
    const machine::Array& memory = program_.arrays[array];
    return {memory.tensor >= 0 ? Origin{.first = place, .tensor = static_cast<int16_t>(array)}
                               : origin_in_shared((memory.base_byte * 2) + place),
            place, array, operation};
}

void Origins::tell_of_fields(const Warp& warp, int lane, const LaneTags& tags, unsigned used) const {
    for (int nibble = 0; nibble < slot_nibbles; ++nibble) {
        const Tag& tag = tags[nibble];
        const int other = nibble + (tag.place % 2 == 0 ? 1 : -1);
        if (tag.array >= 0 && (used >> nibble & 1U) != 0 && other >= 0 && other < slot_nibbles &&
            (used >> other & 1U) == 0 && tags[other].array == tag.array &&
            tags[other].place == (tag.place ^ 1) && tag.origin.tensor >= 0 &&
            !is_float(program_.arrays[tag.origin.tensor].buffer->dtype) && warp.rank == 0) {
            listener_(tag.operation, tag.array, AccessKind::read,
                      {warp.own_thread(lane), tag.place * nibble_bits, nibble_bits});
        }
    }
}

void Origins::calculate(const Block& block, const Warp& warp, const flat::Calculate& calculation) {
    if (std::ranges::none_of(calculation.inputs, [&](Slot slot) { return tags_of(warp, slot) != nullptr; })) {
        assign(warp, calculation.target, nullptr);
        return;
    }
    Probe probe(*this, block, warp, calculation);
    const auto made = std::make_unique<Tags>();
    PerLane<unsigned> filled{};
    for (Probe::Input& input : probe.inputs) {
        PerLane<unsigned> used{};
        for_each_lane(input.known, [&](int nibble) {
            const auto changes = probe.changes(input, nibble);
            ++work_;
            for_each_lane(warp.active, [&](int lane) {
                const Tag& tag = (*input.tags)[lane][nibble];
                for (Bits left = tag.is_known() ? changes[0][lane] | changes[1][lane] : 0; left != 0;) {
                    const int at = std::countr_zero(left) / nibble_bits;
                    left &= ~(Bits{0xF} << (at * nibble_bits));
                    const bool is_copy =
                        (filled[lane] >> at & 1U) == 0 &&
                        nibble_of(changes[0][lane], at) == Probe::flips[0] &&
                        nibble_of(changes[1][lane], at) == Probe::flips[1] &&
                        nibble_of(probe.results[lane], at) == nibble_of(input.values[lane], nibble);
                    Tag& result = (*made)[lane][at];
                    result = is_copy ? tag : Tag{joined(result.origin, tag.origin)};
                    result.origin.is_computed = result.origin.is_computed || !is_copy;
                    filled[lane] |= 1U << at;
                    used[lane] |= 1U << nibble;
                }
            });
        });
        for_each_lane(input.known != 0 ? warp.active : 0,
                      [&](int lane) { tell_of_fields(warp, lane, (*input.tags)[lane], used[lane]); });
    }
    assign(warp, calculation.target, made.get());
}

// It is run on halves that hold their own numbers.
void Origins::exchange(const Block& block, const Warp& warp, const flat::Exchange& exchange) {
    constexpr Bits mark = 0xA540;
    const Tags* const tags = tags_of(warp, exchange.inputs[0]);
    if (tags == nullptr) {
        assign(warp, exchange.target, nullptr);
        return;
    }
    PerLane<Bits> numbers{};
    for (Bits lane = 0; lane < warp_size; ++lane) {
        numbers[lane] = (mark + (2 * lane)) | (mark + (2 * lane) + 1) << 16;
    }
    flat::Columns columns{numbers.data()};
    for (size_t index = 1; index < columns.size(); ++index) {
        columns.at(index) = block.value(warp, exchange.inputs.at(index)).lanes.data();
    }
    const auto made = std::make_unique<Tags>();
    for_each_lane(warp.active, [&](int lane) {
        const auto members = static_cast<machine::LaneMask>(block.value(warp, exchange.mask).lanes[lane]);
        const Bits result = exchange.function(columns, lane, members & warp.active);
        for (int nibble = 0; nibble < 2 * half_nibbles; ++nibble) {
            if (const Bits half = (result >> (nibble / half_nibbles * 16) & 0xFFFF) - mark;
                half / 2 < warp_size) {
                (*made)[lane][nibble] = {
                    (*tags)[half / 2][(half % 2 * half_nibbles) + (nibble % half_nibbles)].origin};
            }
        }
    });
    assign(warp, exchange.target, made.get());
}

void Origins::load(const Warp& warp, int operation, const flat::Transfer& transfer,
                   const std::vector<Access>& accesses) {
    const int nibbles = transfer.element_bytes * 2;
    for (int64_t first = 0; const Slot slot : transfer.values) {
        const auto made = accesses.empty() ? nullptr : std::make_unique<Tags>();
        for (const Access& access : accesses) {
            for (const auto& [thread, bit] : access.request.lanes) {
                for (int nibble = 0; nibble < nibbles; ++nibble) {
                    (*made)[thread % warp_size][nibble] =
                        loaded(operation, access.array, (bit / nibble_bits) + first + nibble);
                }
            }
        }
        assign(warp, slot, made.get());
        first += nibbles;
    }
}

void Origins::store(const Warp& warp, int operation, const flat::Transfer& transfer, const Access& access) {
    const machine::Array& memory = program_.arrays[access.array];
    const int nibbles = transfer.element_bytes * 2;
    for (int64_t first = 0; const Slot slot : transfer.values) {
        const Tags* const tags = tags_of(warp, slot);
        for (const auto& [thread, bit] : access.request.lanes) {
            const int64_t start = (bit / nibble_bits) + first;
            unsigned kept = 0;
            for (int nibble = 0; nibble < nibbles; ++nibble) {
                const Tag tag = tags != nullptr ? (*tags)[thread % warp_size][nibble] : Tag();
                kept |= tag.array == access.array && tag.place == start + nibble ? 1U << nibble : 0;
                if (memory.tensor < 0) {
                    store_origin((memory.base_byte * 2) + start + nibble, tag.origin);
                }
            }
            for (int nibble = 0; kept != 0 && warp.rank == 0 && nibble < nibbles; ++nibble) {
                if ((kept >> nibble & 1U) == 0 && !is_float(memory.buffer->dtype)) {
                    listener_(operation, access.array, AccessKind::write,
                              {thread, (start + nibble) * nibble_bits, nibble_bits});
                }
            }
        }
        first += nibbles;
        work_ += memory.tensor < 0 ? nibbles : 0;
    }
}

// A right kernel reads no byte while a copy to it is in flight, so a copy counts as it is issued.
void Origins::copy(const std::vector<Access>& accesses) {
    PerLane<Origin> sources{};
    for (const auto& [array, kind, request] : accesses) {
        for (const auto& [thread, bit] : request.lanes) {
            Origin& source = sources[thread % warp_size];
            if (kind == AccessKind::read) {
                source = loaded(0, array, bit / nibble_bits).origin;
            }
            for (int nibble = 0; kind == AccessKind::write && nibble < request.bits / nibble_bits;
                 ++nibble, ++source.first) {
                store_origin((program_.arrays[array].base_byte * 2) + (bit / nibble_bits) + nibble, source);
            }
        }
    }
    work_ += half_nibbles;
}

void Origins::follow_load(const Block& block, const machine::PendingBox& box) {
    for (const machine::BoxChunk& chunk :
         is_spent() ? std::vector<machine::BoxChunk>() : chunks_of(block, box)) {
        auto& origins = shared_[chunk.shared_byte / machine::chunk_bytes];
        for (int nibble = 0; nibble < chunk_nibbles; ++nibble) {
            origins.at(nibble) =
                nibble < 2 * chunk.inside
                    ? loaded(0, box.copy->tensor.array, (chunk.global_byte * 2) + nibble).origin
                    : Origin();
        }
    }
    work_ += machine::box_bytes(*box.copy) / bank_line_bytes;
}

void Origins::move_matrices(const Warp& warp, int operation, const flat::MatrixMove& move,
                            const std::vector<Access>& accesses) {
    const Instruction& row = *move.move.instruction;
    const bool loads = row.family == Family::ldmatrix || row.family == Family::tcgen05_load;
    PerLane<std::pair<int, int64_t>> rows;
    rows.fill({-1, 0});
    for (const Access& access : accesses) {
        for (const auto& [thread, bit] : access.request.lanes) {
            rows[thread % warp_size] = {access.array, bit / nibble_bits};
        }
    }
    for (int matrix = 0; const Slot slot : move.registers.slots) {
        const Tags* const held = tags_of(warp, slot);
        const auto made = loads && row.matrices > 0 ? std::make_unique<Tags>() : nullptr;
        for (int at = 0; row.matrices > 0 && at < 2 * warp_size; ++at) {
            const Cell cell = cell_of(row.c.fragment, at / 2, (2 * matrix) + (at % 2));
            const auto [array, start] = rows[cell.row];
            for (int nibble = 0; array >= 0 && nibble < half_nibbles; ++nibble) {
                const int64_t place = start + (int64_t{cell.column} * half_nibbles) + nibble;
                const int own = (at % 2 * half_nibbles) + nibble;
                if (loads) {
                    (*made)[at / 2][own] = loaded(operation, array, place);
                } else {
                    store_origin((program_.arrays[array].base_byte * 2) + place,
                                 held != nullptr ? (*held)[at / 2][own].origin : Origin());
                }
            }
        }
        if (loads) {
            assign(warp, slot, made.get());
        }
        ++matrix;
    }
}

void Origins::follow(const Block& block, const Warp& warp, int operation,
                     const std::vector<Access>& accesses) {
    const flat::Instruction* const instruction = flat_instruction(program_, operation);
    if (instruction == nullptr || is_spent()) {
        return;
    }
    std::visit(Overloaded{
                   [&](const flat::Calculate& one) { calculate(block, warp, one); },
                   [&](const flat::Exchange& one) { exchange(block, warp, one); },
                   [&](const flat::Transfer& one) {
                       if (!one.stores) {
                           load(warp, operation, one, accesses);
                       }
                       for (size_t index = 0; one.stores && index < accesses.size(); ++index) {
                           store(warp, operation, one, accesses[index]);
                       }
                   },
                   [&](const flat::AsyncCopy&) { copy(accesses); },
                   [&](const flat::MatrixMove& one) { move_matrices(warp, operation, one, accesses); },
                   [&](const flat::Atomic& one) { assign(warp, one.previous, nullptr); },
                   [&](const flat::MbarrierTest& one) { assign(warp, one.passed, nullptr); },
                   [](const auto&) {},
               },
               instruction->action);
}

void Origins::forget(const Warp& warp, const flat::Slots& slots) {
    for (const Slot slot : slots) {
        assign(warp, slot, nullptr);
    }
}

// A float is whole, whichever of its nibbles were seen to count.
ValueSource Origins::source_of(const Origin& origin) const {
    ValueSource source{.bit = origin.first * nibble_bits,
                       .bits = origin.count * nibble_bits,
                       .is_computed = origin.is_computed};
    if (origin.tensor >= 0) {
        const machine::Array& tensor = program_.arrays[origin.tensor];
        source.tensor = tensor.buffer;
        if (is_float(tensor.buffer->dtype) && origin.is_computed) {
            source.bits = tensor.element_bits;
            source.bit -= source.bit % source.bits;
        }
    }
    if (origin.shared >= 0) {
        const machine::Array& variable = program_.arrays[shared_array_at(program_, origin.shared / 2)];
        source.shared = variable.buffer;
        source.shared_bit = (origin.shared - (variable.base_byte * 2)) * nibble_bits;
    }
    return source;
}

ValueSource Origins::in_register(const Warp& warp, int lane, Slot slot, int bit, int bits) const {
    const Tags* const tags = is_spent() ? nullptr : tags_of(warp, slot);
    Origin origin;
    for (int at = bit; tags != nullptr && at < bit + bits; at += nibble_bits) {
        const Origin& part = (*tags)[lane][at / nibble_bits].origin;
        origin = at == bit ? part : joined(origin, part);
        origin.is_computed = origin.is_computed || part.tensor < 0;
    }
    return source_of(origin);
}

ValueSource Origins::in_shared(int64_t bit, int bits) const {
    Origin origin;
    for (int64_t at = bit; !is_spent() && at < bit + bits; at += nibble_bits) {
        origin = joined(origin, origin_in_shared(at / nibble_bits));
    }
    origin.shared = static_cast<int32_t>(bit / nibble_bits);
    return source_of(origin);
}

}  // namespace warpglass::xray
