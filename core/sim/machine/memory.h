// Checked access to registers, shared memory and tensors.
#pragma once

#include <mutex>

#include "core/sim/machine/block.h"

namespace warpglass::machine {

// The address of each of these lanes. Throws unless `bits` from there are in range, and it is a multiple of
// `align_bits`.
void locate(const Block& block, const Warp& warp, const Place& place, LaneMask lanes, int64_t bits,
            int align_bits, Addresses& addresses);

// The same for an operand that the whole warp names alike. Returns the address in bytes.
int64_t locate_uniform(const Block& block, const Warp& warp, const Place& place, int64_t bytes,
                       int align_bytes);

// Checks an ordinary access to these register words against the wgmmas in flight.
void touch_registers(Block& block, Warp& warp, const Place& place, int64_t first_word, int64_t words);

// The memory behind one operand, for the length of one operation.
class Memory {
public:
    Memory(Block& block, const Place& place);

    uint8_t* at(int64_t byte) const { return bytes_ + byte; }

    // For a copy that outlasts the turn in which it was issued.
    void act_for(int64_t position) { accessor_.stamp.block = static_cast<uint32_t>(position); }

    // Who makes the accesses that follow.
    void act_as(Agent agent, Time time, int thread, const Clock& known) {
        accessor_.stamp.agent = static_cast<uint16_t>(agent);
        accessor_.stamp.time = time;
        accessor_.thread = thread;
        accessor_.known = &known;
    }
    void act_as(Agent agent, Time time, int thread) {
        act_as(agent, time, thread, *block_.ordering.known_to(thread));
    }
    void act_as_thread(int thread) {
        if (has_history_) {
            act_as(Agents::thread(thread), block_.ordering.now(Agents::thread(thread)), thread);
        }
    }

    // The next access is to this sub-byte element.
    void narrow_to(int64_t bit, int width, bool is_plain) {
        accessor_.part = {static_cast<uint8_t>(((1U << width) - 1) << (bit % 8)), is_plain};
    }

    // Checks an access for races without moving any bytes. `count` is a power of two up to 16.
    void note(int64_t byte, int count, uint32_t unchanged = 0) {
        if (!has_history_) {
            return;
        }
        if (observer_ != nullptr) {
            observer_->accessed(accessor_, byte, count);
        }
        if (global_ == nullptr) {
            block_.shared_shadow.record(accessor_, byte, count, unchanged, block_.conflicts);
        } else {
            turn_to_page_of(byte);
            pages_->record(slot_, accessor_, byte, count, unchanged, block_.conflicts);
        }
        if (!block_.conflicts.empty()) {
            report_conflicts();
        }
    }

    void read(int64_t byte, int count, void* target);
    void write(int64_t byte, int count, const void* source);

    // Records the current accessor as the last writer of these bits.
    void sign(int64_t bit, int bits);

private:
    void turn_to_page_of(int64_t byte) {
        if (byte / page_bytes != page_) {
            open_page(byte / page_bytes);
        }
    }
    void open_page(int64_t page);
    bool hangs_on_missing_values(const Conflict& conflict) const;
    void report_conflicts();

    Block& block_;
    uint8_t* bytes_ = nullptr;
    bool has_history_ = true;
    Observer* observer_;
    GlobalMemory* global_ = nullptr;
    int array_ = -1;  // of a tensor
    int64_t first_page_ = 0;
    int64_t page_ = -1;  // of the tensor, that was touched last
    PagedShadow* pages_ = nullptr;
    int slot_ = 0;
    // Guards the bytes of the watched pages too. On the others, what two blocks make of one byte is undone.
    std::unique_lock<std::mutex> lock_;
    Accessor accessor_;
};

}  // namespace warpglass::machine
