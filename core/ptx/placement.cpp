#include "core/ptx/placement.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/isa/tensor_memory.h"

namespace warpglass::ptx {
namespace {

using flat::Space;
using machine::Array;

// A GPU keeps the first KiB for itself. Dynamic shared memory comes next, whatever alignment it declares:
// Triton says 16 bytes and needs 1,024.
constexpr int64_t first_shared_byte = machine::shared_alignment;
constexpr int64_t shared_gap_bytes = 256;
constexpr int64_t local_gap_bytes = 16;

BufferRef buffer_of(std::string name, DType dtype, Scope scope, const Shape& shape = {}) {
    Buffer buffer{.name = std::move(name), .dtype = dtype, .scope = scope};
    for (const int64_t extent : shape) {
        buffer.shape.push_back(integer(extent));
    }
    return std::make_shared<const Buffer>(std::move(buffer));
}

Array raw_array(BufferRef buffer, int64_t base_byte, int64_t bytes) {
    return {.buffer = std::move(buffer),
            .element_bits = 8,
            .elements = bytes,
            .bits = bytes * 8,
            .base_byte = base_byte,
            .is_raw = true};
}

flat::EncodedMap encoded(const Launch& launch, const Argument& argument) {
    const MapShapes shapes = shapes_of(launch, argument);
    const MapOptions& options = argument.options;
    flat::EncodedMap map{
        .address = flat::address_of_tensor(*argument.tensor),
        .steps = {1, 1, 1, 1, 1},
        .last_axis = static_cast<uint8_t>(shapes.shape.size() - 1),
        .element_type = shapes.element_type,
        .swizzle = static_cast<uint8_t>(swizzle_mode(argument.swizzle_bytes).tensor_map_code),
        .swizzle_atom = static_cast<uint8_t>(options.has_wide_atoms),
        .fill = static_cast<uint8_t>(options.fills_with_nan),
        .is_im2col = static_cast<uint8_t>(options.is_im2col())};
    std::ranges::reverse_copy(shapes.shape, map.extents.begin());
    std::ranges::reverse_copy(shapes.box, map.box.begin());
    std::ranges::reverse_copy(shapes.stride_bytes, map.stride_bytes.begin());
    std::ranges::reverse_copy(options.steps, map.steps.begin());
    std::ranges::reverse_copy(options.lower, map.lower.begin());
    std::ranges::reverse_copy(options.upper, map.upper.begin());
    return map;
}

int most_shared_bytes(const Module& module) {
    const std::optional<Arch> arch = find_arch(module.target);
    return arch ? target_of(*arch).block_shared_bytes
                : std::ranges::max(all_targets(), {}, &Target::block_shared_bytes).block_shared_bytes;
}

}  // namespace

Bits literal_bits(const Operand& literal, Type type) {
    const bool is_wide_float =
        type.count == 1 && (type.dtype == DType::float32 || type.dtype == DType::float64);
    if (literal.kind == Operand::Kind::integer) {
        return is_wide_float || type.dtype == DType::boolean
                   ? from_integer(static_cast<int64_t>(literal.bits), type.dtype)
                   : literal.bits;
    }
    const DType given = literal.kind == Operand::Kind::single ? DType::float32 : DType::float64;
    const DType untyped = type.bits() == 64 ? DType::float64 : DType::float32;
    return convert(literal.bits, given, is_float(type.dtype) && type.count == 1 ? type.dtype : untyped) &
           (type.dtype == DType::boolean ? 1 : ~Bits{0});
}

Placement::Placement(const Module& module, const Function& kernel, const Launch& launch, Translation& out)
    : module_(module),
      launch_(launch),
      out_(out),
      shared_used_(launch.shared_bytes),
      local_end_(int64_t{staging_words} * machine::register_word_bytes) {
    if (shared_used_ > most_shared_bytes(module)) {
        refuse(Code::resources, out.kernel.span,
               say("The kernel needs {0} bytes of shared memory, and a block can have {1}.", shared_used_,
                   most_shared_bytes(module)));
    }
    out.kernel.shared_bytes = first_shared_byte + launch.shared_bytes;
    out.layout.staging =
        add_array(raw_array(buffer_of("registers", DType::uint8, Scope::local), 0, local_end_));
    for (const TensorSpec& tensor : launch.tensors) {
        add_tensor(tensor.name, tensor.dtype, tensor.shape, false);
    }
    out.layout.constant_tensor = launch.tensors.size();
    add_tensor("parameters", DType::uint8, {0}, true);
    out.variables.push_back({.dtype = DType::uint8});
    for (size_t index = 0; index < kernel.parameters.size(); ++index) {
        const Bits address = add_constant(module.symbols[kernel.parameters[index]], out.kernel.span);
        placed_[kernel.parameters[index]] = {Space::constant, address};
        write_argument(address, launch.arguments[index]);
    }
}

int Placement::add_array(Array array) {
    out_.program.arrays.push_back(std::move(array));
    return static_cast<int>(out_.program.arrays.size()) - 1;
}

void Placement::add_tensor(const std::string& name, DType dtype, const Shape& shape, bool is_raw) {
    const int64_t elements = element_count(shape);
    out_.layout.tensors.push_back(
        add_array({.buffer = buffer_of(name, dtype, Scope::global, shape),
                   .element_bits = storage_bits(dtype),
                   .elements = elements,
                   .bits = round_up(elements * storage_bits(dtype),
                                    is_sub_byte(dtype) ? machine::register_word_bits : 1),
                   .tensor = static_cast<int>(out_.layout.tensors.size()),
                   .shape = shape,
                   .is_raw = is_raw}));
}

Bits Placement::add_constant(const Symbol& symbol, Span span) {
    const int64_t address = round_up(std::ssize(constants().bytes), symbol.alignment);
    if (address + symbol.bytes > most_constant_bytes) {
        refuse(Code::limit, span,
               say("The kernel has more than {0} bytes of parameters and constants.", most_constant_bytes));
    }
    constants().bytes.resize(address + symbol.bytes);
    return address;
}

void Placement::write_argument(Bits address, const Argument& argument) {
    uint8_t* target = &constants().bytes[address];
    if (argument.is_struct()) {
        for (const Argument& field : argument.fields) {
            write_argument(address + field.at, field);
        }
    } else if (argument.is_map()) {
        const flat::EncodedMap map = encoded(launch_, argument);
        std::memcpy(target, &map, sizeof map);
    } else {
        const Bits bits = argument.tensor ? flat::address_of_tensor(*argument.tensor) : argument.bits;
        std::memcpy(target, &bits, argument.bytes());
    }
}

void Placement::write_values(const Symbol& symbol, size_t variable, Bits first_byte, Span span) {
    const auto size = static_cast<size_t>(ceil_div(symbol.type.bits(), 8));
    if (++depth_ > deepest_nesting) {
        refuse(Code::limit, span, say("This is nested more than {0} deep.", deepest_nesting));
    }
    for (const Operand& value : symbol.values) {
        Bits bits = 0;
        if (value.kind == Operand::Kind::name && value.symbol >= 0) {
            const Placed other = place(value.symbol, span);
            bits = other.address + value.bits + (value.is_generic ? window_of(other.space) : 0);
        } else if (value.kind != Operand::Kind::name && value.parts.empty()) {
            bits = literal_bits(value, symbol.type);
        } else {
            refuse(Code::syntax, span,
                   say("The first values of `{0}` must be numbers or addresses.", symbol.name));
        }
        std::memcpy(&out_.variables[variable].bytes[first_byte], &bits, std::min(size, sizeof bits));
        first_byte += size;
    }
    --depth_;
}

// A tile may count on more alignment than it declares, and get it by its size.
Placed Placement::place_shared(const Symbol& symbol, Span span) {
    thread::Kernel& kernel = out_.kernel;
    const BufferRef buffer = buffer_of(source_name(symbol.name), DType::uint8, Scope::shared,
                                       {symbol.is_extern ? launch_.shared_bytes : symbol.bytes});
    if (symbol.is_extern) {
        if (!std::exchange(has_dynamic_, true)) {
            kernel.shared.insert(kernel.shared.begin(), {buffer, first_shared_byte, launch_.shared_bytes});
        }
        return {Space::shared, first_shared_byte};
    }
    shared_used_ += symbol.bytes;
    const int64_t alignment = std::max<int64_t>(
        symbol.alignment, symbol.bytes >= machine::shared_alignment ? machine::shared_alignment : 128);
    const int64_t address = round_up(kernel.shared_bytes + shared_gap_bytes, alignment);
    if (shared_used_ > most_shared_bytes(module_) || address + symbol.bytes >= int64_t{1}
                                                                                   << flat::rank_shift) {
        refuse(Code::resources, span,
               say("The kernel needs {0} bytes of shared memory, and a block can have {1}.", shared_used_,
                   most_shared_bytes(module_)));
    }
    kernel.shared.push_back({buffer, address, symbol.bytes});
    kernel.shared_bytes = address + symbol.bytes;
    return {Space::shared, static_cast<Bits>(address)};
}

Bits Placement::place_reserved() {
    constexpr int64_t start = 128;
    if (!std::exchange(has_reserved_, true)) {
        constexpr int64_t bytes = first_shared_byte - shared_gap_bytes - start;
        out_.kernel.shared.push_back(
            {buffer_of("reserved shared memory", DType::uint8, Scope::shared, {bytes}), start, bytes});
    }
    return start;
}

Placed Placement::place_local(const Symbol& symbol, Span span) {
    const int64_t address =
        round_up(local_end_ + local_gap_bytes, std::max<int64_t>(symbol.alignment, local_gap_bytes));
    local_end_ = address + symbol.bytes;
    if (local_end_ > most_local_bytes) {
        refuse(Code::limit, span,
               say("A thread has more than {0} bytes of local memory, which is more than the simulator gives "
                   "it.",
                   most_local_bytes));
    }
    out_.layout.local.push_back(
        add_array(raw_array(buffer_of(symbol.name, DType::uint8, Scope::local), address, symbol.bytes)));
    return {Space::local, static_cast<Bits>(address)};
}

Placed Placement::place(int symbol, Span span) {
    if (const auto found = placed_.find(symbol); found != placed_.end()) {
        return found->second;
    }
    const Symbol& variable = module_.symbols[symbol];
    if (variable.kind == SymbolKind::shared) {
        return placed_[symbol] = place_shared(variable, span);
    }
    if (variable.kind == SymbolKind::local || variable.kind == SymbolKind::parameter) {
        return placed_[symbol] = place_local(variable, span);
    }
    if (variable.is_extern ||
        (variable.kind != SymbolKind::constant && variable.kind != SymbolKind::global)) {
        refuse(Code::unsupported, span,
               say("The simulator has no address for `{0}`: it is no variable that this file defines.",
                   variable.name));
    }
    if (variable.kind == SymbolKind::constant) {
        const Placed made = placed_[symbol] = {Space::constant, add_constant(variable, span)};
        write_values(variable, 0, made.address, span);
        return made;
    }
    global_bytes_ += variable.bytes;
    if (global_bytes_ > most_variable_bytes) {
        refuse(Code::limit, span,
               say("The kernel's global variables have more than {0} bytes.", most_variable_bytes));
    }
    const Placed made =
        placed_[symbol] = {Space::global, flat::address_of_tensor(out_.layout.tensors.size())};
    add_tensor(source_name(variable.name), DType::uint8, {variable.bytes}, true);
    out_.variables.push_back(zeros(DType::uint8, {variable.bytes}));
    write_values(variable, out_.variables.size() - 1, 0, span);
    return made;
}

Bits Placement::window_of(Space space) const {
    const std::array windows{Bits{0}, Bits{0}, flat::shared_window, flat::local_window,
                             flat::address_of_tensor(out_.layout.constant_tensor)};
    return windows.at(static_cast<size_t>(space));
}

std::optional<Bits> Placement::constant_at(Bits address, int bytes) const {
    const std::vector<uint8_t>& all = out_.variables.front().bytes;
    if (address > all.size() || all.size() - address < static_cast<size_t>(bytes)) {
        return std::nullopt;
    }
    Bits bits = 0;
    std::memcpy(&bits, &all[address], bytes);
    return bits;
}

void Placement::add_shared_arrays(int rank) {
    const machine::Program& program = out_.program;
    flat::Layout& layout = out_.layout;
    layout.shared.emplace_back();
    for (const thread::SharedAllocation& allocation : out_.kernel.shared) {
        Array array = raw_array(allocation.buffer, program.shared_base(rank) + allocation.byte_offset,
                                allocation.bytes);
        array.allocation = &allocation;
        array.rank = rank;
        (&allocation == &out_.kernel.shared.back() ? layout.whole_shared : layout.shared.back())
            .push_back(add_array(std::move(array)));
    }
    if (program.tensor_memory_bytes > 0) {
        layout.tensor_memory.push_back(
            add_array({.buffer = buffer_of("TMEM", DType::uint32, Scope::tensor_memory),
                       .element_bits = tensor_memory_cell_bits,
                       .elements = int64_t{tensor_memory_lanes} * tensor_memory_columns,
                       .bits = program.tensor_memory_bytes * 8,
                       .base_byte = program.tensor_memory_base(rank),
                       .shape = {tensor_memory_lanes, tensor_memory_columns},
                       .rank = rank}));
    }
}

void Placement::finish() {
    machine::Program& program = out_.program;
    if (!has_dynamic_ && launch_.shared_bytes > 0) {
        place_shared({.name = "dynamic shared memory", .is_extern = true}, {});
    }
    out_.kernel.shared.push_back(
        {buffer_of("shared memory", DType::uint8, Scope::shared), 0, out_.kernel.shared_bytes});
    program.tensor_memory_bytes =
        program.uses(machine::Engine::tcgen05)
            ? int64_t{tensor_memory_lanes} * tensor_memory_columns * tensor_memory_cell_bits / 8
            : 0;
    for (int rank = 0; rank < out_.kernel.cluster_size; ++rank) {
        add_shared_arrays(rank);
    }
    program.register_words = ceil_div(local_end_, machine::register_word_bytes);
    Array& array = program.arrays[out_.layout.tensors[out_.layout.constant_tensor]];
    array.elements = std::ssize(constants().bytes);
    array.bits = array.elements * 8;
    array.shape = constants().shape = {array.elements};
}

}  // namespace warpglass::ptx
