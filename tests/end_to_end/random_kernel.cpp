#include "tests/end_to_end/random_kernel.h"

#include <fmt/core.h>

#include <numeric>
#include <vector>

#include "tests/end_to_end/kernel_text.h"

namespace warpglass {
namespace {

using fmt::format;

std::string pair_of(const std::string& first, const std::string& second, bool swapped) {
    return swapped ? second + ", " + first : first + ", " + second;
}

struct GemmTypes {
    const char* operand;
    const char* accumulator;
    int least_depth;
    Arch first_arch;
};

// Allocates the operand, perhaps as a slice of something larger, and returns how to name it.
std::string allocate_operand(KernelText& out, const std::string& name, const char* dtype, int outer,
                             int depth, bool k_major) {
    const int rows = k_major ? outer : depth;
    const int columns = k_major ? depth : outer;
    const char* scope = out.one_in(5) ? "fragment" : "shared";
    if (!out.one_in(4)) {
        out.line(2, format("{} = T.alloc_{}(({}, {}), '{}')", name, scope, rows, columns, dtype));
        return name;
    }
    const int top = out.pick({0, 3, 8});
    const int left = out.pick({0, 2, 16, 32});
    out.line(2, format("{} = T.alloc_{}((2, {}, {}), '{}')", name, scope, top + rows, left + columns, dtype));
    return format("{}[1, {}:{}, {}:{}]", name, top, top + rows, left, left + columns);
}

void write_epilogue(KernelText& out, const char* dtype, int m, int n) {
    const int kind = out.below(4);
    if (kind == 0) {
        out.line(2, format("staged = T.alloc_shared(({}, {}), '{}')", m, n, dtype));
        out.line(2, "T.copy(acc, staged)");
    } else if (kind == 1) {
        out.line(2, format("for i, j in T.Parallel({}, {}):", m, n));
        out.line(3, format("C[p * {} + i, q * {} + j] = acc[i, j]", m, n));
        return;
    }
    out.line(2, format("T.copy({}, C[p * {}, q * {}])", kind == 0 ? "staged" : "acc", m, n));
}

class MovementWriter {
public:
    MovementWriter(KernelText& out, std::string dtype, int rows, int columns)
        : out_(out), dtype_(std::move(dtype)), rows_(rows), columns_(columns) {}

    std::string allocate(const std::string& shape) {
        std::string name = format("t{}", count_++);
        out_.line(
            2, format("{} = T.alloc_{}({}, '{}')", name, out_.pick({"shared", "fragment"}), shape, dtype_));
        return name;
    }

    std::string tile() { return allocate(format("({}, {})", rows_, columns_)); }

    std::string step(const std::string& from, bool can_add) {
        const std::string to = tile();
        const int kind = out_.below(can_add ? 11 : 7);
        if (kind == 0) {
            out_.line(2, format("T.copy({}, {})", from, to));
        } else if (kind == 1) {
            transpose_twice(from, to);
        } else if (kind == 2) {
            move_a_slice(from, to);
        } else if (kind == 3) {
            each(format("{}[i, j] = {}[{}, {}]", to, from, out_.pick({"i", "i // 2", "0"}),
                        out_.pick({"j", "j // 2", "j // 4 * 4"})));
        } else if (kind == 4) {
            out_.line(2, format("for i in T.serial({}):", rows_));
            out_.line(3, format("for j in T.Parallel({}):", columns_));
            out_.line(4, format("{}[i, j] = {}[{} - i, j]", to, from, rows_ - 1));
        } else if (kind == 5) {
            walk_the_rows(from, to);
        } else if (kind == 6) {
            pass_through_views(from, to);
        } else if (kind == 7) {
            accumulate(from, to);
        } else if (kind == 8) {
            out_.line(2, format("T.cumsum({}, {}, dim={}, reverse={})", from, to, out_.below(2),
                                out_.pick({"False", "True"})));
        } else {
            reduce_and_spread(from, to);
        }
        return to;
    }

private:
    void each(const std::string& statement, int depth = 2) {
        out_.line(depth, format("for i, j in T.Parallel({}, {}):", rows_, columns_));
        out_.line(depth + 1, statement);
    }

