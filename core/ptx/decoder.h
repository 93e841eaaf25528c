// One statement while it is translated. Each word of its opcode and each operand must be taken, so that
// nothing is passed over in silence.
#pragma once

#include <span>

#include "core/ptx/builder.h"
#include "core/ptx/flow.h"

namespace warpglass::ptx {

using Words = std::initializer_list<std::string_view>;

inline constexpr Type predicate_type{DType::boolean};
inline constexpr Type word_type{DType::uint32};
inline constexpr Type wide_type{DType::uint64};

class Decoder {
public:
    Decoder(Builder& builder, const Flow& flow, const Statement& statement);

    const Statement& statement() const { return statement_; }
    std::string_view family() const { return family_of(statement_); }

    bool has(std::string_view word) const;
    bool take(std::string_view word);
    std::optional<size_t> take_any(Words words);  // the index of the one that it has
    size_t take_one(Words words);
    void ignore(Words words);  // hints that change no result
    std::optional<std::string_view> take_starting(std::string_view prefix);
    std::vector<std::string_view> take_rest();
    std::optional<Type> next_type() const;
    Type take_type();
    flat::Space take_space();
    int take_vector();        // 1 for a scalar
    void take_cache_hints();  // with the last operand, where that is a policy

    size_t count() const { return count_; }
    const Operand& operand(size_t index);
    void skip_operands() { used_ = count_; }

    Slot value(const Operand& source, Type type);
    Slot target(const Operand& sink);
    Slot value(size_t index, Type type) { return value(operand(index), type); }
    Slot target(size_t index) { return target(operand(index)); }
    int immediate(const Operand& source, int least, int most);
    int immediate(size_t index, int least, int most) { return immediate(operand(index), least, most); }

    // Of a vector with so many elements. One may lack its braces.
    std::span<const Operand> elements(const Operand& vector, size_t size);
    Slots values(size_t index, Type type, size_t size);
    Slots targets(size_t index, size_t size);

    // The low and the high half of a 128-bit register.
    Slots halves(size_t index);

    // The first operand, which may be `a|b`, takes these.
    void give(Slot result);
    void give(Slot first, const std::function<Slot()>& second);
    bool is_result_read();

    flat::Address address(size_t index, flat::Space space, AccessKind kind, Engine engine = Engine::thread);
    flat::Address address_of(const Operand& base, flat::Space space, AccessKind kind, Engine engine);
    const Symbol* symbol_of(const Operand& name) const;

    // Waits for the lanes of the mask, or for the whole warp.
    void gather(Slot mask, flat::Pairing pairing = flat::Pairing::none);
    void gather_warp();

    // What is thrown for an instruction that the simulator lacks.
    Diagnostic lack() const;
    [[noreturn]] void lacks() const { throw UserError(lack()); }
    [[noreturn]] void refuse_operands() const;
    void finish() const;

    Builder& out;

private:
    Slot register_slot(int symbol);

    const Flow& flow_;
    const Statement& statement_;
    std::vector<std::string_view> words_;
    size_t count_;
    size_t used_ = 0;
};

// What translates the statements of a family.
struct OpcodeFamily {
    std::string_view name;
    void (*translate)(Decoder&);
};

// The families of each file. Integers hand floats the statements that have a float type.
std::span<const OpcodeFamily> integer_families();
std::span<const OpcodeFamily> bit_families();
std::span<const OpcodeFamily> float_families();
std::span<const OpcodeFamily> conversion_families();
std::span<const OpcodeFamily> memory_families();
std::span<const OpcodeFamily> warp_families();
std::span<const OpcodeFamily> barrier_families();
std::span<const OpcodeFamily> copy_families();
std::span<const OpcodeFamily> matrix_families();
std::span<const OpcodeFamily> wmma_families();
std::span<const OpcodeFamily> tensor_memory_families();

Slot special_register(Decoder& in, const std::string& name);

// Gives a value its sign or its zeros, above the type's width.
struct Extend {
    explicit Extend(Type type) : spare(64 - type.element_bits()), is_signed(type.is_signed()) {}

    Bits operator()(Bits bits) const {
        return is_signed ? static_cast<Bits>(static_cast<int64_t>(bits << spare) >> spare)
                         : bits << spare >> spare;
    }

    int spare;
    bool is_signed;
};

Slot shifted_down(Builder& out, Slot value, int bits);
Slot packed(Builder& out, Slot low, Slot high, int bits);

// Applies `scalar` to each element of a packed type.
Slot per_element(Builder& out, Type type, const Slots& inputs,
                 const std::function<Slot(const Slots&)>& scalar);

// One of core/types' operations, on floats.
Slot float_operation(Builder& out, Op op, DType dtype, const Slots& inputs);
Slot flushed(Builder& out, DType dtype, Slot value);  // a subnormal value becomes 0
Slot clamped(Builder& out, DType dtype, Slot value, bool saturates, bool rectifies);

// The same shared or generic address, in another block of the cluster.
Slot with_rank(Builder& out, Slot address, Slot rank);

// The operation of an atomic or a reduction.
Op take_reduction(Decoder& in, Type type);

// Orders the accesses of the lanes of a mask, as bar.warp.sync does.
void sync_warp(Decoder& in, Slot mask);

}  // namespace warpglass::ptx
