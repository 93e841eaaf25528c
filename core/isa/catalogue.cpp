#include "core/isa/catalogue.h"

#include <algorithm>
#include <unordered_map>

#include "core/isa/fragments.h"
#include "core/isa/tensor_memory.h"

namespace warpglass {
namespace {

using Types = std::vector<DType>;
using Rows = std::vector<Instruction>;

constexpr DType f16 = DType::float16;
constexpr DType f32 = DType::float32;
constexpr DType s32 = DType::int32;

struct Atom {
    int m;
    int k;
    Arch first;  // later targets have it too, except for wgmma
};

// Every pair of `inputs`, with each of the `accumulators`, in each shape.
struct Group {
    Types inputs;
    Types accumulators;
    std::vector<Atom> dense;
    std::vector<Atom> sparse;
};

// Shapes with m = 64 are wgmma. The quad-pair m8n8k4 of float16 is four separate products, and is left out.
std::vector<Group> plain_groups() {
    using enum Arch;
    return {
        {{f16},
         {f32, f16},
         {{16, 8, sm_75}, {16, 16, sm_80}, {64, 16, sm_90a}},
         {{16, 16, sm_80}, {16, 32, sm_80}, {64, 32, sm_90a}}},
        {{DType::bfloat16},
         {f32},
         {{16, 8, sm_80}, {16, 16, sm_80}, {64, 16, sm_90a}},
         {{16, 16, sm_80}, {16, 32, sm_80}, {64, 32, sm_90a}}},
        {{DType::tfloat32},
         {f32},
         {{16, 4, sm_80}, {16, 8, sm_80}, {64, 8, sm_90a}},
         {{16, 8, sm_80}, {16, 16, sm_80}, {64, 16, sm_90a}}},
        {{DType::float64},
         {DType::float64},
         {{8, 4, sm_80}, {16, 4, sm_90a}, {16, 8, sm_90a}, {16, 16, sm_90a}},
         {}},
        {{DType::float8_e4m3, DType::float8_e5m2},
         {f32},
         {{16, 16, sm_89}, {16, 32, sm_89}, {64, 32, sm_90a}},
         {{16, 64, sm_89}, {64, 64, sm_90a}}},
        {{DType::float8_e4m3, DType::float8_e5m2},
         {f16},
         {{16, 16, sm_89}, {16, 32, sm_89}, {64, 32, sm_90a}},
         {{64, 64, sm_90a}}},
        {{DType::int8, DType::uint8},
         {s32},
         {{8, 16, sm_75}, {16, 16, sm_80}, {16, 32, sm_80}, {64, 32, sm_90a}},
         {{16, 32, sm_80}, {16, 64, sm_80}, {64, 64, sm_90a}}},
        {{DType::int4, DType::uint4},
         {s32},
         {{8, 32, sm_75}, {16, 32, sm_80}, {16, 64, sm_80}},
         {{16, 64, sm_80}, {16, 128, sm_80}}},
        {{DType::uint1}, {s32}, {{8, 128, sm_80}, {16, 128, sm_80}, {16, 256, sm_80}, {64, 256, sm_90a}}, {}},
    };
}

// The forms with a `.kind`, which take values narrower than a byte.
struct Kind {
    std::string_view qualifiers;
    int slot_bits;  // 8: any pair of 8, 6 and 4-bit floats, a byte each. 4: packed e2m1
    int blocks;     // scales along the depth of one instruction
    DType scale;
    bool is_duplicate;
};

constexpr Kind kinds[] = {
    {".kind::f8f6f4", 8, 0, DType::float8_e8m0, false},
    {".kind::mxf8f6f4.block_scale.scale_vec::1X", 8, 1, DType::float8_e8m0, false},
    {".kind::mxf8f6f4.block_scale", 8, 1, DType::float8_e8m0, true},
    {".kind::mxf4.block_scale.scale_vec::2X", 4, 2, DType::float8_e8m0, false},
    {".kind::mxf4.block_scale", 4, 2, DType::float8_e8m0, true},
    {".kind::mxf4nvf4.block_scale.scale_vec::2X", 4, 2, DType::float8_e8m0, true},
    {".kind::mxf4nvf4.block_scale.scale_vec::4X", 4, 4, DType::float8_e4m3, false},
};

// What tells one multiply from another.
struct Form {
    Atom atom;
    int n = 8;
    DType a = f16;
    DType b = f16;
    DType c = f32;
    bool sparse = false;
    bool saturates = false;
    bool exclusive_or = false;
    const Kind* kind = nullptr;

