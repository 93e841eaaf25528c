// PTX manual, "mma", "mma.sp", "ldmatrix", "stmatrix" and "wgmma".
#include "core/ptx/matrices.h"

#include <algorithm>
#include <mutex>

#include "core/sim/machine/multiply_tables.h"

namespace warpglass::ptx {
namespace {

std::string key_of(std::vector<std::string_view> words) {
    std::erase_if(words, [](std::string_view word) {
        return word == "sync" || word == "aligned" || word.starts_with("shared");
    });
    std::ranges::replace(words, std::string_view("sp::ordered_metadata"), std::string_view("sp"));
    const auto keeps_place = [](std::string_view word) {
        return find_type(word) || word == "row" || word == "col";
    };
    std::ranges::sort(std::ranges::stable_partition(words, keeps_place));
    return join({words.begin(), words.end()}, ".");
}

std::shared_ptr<const machine::MultiplyTables> shared_tables(const Instruction& row) {
    static std::mutex mutex;
    static std::map<const Instruction*, std::shared_ptr<const machine::MultiplyTables>> all;
    const std::scoped_lock lock(mutex);
    auto& tables = all[&row];
    tables = tables ? tables : std::make_shared<const machine::MultiplyTables>(machine::tables_of(row));
    return tables;
}

Slots registers_of(Decoder& in, size_t index, const warpglass::Operand& operand) {
    const bool is_number = operand.dtype == DType::float32 || operand.dtype == DType::float64;
    return in.values(index, is_number ? Type{operand.dtype} : word_type, register_count(operand));
}

// The machine reads the lanes and bytes of selector 0, so the selected ones are moved there.
Slot selected(Decoder& in, Slot value, Slot lane_selector, int lanes, Slot byte_selector) {
    return in.out.exchange(
        [lanes](const flat::Columns& columns, int lane, machine::LaneMask) {
            return columns[0][(lane + (columns[1][lane] * lanes)) % warp_size] >> (columns[2][lane] % 4 * 8);
        },
        {value, lane_selector, byte_selector}, in.out.constant(machine::all_lanes));
}

machine::Place take_metadata(Decoder& in, size_t& next, const Instruction& row, Staging& staging,
                             flat::Multiply& multiply) {
    if (!row.metadata) {
        return {};
    }
    next += 2;
    return staging.add(multiply, {selected(in, in.value(next - 2, word_type), in.value(next - 1, word_type),
                                           row.k / row.group_size / 4, in.out.constant(0))});
}

void translate_mma(Decoder& in) {
    in.gather_warp();
    const Instruction& row = take_row(in);
    Staging staging(in.out);
    flat::Multiply multiply = warp_multiply(in.out, staging, row,
                                            {in.targets(0, register_count(row.c)), registers_of(in, 1, row.a),
                                             registers_of(in, 2, row.b), registers_of(in, 3, row.c)});
    size_t next = 4;
    multiply.multiply.metadata = take_metadata(in, next, row, staging, multiply);
    const auto scales = [&](size_t index, int lanes) {
        const Slots selectors = in.values(index + 1, word_type, 2);
        return staging.add(multiply, {selected(in, in.values(index, word_type, 1).front(), selectors[1],
                                               lanes, selectors[0])});
    };
    if (row.scale) {
        multiply.multiply.scale_a = scales(next, 2);
        multiply.multiply.scale_b = scales(next + 2, 1);
    }
    emit_multiply(in.out, std::move(multiply));
}

void translate_matrix_move(Decoder& in) {
    const bool loads = in.family() == "ldmatrix";
    const flat::Space space = in.take_space();
    in.gather_warp();
    const Instruction& row = take_row(in);
    const auto [staged, place] =
        Staging(in.out).take(loads ? in.targets(0, row.matrices) : in.values(1, word_type, row.matrices));
    in.out.emit(
        {flat::MatrixMove{{&row, place},
                          in.address(loads ? 1 : 0, space, loads ? AccessKind::load : AccessKind::store),
                          staged}});
}

void translate_warpgroup_multiply(Decoder& in) {
    Builder& out = in.out;
    const Instruction& row = take_row(in);
    Staging staging(out);
    flat::Multiply multiply{.multiply = {.tables = shared_tables(row)}};
    machine::op::Multiply& core = multiply.multiply;
    core.c = staging.add(multiply, in.targets(0, register_count(row.c)));
    multiply.result = multiply.inputs.back();
    const auto described = [&](size_t index) {
        return flat::Described{
            {.base = in.value(index, wide_type), .site = out.site(AccessKind::load, Engine::wgmma)}};
    };
    if (in.operand(1).kind == Operand::Kind::vector) {
        core.a.place = staging.add(multiply, registers_of(in, 1, row.a));
    } else {
        multiply.a = described(1);
    }
    multiply.b = described(2);
    size_t next = 3;
    core.metadata = take_metadata(in, next, row, staging, multiply);
    core.accumulate = in.value(next++, predicate_type);
    for (int scale = 0; scale < 2 && is_float(row.c.dtype); ++scale) {
        core.negates = core.negates != (in.immediate(next++, -1, 1) < 0);
    }
    for (std::optional<flat::Described>* operand : {&multiply.a, &multiply.b}) {
        if (*operand && !row.needs_k_major) {
            (*operand)->mn_major = in.immediate(next++, 0, 1) == 1;
        }
    }
    emit_multiply(out, std::move(multiply));
}

void translate_wgmma(Decoder& in) {
    in.gather_warp();
    if (in.take("fence")) {
        in.out.emit_own(machine::op::WgmmaFence{});
    } else if (in.take("commit_group")) {
        in.out.emit({flat::WgmmaCommit{}});
    } else if (in.take("wait_group")) {
        in.out.emit({flat::WgmmaWait{in.immediate(0, 0, 1 << 20)}});
    } else {
        translate_warpgroup_multiply(in);
    }
}

}  // namespace

const Instruction& take_row(Decoder& in) {
    static const auto rows = [] {
        std::unordered_map<std::string, const Instruction*> all;
        for (const Instruction& row : catalogue()) {
            all.emplace(key_of(words_of(row.opcode)), &row);
        }
        return all;
    }();
    std::vector<std::string_view> words = in.take_rest();
    words.push_back(in.family());
    const auto found = rows.find(key_of(std::move(words)));
    if (found == rows.end()) {
        in.lacks();
    }
    return *found->second;
}

size_t register_count(const warpglass::Operand& operand) {
    return register_bytes(operand) / (operand.dtype == DType::float64 ? 8 : 4);
}

std::pair<flat::Staged, machine::Place> Staging::take(Slots slots, bool is_wide) {
    const int first = words_;
    words_ += static_cast<int>(slots.size()) * (is_wide ? 2 : 1);
    return {{std::move(slots), first, is_wide},
            {.array = out_.translation().layout.staging,
             .index = out_.constant(static_cast<Bits>(first) * machine::register_word_bytes),
             .site = out_.site(AccessKind::load)}};
}

machine::Place Staging::add(flat::Multiply& multiply, Slots slots, bool is_wide) {
    auto [staged, place] = take(std::move(slots), is_wide);
    multiply.inputs.push_back(std::move(staged));
    return place;
}

flat::Multiply warp_multiply(Builder& out, Staging& staging, const Instruction& row,
                             const std::array<Slots, 4>& d_a_b_c) {
    const auto& [d, a, b, c] = d_a_b_c;
    const bool is_wide = row.c.dtype == DType::float64;
    flat::Multiply multiply{.multiply = {.tables = shared_tables(row), .accumulate = out.constant(1)}};
    multiply.multiply.a.place = staging.add(multiply, a, is_wide);
    multiply.multiply.b.place = staging.add(multiply, b, is_wide);
    multiply.multiply.c = staging.add(multiply, c, is_wide);
    multiply.result = {d, multiply.inputs.back().first_word, is_wide};
    return multiply;
}

void emit_multiply(Builder& out, flat::Multiply multiply) {
    constexpr int products_per_cost = 256;
    const machine::MultiplyTables& tables = *multiply.multiply.tables;
    out.emit({std::move(multiply)}, tables.rows * tables.row->n * tables.row->k / products_per_cost);
}

std::span<const OpcodeFamily> matrix_families() {
    static constexpr auto families = std::to_array<OpcodeFamily>({{"mma", translate_mma},
                                                                  {"ldmatrix", translate_matrix_move},
                                                                  {"stmatrix", translate_matrix_move},
                                                                  {"wgmma", translate_wgmma}});
    return families;
}

}  // namespace warpglass::ptx
