#include "core/atlas/row_kernel.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "core/atlas/search.h"
#include "core/driver/compile.h"
#include "core/ir/thread_walk.h"
#include "core/isa/tensor_memory.h"

namespace warpglass::atlas {
namespace {

// A kernel that copies its inputs to shared memory, does its work, and copies `result` out.
class Draft {
public:
    explicit Draft(int threads) : threads_(threads) {}

    Draft& input(const std::string& name, int rows, int columns, DType dtype) {
        std::string tile = name;
        tile[0] = static_cast<char>(std::tolower(tile[0]));
        add_tensor(name, rows, columns, dtype);
        loads_.push_back(fmt::format("T.copy({}, {})", name, tile));
        return allocate(tile, "shared", rows, columns, dtype);
    }

    Draft& allocate(const std::string& name, std::string_view scope, int rows, int columns, DType dtype) {
        tiles_.push_back(
            fmt::format("{} = T.alloc_{}(({}, {}), \"{}\")", name, scope, rows, columns, name_of(dtype)));
        return *this;
    }

    Draft& then(std::string statement) {
        work_.push_back(std::move(statement));
        return *this;
    }

    Draft& output(const std::string& from, int rows, int columns, DType dtype) {
        add_tensor("C", rows, columns, dtype);
        return then(fmt::format("T.copy({}, C)", from));
    }

    std::string text(const Instruction& row, Arch arch) const {
        std::string text = fmt::format(
            "\"\"\"The smallest kernel that uses {0}.\n\n{1}\n\nTarget: {2}\n\"\"\"\n"
            "import tilelang.language as T\n\n\ndef smallest():\n    @T.prim_func\n    def main(\n",
            short_name(row), row.opcode, name_of(arch));
        for (const std::string& tensor : tensors_) {
            text += "        " + tensor + ",\n";
        }
        text += fmt::format("    ):\n        with T.Kernel(1, threads={}):\n", threads_);
        for (const auto* part : {&tiles_, &loads_, &work_}) {
            for (const std::string& statement : *part) {
                text += "            " + statement + '\n';
            }
        }
        return text + "\n    return main\n";
    }

private:
    void add_tensor(const std::string& name, int rows, int columns, DType dtype) {
        tensors_.push_back(
            fmt::format("{}: T.Tensor(({}, {}), \"{}\")", name, rows, columns, name_of(dtype)));
    }

