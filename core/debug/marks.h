// For each byte of a block's registers and shared memory: when it was last written, and as part of what.
#pragma once

#include <vector>

#include "core/debug/tensor_pages.h"
#include "core/sim/machine/block.h"

namespace warpglass::debug {

// One thread's access to consecutive bits of an array.
struct Touch {
    enum class Kind : uint8_t {
        read,
        write,
        issue,  // of a copy that will write them
        land,   // of that copy
    };

    Kind kind = Kind::read;
    int site = 0;
    int array = 0;
    int thread = 0;
    int64_t bit = 0;  // from the start of the tensor, of shared memory, or of the thread's registers
    int64_t bits = 0;
    const machine::Accessor* accessor = nullptr;  // null in registers, and for a landing

    bool writes() const { return kind == Kind::write || kind == Kind::land; }
};

// What the operation that a warp is about to execute does to its registers. Accesses out of range are left
// out: the simulator refuses those.
void add_register_touches(const machine::Block& block, const machine::Warp& warp,
                          const machine::Operation& operation, std::vector<Touch>& touches);

// The stage of a pipeline that a byte of shared memory belongs to, or -1.
int stage_at(const machine::Array& array, int64_t byte);

class Marks {
public:
    struct SharedByte {
        Stamp stamp = 0;
        uint16_t site = 0;
        bool in_flight = false;
    };

    explicit Marks(const machine::Block& block);

    void declare(int warp, int array);
    void note(const Touch& touch, Stamp stamp);

    // Whether it reads on-chip memory that its buffer has never had a value in.
    bool reads_unwritten(const Touch& touch) const;

    // The arrays of registers that hold a warp's values, in the order of their declarations.
    const std::vector<int>& declared(int warp) const { return declared_[warp]; }
    Stamp register_stamp(int thread, int64_t byte) const {
        return registers_[(thread * thread_bytes_) + byte];
    }

    // Allocations overlap, so what another buffer left there counts as never written.
    SharedByte shared_byte(const machine::Array& array, int64_t byte) const;

    int last_stage(int array) const { return stages_[array]; }  // that was touched

    // When the warp last wrote to each array, or issued a copy to it.
    const std::vector<Stamp>& writes_of(int warp) const { return writes_[warp]; }

    size_t size_bytes() const;

private:
    const machine::Program* program_;
    int64_t thread_bytes_;
    std::vector<Stamp> registers_;
    std::vector<std::vector<int>> declared_;
    std::vector<SharedByte> shared_;
    std::vector<int> stages_;
    std::vector<std::vector<Stamp>> writes_;
};

}  // namespace warpglass::debug