    bool is_wgmma() const { return atom.m == 64; }
};

std::vector<Arch> archs_from(Arch first) {
    std::vector<Arch> archs;
    archs.reserve(all_targets().size());
    for (const Target& target : all_targets()) {
        if (target.arch >= first) {
            archs.push_back(target.arch);
        }
    }
    return archs;
}

std::string opcode_of(const Form& form) {
    std::string opcode;
    opcode.reserve(form.kind != nullptr ? 128 : 80);
    const auto add_type = [&opcode](DType dtype) {
        opcode.append(".").append(dtype == DType::uint1 ? "b1" : info(dtype).ptx_name);
    };
    if (form.is_wgmma()) {
        opcode += form.sparse ? "wgmma.mma_async.sp" : "wgmma.mma_async";
    } else {
        opcode += form.sparse ? "mma.sp::ordered_metadata" : "mma";
    }
    opcode.append(".sync.aligned.m").append(std::to_string(form.atom.m));
    opcode.append("n").append(std::to_string(form.n)).append("k").append(std::to_string(form.atom.k));
    opcode += form.is_wgmma() ? "" : ".row.col";
    opcode += form.saturates ? ".satfinite" : "";
    opcode += form.kind != nullptr ? form.kind->qualifiers : "";
    add_type(form.c);
    add_type(form.a);
    add_type(form.b);
    if (!form.is_wgmma()) {
        add_type(form.c);
    }
    if (form.a == DType::uint1) {
        opcode += form.exclusive_or ? ".xor.popc" : ".and.popc";
    }
    if (form.kind != nullptr && form.kind->blocks > 0) {
        opcode += form.kind->scale == DType::float8_e8m0 ? ".ue8m0" : ".ue4m3";
    }
    return opcode;
}

Instruction row_of(const Form& form) {
    const auto [m, k, first] = form.atom;
    const int slot_bits = form.kind != nullptr ? form.kind->slot_bits : storage_bits(form.a);
    // In a byte of its own, e2m1 sits in bits 2 to 5.
    const auto shift = [&](DType dtype) { return dtype == DType::float4_e2m1 && slot_bits == 8 ? 2 : 0; };
    Instruction row{
        .opcode = opcode_of(form),
        .family = form.is_wgmma() ? Family::wgmma : Family::mma,
        .archs = form.is_wgmma() ? std::vector{first} : archs_from(first),
        .m = m,
        .n = form.n,
        .k = k,
        .threads = form.is_wgmma() ? warpgroup_size : warp_size,
        .a = {form.a, a_fragment(m, form.sparse ? k / 2 : k, slot_bits), slot_bits, shift(form.a)},
        .b = {form.b, form.is_wgmma() ? Fragment{} : b_fragment(k, slot_bits), slot_bits, shift(form.b)},
        .c = {form.c, c_fragment(m, form.n), storage_bits(form.c), 0},
        .needs_k_major = form.is_wgmma() && slot_bits != 16,
        .selectable = !form.saturates && !form.exclusive_or,
        .saturates = form.saturates,
        .exclusive_or = form.exclusive_or,
    };
    if (form.sparse) {
        row.group_size = slot_bits == 32 ? 2 : 4 * std::max(1, 8 / slot_bits);
        row.metadata = metadata_fragment(m, k / row.group_size, slot_bits);
        row.selectable = row.selectable && slot_bits >= 8;  // TileLang has no metadata for kept pairs
    }
    if (form.kind != nullptr && form.kind->blocks > 0) {
        const int blocks = form.kind->blocks;
        row.scale = {form.kind->scale, k / blocks, a_scale_fragment(blocks), b_scale_fragment(blocks)};
        row.selectable = row.selectable && !form.kind->is_duplicate;
    }
    return row;
}

// The form at each width, and its variants that are no plain sum of products.
void add_plain(Rows& rows, Form form) {
    const int widest = form.is_wgmma() ? 256 : 8;
    for (; form.n <= widest; form.n += form.c == s32 && form.n >= 32 ? 16 : 8) {
        rows.push_back(row_of(form));
        Form variant = form;
        variant.saturates = form.c == s32 && form.a != DType::uint1;
        variant.exclusive_or = form.a == DType::uint1 && !form.is_wgmma();
        if (variant.exclusive_or && form.atom.m == 8) {
            variant.atom.first = Arch::sm_75;
        }
        if (variant.saturates || variant.exclusive_or) {
            rows.push_back(row_of(variant));
        }
    }
}

template <typename Visit>
void for_each_typing(const Types& inputs, const Types& accumulators, Form form, const Visit& visit) {
    for (const DType c : accumulators) {
        for (const DType a : inputs) {
            for (const DType b : inputs) {
                form.a = a;
                form.b = b;
                form.c = c;
                visit(form);
            }
        }
    }
}

void add_plain_rows(Rows& rows, bool wgmma, bool sparse) {
    for (const Group& group : plain_groups()) {
        for (const Atom& atom : sparse ? group.sparse : group.dense) {
            const Form shaped{.atom = atom, .sparse = sparse};
            if (shaped.is_wgmma() == wgmma) {
                for_each_typing(group.inputs, group.accumulators, shaped,
                                [&](const Form& form) { add_plain(rows, form); });
            }
        }
    }
}

void add_kind_rows(Rows& rows, const Kind& kind, bool sparse) {
    const Types inputs = kind.slot_bits == 4
                             ? Types{DType::float4_e2m1}
                             : Types{DType::float8_e4m3, DType::float8_e5m2, DType::float6_e3m2,
                                     DType::float6_e2m3, DType::float4_e2m1};
    const Atom atom{16, (sparse ? 512 : 256) / kind.slot_bits, Arch::sm_120a};
    const Types accumulators = kind.blocks > 0 ? Types{f32} : Types{f32, f16};
    for_each_typing(inputs, accumulators, {.atom = atom, .sparse = sparse, .kind = &kind}, [&](Form form) {
        // sm_100a takes this spelling only where it means the same as a plain fp8 row.
        const bool same_as_plain = kind.blocks == 0 && info(form.a).bits == 8 && info(form.b).bits == 8 &&
                                   (!sparse || form.c == f32);
        form.atom.first = same_as_plain ? Arch::sm_100a : Arch::sm_120a;
        rows.push_back(row_of(form));
        rows.back().selectable = rows.back().selectable && !same_as_plain;
    });
}

void add_matrix_moves(Rows& rows, Family family) {
    const bool loads = family == Family::ldmatrix;
    for (const int matrices : {1, 2, 4}) {
        for (const bool transposed : {false, true}) {
            rows.push_back({
                .opcode = std::string(loads ? "ldmatrix" : "stmatrix") + ".sync.aligned.m8n8.x" +
                          std::to_string(matrices) + (transposed ? ".trans" : "") + ".shared.b16",
                .family = family,
                .archs = archs_from(loads ? Arch::sm_75 : Arch::sm_90a),
                .m = 8 * matrices,
                .n = 8,
                .c = {DType::uint16, matrix_move_fragment(matrices, transposed), 16, 0},
                .selectable = false,
                .matrices = matrices,
                .transposed = transposed,
            });
        }
    }
}

Rows make_rows() {
    Rows rows;
    rows.reserve(2048);
    for (const bool sparse : {false, true}) {
        add_plain_rows(rows, false, sparse);
        for (const Kind& kind : kinds) {
            add_kind_rows(rows, kind, sparse);
        }
    }
    add_plain_rows(rows, true, false);
    add_plain_rows(rows, true, true);
    add_matrix_moves(rows, Family::ldmatrix);
    add_matrix_moves(rows, Family::stmatrix);
    add_tensor_memory_rows(rows);
    return rows;
}

}  // namespace

bool Instruction::runs_on(Arch arch) const {
    return std::find(archs.begin(), archs.end(), arch) != archs.end();
}

std::span<const Instruction> catalogue() {
    static const Rows rows = make_rows();
    return rows;
}

const Instruction* find_instruction(std::string_view opcode) {
    static const auto by_opcode = [] {
        std::unordered_map<std::string_view, const Instruction*> index(catalogue().size());
        for (const Instruction& row : catalogue()) {
            index.emplace(row.opcode, &row);
        }
        return index;
    }();
    const auto found = by_opcode.find(opcode);
    return found == by_opcode.end() ? nullptr : found->second;
}

bool is_run_on_hardware(const Instruction& row) {
    return row.runs_on(Arch::sm_90a);
}

int register_bytes(const Operand& operand) {
    return count_of(operand.fragment.slots) * operand.slot_bits / 8;
}

}  // namespace warpglass
