// Gives each variable its address when it is first used, and makes the program's arrays.
#pragma once

#include <map>

#include "core/ptx/translation.h"

namespace warpglass::ptx {

inline constexpr int staging_words = 256;

// An address within a space. One in shared memory lacks its block's rank.
struct Placed {
    flat::Space space = flat::Space::global;
    Bits address = 0;
};

class Placement {
public:
    Placement(const Module& module, const Function& kernel, const Launch& launch, Translation& out);

    // `span` is of the use, for errors.
    Placed place(int symbol, Span span);

    // While a call is inlined, a parameter is its argument.
    void bind(int parameter, Placed argument) { placed_[parameter] = argument; }

    // The shared memory that a GPU keeps for cooperative groups.
    Bits place_reserved();

    Bits window_of(flat::Space space) const;  // what makes an address generic

    // The bytes of the parameters and constants there, if there are so many.
    std::optional<Bits> constant_at(Bits address, int bytes) const;

    void finish();

private:
    Tensor& constants() { return out_.variables.front(); }
    int add_array(machine::Array array);
    void add_tensor(const std::string& name, DType dtype, const Shape& shape, bool is_raw);
    Bits add_constant(const Symbol& symbol, Span span);
    void write_argument(Bits address, const Argument& argument);
    void write_values(const Symbol& symbol, size_t variable, Bits first_byte, Span span);
    Placed place_shared(const Symbol& symbol, Span span);
    Placed place_local(const Symbol& symbol, Span span);
    void add_shared_arrays(int rank);

    const Module& module_;
    const Launch& launch_;
    Translation& out_;
    std::map<int, Placed> placed_;
    int depth_ = 0;  // of initialisers that name other variables
    int64_t shared_used_ = 0;
    bool has_dynamic_ = false;
    bool has_reserved_ = false;
    int64_t global_bytes_ = 0;
    int64_t local_end_ = 0;
};

// A literal as a value of the type.
Bits literal_bits(const Operand& literal, Type type);

}  // namespace warpglass::ptx
