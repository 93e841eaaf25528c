// A block as it stands at one moment. A snapshot never changes, and may be read from any thread.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/debug/schedule.h"
#include "core/debug/setting.h"
#include "core/inspect/buffer_view.h"

namespace warpglass::debug {

class Execution;
struct State;

enum class Presence : uint8_t {
    absent,     // nothing holds it now, such as an operand outside its multiply
    unwritten,  // on chip, and never written
    in_flight,  // a copy is on its way to it
    written,
};

struct LiveValue {
    Bits bits = 0;
    Presence presence = Presence::absent;
    bool changed = false;  // by the step that led here
    int line = 0;          // in shared memory: that of the write, or of the copy
};

struct LiveBuffer {
    DType dtype = DType::float32;
    int stages = 1;
    int stage = 0;

    // For an element of the view. In registers `thread` chooses among its holders; -1 takes the first.
    std::function<LiveValue(int64_t element, int thread)> at;
};

struct WarpStatus {
    enum class Kind : uint8_t { about_to_begin, within, waiting, ended };

    Kind kind = Kind::about_to_begin;
    int line = 0;             // of the statement, or of the instruction where it is within one
    int previous_line = 0;    // of the statement that it ran last
    Message instruction;      // the last that it executed
    Message wait;             // what it waits for
    uint32_t active = 0;      // its lanes
    int first_thread = 0;     // within its block
    bool is_of_block = true;  // and not of another in the cluster
};

// A variable, or an array of registers.
struct NamedValues {
    std::string name;
    DType dtype = DType::int32;
    bool is_authors = false;  // else the compiler's
    bool is_array = false;
    std::vector<LiveValue> values;
    std::vector<int64_t> positions;  // of a fragment: the element in each slot, or -1
    Shape shape;
};

struct Snapshot {
    std::shared_ptr<const Execution> execution;
    std::shared_ptr<const State> state;
    int warp = 0;       // that stepping follows
    int64_t since = 0;  // what was written after this tick has just changed

    const Setting& setting() const;
    const Course& course() const;
    Moment moment() const;
    int64_t rounds_begun() const;  // with the one that it is in the middle of, if it is
    bool finished() const;

    int warp_count() const;
    int thread_count() const;       // of one block, with those of a producer
    int warp_of(int thread) const;  // of the chosen block
    WarpStatus status(int number) const;

    // What a lane of the followed warp can name here: its variables, then its registers.
    std::vector<NamedValues> values_of(int lane) const;
    std::vector<NamedValues> variables_of(int lane) const;

    // Of PTX, those two have only the registers of the current and the last line. This finds any.
    std::optional<NamedValues> ptx_register(std::string_view name, int lane) const;

    // The buffer that the followed warp has just changed, as `list_buffers` names it. Empty if there is none.
    std::string changed_buffer() const;

    // With no stage given: the one that was last written to, or read from.
    LiveBuffer buffer(const std::shared_ptr<const BufferView>& view, std::optional<int> stage = {}) const;
};

// An integer whole, and a float to this many digits.
std::string value_text(Bits bits, DType dtype, int digits = 7);

}  // namespace warpglass::debug
