// A PTX file as it is written: its variables, and its functions as lists of statements. Names are resolved.
// Nothing here knows what an instruction means.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/support/span.h"
#include "core/types/arithmetic.h"

namespace warpglass::ptx {

inline constexpr size_t most_ptx_bytes = size_t{32} << 20;
inline constexpr int deepest_nesting = 64;  // of braces, and of operands
inline constexpr int64_t most_variable_bytes = int64_t{1} << 28;

// `.b32` is a uint32, and `.f16x2` two float16.
struct Type {
    DType dtype = DType::uint32;
    int count = 1;

    int element_bits() const { return storage_bits(dtype); }
    int bits() const { return element_bits() * count; }
    bool is_signed() const { return info(dtype).kind == NumberKind::signed_integer; }
};

// Without its dot.
std::optional<Type> find_type(std::string_view word);

struct Operand {
    enum class Kind : uint8_t {
        name,  // with `bits` added
        integer,
        single,   // a float32's bits
        real,     // a float64's
        vector,   // {a, b}
        pair,     // a|b
        address,  // [a + 4], or [map, {x, y}]
        list,     // (a, b), in a call
    };

    Kind kind = Kind::integer;
    bool is_negated = false;  // !p
    bool is_generic = false;  // generic(x), in an initialiser
    int symbol = -1;          // of a name; -1 for a special register and for `_`
    Bits bits = 0;
    std::string name;
    std::vector<Operand> parts;
};

// A `.loc`.
struct Location {
    int file = 0;
    int line = 0;
    int column = 0;
    int caller = -1;  // the location that it is inlined at
};

struct Statement {
    std::string opcode;
    std::optional<Operand> guard;
    std::vector<Operand> operands;
    Span span;  // in the PTX
    int location = -1;
};

enum class SymbolKind : uint8_t {
    reg,
    parameter,
    global,
    shared,
    local,
    constant,
    label,
    label_list,
    function
};

struct Symbol {
    SymbolKind kind = SymbolKind::reg;
    std::string name;
    Span span;
    Type type;
    int64_t bytes = 0;
    int alignment = 1;
    bool is_extern = false;
    std::vector<Operand> values;  // a variable's first ones, or the labels of a list
    int position = -1;            // of a label among the statements, or of a function that has a body
};

using Extents = std::array<int64_t, 3>;

struct Function {
    std::string name;
    Span span;
    bool is_kernel = false;
    std::vector<int> parameters;  // symbols
    std::vector<int> results;
    std::vector<Statement> body;
    std::map<std::string, Extents> directives;  // such as "reqntid"
};

struct Module {
    std::string target;
    std::vector<Symbol> symbols;
    std::vector<Function> functions;
    std::vector<Location> locations;
    std::map<int, std::string> files;
};

// Throws a `syntax`, `unsupported` or `limit` UserError, at a place in the text.
Module parse(std::string_view text);

// A mangled name with its scopes and template arguments, as in "ns::ring<2>". Any other name stays.
std::string full_name(const std::string& name);

// What a C++ name is called in its source: "tile" for `_ZZ4ringE4tile`. Any other name stays.
std::string source_name(const std::string& name);

}  // namespace warpglass::ptx