    int threads_;
    std::vector<std::string> tensors_;
    std::vector<std::string> tiles_;
    std::vector<std::string> loads_;
    std::vector<std::string> work_;
};

// A tile of the row's own shape, with both operands K-major.
Draft multiply_draft(const Instruction& row) {
    const auto stored = [](DType dtype) { return dtype == DType::tfloat32 ? DType::float32 : dtype; };
    Draft draft(row.threads);
    draft.input("A", row.m, row.metadata ? row.k / 2 : row.k, stored(row.a.dtype));
    if (row.metadata) {
        draft.input("E", row.m, row.k / row.group_size / 2, DType::uint8);
    }
    draft.input("B", row.n, row.k, stored(row.b.dtype));
    if (row.scale) {
        const int block = row.scale->block;
        draft.input("Scale_a", row.m, row.k / block, row.scale->dtype)
            .input("Scale_b", row.n, row.k / block, row.scale->dtype)
            .then("T.mma_gemm_blockscaled(a, b, c, scale_a, scale_b, transpose_B=True, clear_accum=True,")
            .then(fmt::format("{:23}k_start=0, sf_a_granularity_k={}, sf_b_granularity_k={})", "", block,
                              block));
    } else {
        draft.then(fmt::format("T.{}, b, c, transpose_B=True, clear_accum=True)",
                               row.metadata ? "gemm_sp(a, e" : "gemm(a"));
    }
    return draft.allocate("c", "fragment", row.m, row.n, row.c.dtype).output("c", row.m, row.n, row.c.dtype);
}

// The moves serve a multiply: ldmatrix brings its operands, and stmatrix takes its result.
std::vector<Draft> move_drafts(const Instruction& row) {
    constexpr DType half = DType::float16;
    std::vector<Draft> drafts;
    for (const auto& [m, n, k] : {std::array{16, 8, 8}, {16, 8, 16}, {16, 16, 16}, {8, 8, 16}}) {
        Draft draft(warp_size);
        const bool turns = row.transposed && row.family == Family::ldmatrix;
        draft.input("A", turns ? k : m, turns ? m : k, half)
            .input("B", turns ? k : n, turns ? n : k, half)
            .allocate("c", "fragment", m, n, half)
            .then(fmt::format("T.gemm(a, b, c, transpose_{}=True, clear_accum=True)", turns ? "A" : "B"));
        if (row.family == Family::ldmatrix) {
            draft.output("c", m, n, half);
        } else if (row.transposed) {
            draft.allocate("staged", "shared", n, m, half)
                .then(fmt::format("for i, j in T.Parallel({}, {}):", m, n))
                .then("    staged[j, i] = c[i, j]")
                .output("staged", n, m, half);
        } else {
            draft.allocate("staged", "shared", m, n, half)
                .then("T.copy(c, staged)")
                .output("staged", m, n, half);
        }
        drafts.push_back(std::move(draft));
    }
    // A multiply's result fills at least two registers, so one matrix needs a fragment of its own.
    drafts.push_back(Draft(warp_size)
                         .input("A", 8, 8, half)
                         .allocate("c", "fragment", 8, 8, half)
                         .allocate("staged", "shared", 8, 8, half)
                         .then("T.copy(a, c)")
                         .then("for i, j in T.Parallel(8, 8):")
                         .then(row.transposed ? "    staged[j, i] = c[i, j]" : "    staged[i, j] = c[i, j]")
                         .output("staged", 8, 8, half));
    return drafts;
}

// A round trip through tensor memory. The tile's height and dtype decide the shape of the moves.
std::vector<Draft> tensor_memory_drafts(const Instruction& row) {
    const int m = row.m * warpgroup_size / warp_size;
    std::vector<Draft> drafts;
    for (const DType dtype : {DType::float32, DType::float16}) {
        const int n = row.n * tensor_memory_cell_bits / storage_bits(dtype);
        drafts.push_back(Draft(warpgroup_size)
                             .input("A", m, n, dtype)
                             .allocate("held", "fragment", m, n, dtype)
                             .allocate("cells", "tmem", m, n, dtype)
                             .allocate("c", "fragment", m, n, dtype)
                             .then("T.copy(a, held)")
                             .then("T.copy(held, cells)")
                             .then("T.copy(cells, c)")
                             .output("c", m, n, dtype));
    }
    return drafts;
}

// The rows in the code that runs, of multiplies or of moves as `like` is.
std::vector<const Instruction*> rows_used(const Report& report, const Instruction& like) {
    std::vector<const Instruction*> rows;
    thread::for_each_statement(
        report.plan->launches.at(0).variants.at(0).kernel.body, [&](const thread::Statement& statement) {
            const auto* multiply = std::get_if<thread::Multiply>(&statement.node);
            const auto* move = std::get_if<thread::MatrixMove>(&statement.node);
            if (multiplies(like) ? multiply != nullptr : move != nullptr) {
                rows.push_back(multiplies(like) ? multiply->instruction : move->instruction);
            }
        });
    return rows;
}

// Where the catalogue itself tells why.
std::optional<Message> known_obstacle(const Instruction& row) {
    if (row.saturates) {
        return say("No `T.gemm` selects this row: it clamps its sum, and a gemm's sum wraps.");
    }
    if (row.exclusive_or) {
        return say("No `T.gemm` selects this row: it counts the bits of a ^ b, which is no product.");
    }
    if (row.metadata && row.scale) {
        return say(
            "No `T.gemm` selects this row: TileLang has no multiply that is both sparse and block-scaled.");
    }
    if (row.metadata && row.a.slot_bits < 8) {
        return say(
            "No `T.gemm` selects this row: it keeps pairs of values, which the metadata of `T.gemm_sp` "
            "cannot describe.");
    }
    if (!multiplies(row) && is_tcgen05(row)) {
        return say(
            "No `T.gemm` selects this row: warpglass moves tensor memory in other shapes, 8 or more columns "
            "at a time.");
    }
    if (multiplies(row) && !row.selectable) {
        return say("No `T.gemm` selects this row: it is a second spelling of another.");
    }
    return std::nullopt;
}

std::string file_name_of(const Instruction& row) {
    std::vector<std::string> words = tags_of(row);
    words.insert(words.begin(), short_name(row) + ' ' + typing_text(row));
    std::string name;
    for (const char letter : join(words, " ")) {
        if (std::isalnum(static_cast<unsigned char>(letter)) != 0) {
            name += letter;
        } else if (!name.ends_with('_')) {
            name += '_';
        }
    }
    return name + ".py";
}

}  // namespace

RowKernel kernel_for(const Instruction& row, std::optional<Arch> wanted, const Progress& progress) {
    std::vector<Arch> archs = row.archs;
    std::ranges::stable_partition(archs, [&](Arch arch) { return arch == wanted; });
    const std::optional<Message> obstacle = known_obstacle(row);
    const std::vector<Draft> drafts = multiplies(row)   ? std::vector{multiply_draft(row)}
                                      : is_tcgen05(row) ? tensor_memory_drafts(row)
                                                        : move_drafts(row);
    RowKernel result{.why_not = say("warpglass has no kernel that is known to get this row.")};
    for (const Arch arch : archs) {
        for (const Draft& draft : drafts) {
            const std::string text = draft.text(row, arch);
            const Report report = compile(text, {.arch = arch, .progress = progress});
            const std::vector<const Instruction*> used =
                report.ok() ? rows_used(report, row) : std::vector<const Instruction*>{};
            const auto uses = static_cast<size_t>(std::ranges::count(used, &row));
            if (uses > 0 && (uses == used.size() || !multiplies(row))) {
                return {file_name_of(row), text, arch};
            }
            if (multiplies(row) && !used.empty() && result.instead == nullptr) {
                result.instead = used.front();
                result.why_not =
                    say("No `T.gemm` selects this row: on every target that has it, the compiler "
                        "prefers a larger instruction, even for a tile of this shape.");
            }
        }
    }
    if (obstacle) {
        result.why_not = *obstacle;
        result.instead = row.metadata && row.scale ? nullptr : result.instead;
    }
    return result;
}

}  // namespace warpglass::atlas
