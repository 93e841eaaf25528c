#include "core/ptx/decoder.h"

#include <algorithm>
#include <utility>

namespace warpglass::ptx {

using flat::Space;

Decoder::Decoder(Builder& builder, const Flow& flow, const Statement& statement)
    : out(builder), flow_(flow), statement_(statement), count_(statement.operands.size()) {
    words_ = words_of(statement.opcode);
    words_.erase(words_.begin());
}

bool Decoder::has(std::string_view word) const {
    return std::ranges::count(words_, word) > 0;
}

bool Decoder::take(std::string_view word) {
    const auto found = std::ranges::find(words_, word);
    if (found == words_.end()) {
        return false;
    }
    words_.erase(found);
    return true;
}

std::optional<size_t> Decoder::take_any(Words words) {
    const auto first = std::ranges::find_first_of(words_, words);
    if (first == words_.end()) {
        return std::nullopt;
    }
    const size_t index = std::ranges::find(words, *first) - words.begin();
    words_.erase(first);
    return index;
}

size_t Decoder::take_one(Words words) {
    const std::optional<size_t> index = take_any(words);
    if (!index) {
        lacks();
    }
    return *index;
}

void Decoder::ignore(Words words) {
    while (take_any(words)) {
    }
}

std::optional<std::string_view> Decoder::take_starting(std::string_view prefix) {
    for (const std::string_view word : words_) {
        if (word.starts_with(prefix)) {
            take(word);
            return word;
        }
    }
    return std::nullopt;
}

std::vector<std::string_view> Decoder::take_rest() {
    return std::exchange(words_, {});
}

std::optional<Type> Decoder::next_type() const {
    const auto found =
        std::ranges::find_if(words_, [](std::string_view word) { return find_type(word).has_value(); });
    return found == words_.end() ? std::nullopt : find_type(*found);
}

Type Decoder::take_type() {
    const std::optional<Type> type = next_type();
    if (!type || type->bits() > 64) {
        lacks();
    }
    words_.erase(
        std::ranges::find_if(words_, [](std::string_view word) { return find_type(word).has_value(); }));
    return *type;
}

Space Decoder::take_space() {
    constexpr std::array spaces{Space::global,   Space::shared,   Space::shared,
                                Space::shared,   Space::local,    Space::constant,
                                Space::constant, Space::constant, Space::constant};
    const auto index = take_any({"global", "shared", "shared::cta", "shared::cluster", "local", "const",
                                 "param", "param::entry", "param::func"});
    return index ? spaces.at(*index) : Space::generic;
}

int Decoder::take_vector() {
    const std::optional<size_t> index = take_any({"v2", "v4", "v8"});
    return index ? 2 << *index : 1;
}

void Decoder::take_cache_hints() {
    count_ -= take("L2::cache_hint") && count_ > 0 ? 1 : 0;
    ignore({"ca", "cg", "cs", "lu", "cv", "wb", "wt", "nc"});
    while (take_starting("L1::") || take_starting("L2::")) {
    }
}

const Operand& Decoder::operand(size_t index) {
    if (index >= count_) {
        refuse_operands();
    }
    used_ = std::max(used_, index + 1);
    return statement_.operands[index];
}

const Symbol* Decoder::symbol_of(const Operand& name) const {
    return name.symbol >= 0 ? &out.module().symbols[name.symbol] : nullptr;
}

Slot Decoder::register_slot(int symbol) {
    if (out.module().symbols[symbol].type.bits() > 64) {
        lacks();
    }
    return out.slot_of(symbol, flow_.registers.at(symbol).is_passing);
}

Slot Decoder::value(const Operand& source, Type type) {
    if (source.kind > Operand::Kind::real) {
        refuse_operands();
    }
    if (source.kind != Operand::Kind::name) {
        return out.constant(literal_bits(source, type));
    }
    const Symbol* symbol = symbol_of(source);
    Slot slot = 0;
    Bits offset = source.bits;
    if (symbol == nullptr) {
        slot = special_register(*this, source.name);
    } else if (symbol->kind == SymbolKind::reg) {
        slot = register_slot(source.symbol);
    } else {
        const Placed placed = out.placement().place(source.symbol, out.span());
        if (placed.space != Space::shared) {
            return out.constant(placed.address + offset);
        }
        slot = shared_base_slot;
        offset += placed.address;
    }
    if (source.is_negated) {
        return out.calculate([](Bits bits) { return bits == 0; }, slot);
    }
    return offset == 0 ? slot : out.calculate([offset](Bits bits) { return bits + offset; }, slot);
}

Slot Decoder::target(const Operand& sink) {
    if (sink.name == "_") {
        return out.temporary();
    }
    const Symbol* symbol = symbol_of(sink);
    if (symbol == nullptr && sink.kind == Operand::Kind::name) {
        refuse(Code::syntax, out.span(), say("`{0}` is not declared.", sink.name));
    }
    if (symbol == nullptr || symbol->kind != SymbolKind::reg || sink.bits != 0 || sink.is_negated) {
        refuse_operands();
    }
    return register_slot(sink.symbol);
}

int Decoder::immediate(const Operand& source, int least, int most) {
    const auto number = static_cast<int64_t>(source.bits);
    if (source.kind != Operand::Kind::integer || number < least || number > most) {
        refuse_operands();
    }
    return static_cast<int>(number);
}

std::span<const Operand> Decoder::elements(const Operand& vector, size_t size) {
    const std::span<const Operand> all =
        vector.kind == Operand::Kind::vector ? std::span(vector.parts) : std::span(&vector, 1);
    if (all.size() != size) {
        refuse_operands();
    }
    return all;
}

Slots Decoder::values(size_t index, Type type, size_t size) {
    Slots slots;
    for (const Operand& element : elements(operand(index), size)) {
        slots.push_back(value(element, type));
    }
    return slots;
}

Slots Decoder::targets(size_t index, size_t size) {
    Slots slots;
    for (const Operand& element : elements(operand(index), size)) {
        slots.push_back(target(element));
    }
    return slots;
}

Slots Decoder::halves(size_t index) {
    const Operand& name = elements(operand(index), 1).front();
    const Symbol* symbol = symbol_of(name);
    if (symbol == nullptr || symbol->kind != SymbolKind::reg || symbol->type.bits() != 128) {
        refuse_operands();
    }
    return {out.slot_of(name.symbol, flow_.registers.at(name.symbol).is_passing),
            out.slot_of(~name.symbol, false)};
}

void Decoder::give(Slot result) {
    out.move(targets(0, 1).front(), result);
}

void Decoder::give(Slot first, const std::function<Slot()>& second) {
    const Operand& sink = operand(0);
    if (sink.kind != Operand::Kind::pair) {
        give(first);
        return;
    }
    const Slot other = second();
    out.copy(target(sink.parts[0]), first);
    out.copy(target(sink.parts[1]), other);
}

bool Decoder::is_result_read() {
    bool is_read = false;
    for_each_symbol(operand(0),
                    [&](int symbol) { is_read = is_read || flow_.registers.at(symbol).mentions > 1; });
    return is_read;
}

flat::Address Decoder::address(size_t index, Space space, AccessKind kind, Engine engine) {
    const Operand& brackets = operand(index);
    if (brackets.kind != Operand::Kind::address || brackets.parts.size() != 1) {
        refuse_operands();
    }
    return address_of(brackets.parts.front(), space, kind, engine);
}

// A variable is in its own space, whatever the instruction says: that tells a kernel's `.param` from a
// call's.
flat::Address Decoder::address_of(const Operand& base, Space space, AccessKind kind, Engine engine) {
    flat::Address found{
        .offset = static_cast<int64_t>(base.bits), .space = space, .site = out.site(kind, engine)};
    const Symbol* symbol = symbol_of(base);
    if (symbol == nullptr) {
        found.base = value(base, wide_type);
        found.offset = 0;
    } else if (symbol->kind == SymbolKind::reg) {
        found.base = register_slot(base.symbol);
    } else {
        const Placed placed = out.placement().place(base.symbol, out.span());
        found.base = placed.space == Space::shared ? shared_base_slot : out.constant(0);
        found.offset = static_cast<int64_t>(placed.address + base.bits);
        found.space = placed.space;
    }
    return found;
}

void Decoder::gather(Slot mask, flat::Pairing pairing) {
    out.emit({flat::Gather{mask, statement_.opcode, pairing}}, 1);
}

void Decoder::gather_warp() {
    ignore({"sync", "aligned"});
    out.emit(
        {flat::Gather{
            .mask = out.constant(machine::all_lanes), .opcode = statement_.opcode, .needs_all_lanes = true}},
        1);
}

Diagnostic Decoder::lack() const {
    return {.code = Code::unsupported,
            .span = out.span(),
            .message = say("The simulator lacks `{0}`, on line {1} of the PTX. Run the kernel on a GPU.",
                           statement_.opcode, statement_.span.line)};
}

void Decoder::refuse_operands() const {
    refuse(Code::syntax, out.span(),
           say("`{0}` cannot take the operands that it has on line {1} of the PTX.", statement_.opcode,
               statement_.span.line));
}

void Decoder::finish() const {
    if (!words_.empty()) {
        lacks();
    }
    if (used_ < count_) {
        refuse_operands();
    }
}

Slot shifted_down(Builder& out, Slot value, int bits) {
    return bits == 0 ? value : out.calculate([bits](Bits all) { return all >> bits; }, value);
}

Slot packed(Builder& out, Slot low, Slot high, int bits) {
    return out.calculate([bits](Bits a, Bits b) { return (a & ((Bits{1} << bits) - 1)) | (b << bits); }, low,
                         high);
}

Slot per_element(Builder& out, Type type, const Slots& inputs,
                 const std::function<Slot(const Slots&)>& scalar) {
    const Slot low = scalar(inputs);
    if (type.count == 1) {
        return low;
    }
    Slots upper;
    for (const Slot input : inputs) {
        upper.push_back(shifted_down(out, input, type.element_bits()));
    }
    return packed(out, low, scalar(upper), type.element_bits());
}

}  // namespace warpglass::ptx