    void transpose_twice(const std::string& from, const std::string& to) {
        const std::string turned = allocate(format("({}, {})", columns_, rows_));
        each(format("{}[j, i] = {}[i, j]", turned, from));
        each(format("{}[i, j] = {}[j, i]", to, turned));
    }

    void walk_the_rows(const std::string& from, const std::string& to) {
        const std::string row = allocate(format("({},)", columns_));
        out_.line(2, format("for i in T.{}({}):", out_.pick({"serial", "unroll"}), rows_));
        out_.line(3, format("T.copy({}[{}, :], {})", from, out_.pick({"i", "i // 2", "1"}), row));
        out_.line(3, format("for j in T.Parallel({}):", columns_));
        out_.line(4, format("{}[i, j] = {}[j]", to, row));
    }

    void pass_through_views(const std::string& from, const std::string& to) {
        const int width = std::gcd(rows_ * columns_, out_.pick({2, 6, 16, 52, 128}));
        const std::string shape = format("({}, {})", rows_ * columns_ / width, width);
        out_.line(2, format("{0}_source = T.reshape({1}, {2})", to, from, shape));
        out_.line(2, format("{0}_view = T.reshape({0}, {1})", to, shape));
        out_.line(2, format("for i, j in T.Parallel{}:", shape));
        out_.line(3, format("{0}_view[i, j] = {0}_source[i, {1}]", to, out_.pick({"j", "j // 2"})));
    }

    void move_a_slice(const std::string& from, const std::string& to) {
        const int height = 1 + out_.below(rows_);
        const int width = 1 + out_.below(columns_);
        const auto slice = [&](const std::string& name) {
            const int top = out_.below(rows_ - height + 1);
            const int left = out_.below(columns_ - width + 1);
            return format("{}[{}:{}, {}:{}]", name, top, top + height, left, left + width);
        };
        const std::string source = slice(from);
        out_.line(2, format("T.copy({}, {})", from, to));
        out_.line(2, format("T.fill({}, 1)", slice(to)));
        out_.line(2, format("T.copy({}, {})", source, slice(to)));
    }

    void accumulate(const std::string& from, const std::string& to) {
        const std::string loaded = tile();
        out_.line(2, format("T.copy({}, {})", from, to));
        out_.line(2, "for outer in T.serial(2):");
        out_.line(3, format("for step in T.Pipelined(outer, p + {}, num_stages={}):", out_.below(5),
                            out_.below(5)));
        out_.line(4, format("T.copy(A[step * 2, q * {}], {})", columns_, loaded));
        each(format("{}[i, j] += {}[{} - i, j]", to, loaded, rows_ - 1), 4);
    }

    void reduce_and_spread(const std::string& from, const std::string& to) {
        const int axis = out_.below(2);
        const std::string line = allocate(format("({},)", axis == 0 ? columns_ : rows_));
        out_.line(2, format("T.fill({}, 1)", line));
        out_.line(2, format("T.reduce_{}({}, {}, dim={}, clear={})", out_.pick({"sum", "max", "min"}), from,
                            line, axis, out_.pick({"False", "True"})));
        each(format("{}[i, j] = {}[i, j] - {}[{}]", to, from, line, axis == 0 ? "j" : "i"));
    }

