// Follows each nibble of a block's registers and shared memory back to the tensor that it came from.
//
// An operation's meaning is not spelt out again here. It is run with one nibble of an input changed at a
// time, and what changes in its result came from that nibble.
#pragma once

#include <functional>
#include <unordered_map>

#include "core/driver/foreign.h"
#include "core/xray/watched_run.h"

namespace warpglass::xray {

inline constexpr int nibble_bits = 4;

// All places count nibbles.
struct Origin {
    int64_t first = 0;
    int32_t shared = -1;  // where it lay last
    int16_t tensor = -1;  // among the program's arrays
    uint8_t count = 1;
    bool is_computed = false;
};

class Origins {
public:
    // Hears of a nibble that a thread takes out of what an operation loaded, or that it changes in what it
    // then stores again.
    using FieldListener = std::function<void(int operation, int array, AccessKind kind, const Piece& field)>;

    Origins(const machine::Program& program, FieldListener listener)
        : program_(program), listener_(std::move(listener)) {}

    // Before the operation.
    void follow(const machine::Block& block, const machine::Warp& warp, int operation,
                const std::vector<Access>& accesses);
    void follow_load(const machine::Block& block, const machine::PendingBox& box);
    void forget(const machine::Warp& warp,
                const flat::Slots& slots);  // a multiply's results, once its operands are seen

    // Following is slow, so it ends after a fixed amount of work. Nothing is known after that.
    bool is_spent() const;

    ValueSource in_register(const machine::Warp& warp, int lane, machine::Slot slot, int bit, int bits) const;
    ValueSource in_shared(int64_t bit, int bits) const;

private:
    static constexpr int slot_nibbles = 16;
    static constexpr int chunk_nibbles = 32;

    // The last two are set while it is as a load gave it.
    struct Tag {
        Origin origin;
        int64_t place = 0;
        int array = -1;
        int operation = 0;

        bool is_known() const { return array >= 0 || origin.tensor >= 0; }
    };
    using LaneTags = std::array<Tag, slot_nibbles>;
    using Tags = machine::PerLane<LaneTags>;
    struct Probe;

    static int64_t key_of(const machine::Warp& warp, machine::Slot slot) {
        return (int64_t{warp.number} << 32) + slot;
    }
    const Tags* tags_of(const machine::Warp& warp, machine::Slot slot) const;
    void assign(const machine::Warp& warp, machine::Slot slot, const Tags* tags);

    Origin joined(const Origin& left, const Origin& right) const;
    ValueSource source_of(const Origin& origin) const;
    Origin origin_in_shared(int64_t nibble) const;
    void store_origin(int64_t nibble, const Origin& origin);
    Tag loaded(int operation, int array, int64_t place) const;

    void calculate(const machine::Block& block, const machine::Warp& warp,
                   const flat::Calculate& calculation);
    void tell_of_fields(const machine::Warp& warp, int lane, const LaneTags& tags, unsigned used) const;
    void exchange(const machine::Block& block, const machine::Warp& warp, const flat::Exchange& exchange);
    void load(const machine::Warp& warp, int operation, const flat::Transfer& transfer,
              const std::vector<Access>& accesses);
    void store(const machine::Warp& warp, int operation, const flat::Transfer& transfer,
               const Access& access);
    void copy(const std::vector<Access>& accesses);
    void move_matrices(const machine::Warp& warp, int operation, const flat::MatrixMove& move,
                       const std::vector<Access>& accesses);

    const machine::Program& program_;
    FieldListener listener_;
    std::unordered_map<int64_t, Tags> registers_;
    std::unordered_map<int64_t, std::array<Origin, chunk_nibbles>> shared_;  // by 16 bytes
    int64_t work_ = 0;
};

}  // namespace warpglass::xray