    KernelText& out_;
    std::string dtype_;
    int rows_;
    int columns_;
    int count_ = 0;
};

Arch random_arch(KernelText& out) {
    return out.pick(
        {Arch::sm_75, Arch::sm_80, Arch::sm_89, Arch::sm_90a, Arch::sm_90a, Arch::sm_90a, Arch::sm_120a});
}

}  // namespace

RandomKernel random_gemm(uint32_t seed) {
    KernelText out(seed);
    const auto types = out.pick<GemmTypes>({{"float16", "float32", 8, Arch::sm_75},
                                            {"float16", "float16", 16, Arch::sm_75},
                                            {"bfloat16", "float32", 16, Arch::sm_80},
                                            {"int8", "int32", 32, Arch::sm_75},
                                            {"float8_e5m2", "float32", 16, Arch::sm_89},
                                            {"float32", "float32", 4, Arch::sm_80},
                                            {"int4", "int32", 32, Arch::sm_75},
                                            {"float64", "float64", 4, Arch::sm_80}});
    const Arch arch = std::max(random_arch(out), types.first_arch);
    const int m = out.pick({7, 16, 24, 64, 64, 64, 128});
    const int n = out.pick({5, 8, 16, 24, 32, 40, 64});
    const int k = types.least_depth * out.pick({1, 2, 3, 4});
    const bool a_k_major = !out.one_in(3);
    const bool b_k_major = !out.one_in(3);
    const int rows = m + out.pick({-3, 0, 8, m});
    const int columns = n + out.pick({-1, 0, 16});
    const int depth = k * out.below(5) + out.pick({0, 0, 16, 5});
    if (out.one_in(3)) {
        out.line(0, format("# warpglass: M={} N={} K={}", rows, columns, depth));
        out.line(0, "M, N, K = T.dynamic('M'), T.dynamic('N'), T.dynamic('K')");
    } else {
        out.line(0, format("M, N, K = {}, {}, {}", rows, columns, depth));
    }
    out.line(0, "@T.prim_func");
    out.line(
        0, format("def main(A: T.Tensor(({}), '{}'), B: T.Tensor(({}), '{}'), C: T.Tensor((M, N), '{}')):",
                  pair_of("M", "K", !a_k_major), types.operand, pair_of("N", "K", !b_k_major), types.operand,
                  types.accumulator));
    out.line(1, format("with T.Kernel(T.ceildiv(M, {}), T.ceildiv(N, {}), threads={}) as (p, q):", m, n,
                       out.pick({32, 72, 128, 128, 128, 160, 256})));
    const std::string a = allocate_operand(out, "a", types.operand, m, k, a_k_major);
    const std::string b = allocate_operand(out, "b", types.operand, n, k, b_k_major);
    out.line(2, format("acc = T.alloc_{}(({}, {}), '{}')", out.one_in(8) ? "shared" : "fragment", m, n,
                       types.accumulator));
    out.line(2, format("T.use_swizzle(panel_size={})", 1 + out.below(3)));
    out.line(2, "T.fill(acc, 1)");
    out.line(2, format("for step in T.Pipelined(T.ceildiv(K, {}), num_stages={}):", k, out.below(4)));
    out.line(
        3, format("T.copy(A[{}], {})", pair_of(format("p * {}", m), format("step * {}", k), !a_k_major), a));
    out.line(
        3, format("T.copy(B[{}], {})", pair_of(format("q * {}", n), format("step * {}", k), !b_k_major), b));
    const int policy = out.below(3);
    out.line(3, format("T.gemm({}, {}, acc, transpose_A={}, transpose_B={}, policy={}, clear_accum={})", a, b,
                       a_k_major ? "False" : "True", b_k_major ? "True" : "False", policy,
                       out.pick({"False", "False", "step == 1"})));
    write_epilogue(out, out.one_in(2) ? types.accumulator : "float16", m, n);
    return {out.text, arch};
}

RandomKernel random_movement(uint32_t seed) {
    KernelText out(seed);
    const std::string dtype = out.pick({"int32", "int32", "int16", "uint8", "int64", "float32", "float16",
                                        "int4", "uint2", "uint1", "float4_e2m1fn"});
    const bool can_add =
        dtype == "int32" || dtype == "int16" || dtype == "uint8" || dtype == "int64" || dtype == "float32";
    const int rows = out.pick({2, 3, 8, 13, 16, 32});
    const int columns = out.pick({2, 7, 8, 24, 32, 61, 64, 96});
    const int height = 2 * rows - out.pick({0, 1});
    const int width = 2 * columns - out.pick({0, 0, 1});
    out.line(0, "@T.prim_func");
    out.line(0, format("def main(A: T.Tensor(({0}, {1}), '{2}'), B: T.Tensor(({0}, {1}), '{2}')):", height,
                       width, dtype));
    out.line(1,
             format("with T.Kernel(2, 2, threads={}) as (p, q):", out.pick({8, 32, 48, 64, 96, 128, 256})));
    MovementWriter chain(out, dtype, rows, columns);
    std::string tile = chain.tile();
    out.line(2, format("T.copy(A[p * {}, q * {}], {})", rows, columns, tile));
    for (int steps = 1 + out.below(3); steps > 0; --steps) {
        tile = chain.step(tile, can_add);
    }
    out.line(2, format("T.copy({}, B[p * {}, q * {}])", tile, rows, columns));
    return {out.text, random_arch(out)};
}

}  // namespace warpglass
