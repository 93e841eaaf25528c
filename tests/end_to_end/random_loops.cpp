#include <fmt/core.h>

#include <array>
#include <utility>

#include "tests/end_to_end/kernel_text.h"
#include "tests/end_to_end/random_kernel.h"

namespace warpglass {
namespace {

using fmt::format;

// `x0` to `x2` are loaded, `f0` and `f1` are accumulators, and `h0` and `h1` take them to the next gemm.
class LoopWriter {
public:
    LoopWriter(KernelText& out, int rows) : out_(out), rows_(rows) {}

    void allocate() {
        out_.line(2, format("x0 = T.alloc_shared(({}, 64), 'float16')", rows_));
        out_.line(2, "x1, x2 = T.alloc_shared((64, 64), 'float16'), T.alloc_shared((64, 64), 'float16')");
        out_.line(2, format("top = T.alloc_fragment(({},), 'float32')", rows_));
        out_.line(2, "T.fill(top, 0)");
        for (const int at : {0, 1}) {
            out_.line(2, format("f{} = T.alloc_fragment(({}, 64), 'float32')", at, rows_));
            out_.line(2, format("h{} = T.alloc_{}(({}, 64), 'float16')", at,
                                out_.pick({"fragment", "fragment", "shared"}), rows_));
            out_.line(2, format("T.fill(f{}, 1)", at));
            out_.line(2, format("T.fill(h{}, 1)", at));
        }
    }

    void statement() {
        const int own = out_.below(2);
        const int kind = out_.below(12);
        if (kind < 4) {
            gemm(own);
        } else if (kind < 6) {
            each(format("h{}[i, j] = T.max(T.min(f{}[i, j], 2), -2) / 8", out_.below(2), own));
        } else if (kind == 6) {
            each(format("f{0}[i, j] = T.max(f{0}[i, j], f{1}[i, j]) - top[i] + first", own, 1 - own));
        } else if (kind == 7) {
            out_.line(3,
                      format("T.reduce_max(f{}, top, dim=1, clear={})", own, out_.pick({"False", "True"})));
        } else if (kind == 8) {
            out_.line(3, format("T.copy(f{}, Seen[p, step - 1, 0, 0])", own));
        } else if (kind == 9) {
            each(format("f{0}[i, j] = f{0}[i, j] + {1}[i % 64, j]", own, loaded(out_.below(3))));
        } else {
            out_.line(3, format("if {}:", out_.pick({"step % 2 == 0", "Counts[step] > 0"})));
            each(format("f{0}[i, j] = T.abs(f{0}[i, j]) - step", own), 4);
        }
    }

    void gemm(int accumulator) {
        const std::string a = out_.one_in(2) ? loaded(0) : format("h{}", out_.below(2));
        const std::string b = loaded(1 + out_.below(2));
        out_.line(3,
                  format("T.gemm({}, {}, f{}, transpose_B={}, clear_accum={}, policy=1)", a, b, accumulator,
                         out_.pick({"False", "True"}), out_.pick({"False", "True", "step == 2"})));
    }

    // Before its first use, and perhaps long before.
    std::string loaded(int tile) {
        if (!std::exchange(is_loaded_.at(tile), true)) {
            out_.line(3, format("T.copy(A[first + {}, {}], x{})", tile * 8,
                                out_.pick({"0", "64", "p % 2 * 64"}), tile));
        }
        return format("x{}", tile);
    }

private:
    void each(const std::string& statement, int depth = 3) {
        out_.line(depth, format("for i, j in T.Parallel({}, 64):", rows_));
        out_.line(depth + 1, statement);
    }

    KernelText& out_;
    int rows_;
    std::array<bool, 3> is_loaded_{};
};

Arch recent_arch(KernelText& out) {
    return out.pick(
        {Arch::sm_80, Arch::sm_90a, Arch::sm_90a, Arch::sm_90a, Arch::sm_90a, Arch::sm_100a, Arch::sm_120a});
}

}  // namespace

RandomKernel random_loop(uint32_t seed) {
    KernelText out(seed);
    const int rows = out.pick({64, 64, 128});
    out.line(0, "@T.prim_func");
    out.line(0, format("def main(A: T.Tensor((300, 128), 'float16'), Counts: T.Tensor((8,), 'int8'), Seen: "
                       "T.Tensor((3, 6, {0}, 64), 'float32'), "
                       "Out: T.Tensor((3, 2, {0}, 64), 'float32')):",
                       rows));
    out.line(1, format("with T.Kernel(3, threads={}) as p:", out.one_in(6) ? 128 : 2 * rows));
    LoopWriter loop(out, rows);
    loop.allocate();
    out.line(2, format("for step in T.Pipelined(1, p * {} + 1, num_stages={}):", out.pick({1, 2, 3}),
                       out.pick({0, 1, 2, 2, 3})));
    out.line(3, out.pick({"first = step * 16", "first = step * 16 + Counts[step] % 2 * 8"}));
    for (int early = out.below(3); early > 0; --early) {
        loop.loaded(out.below(3));
    }
    for (const int accumulator : {0, out.below(2)}) {
        loop.gemm(accumulator);
        for (int others = out.below(4); others > 0; --others) {
            loop.statement();
        }
    }
    out.line(2, "T.copy(f0, Out[p, 0, 0, 0])");
    out.line(2, "T.copy(f1, Out[p, 1, 0, 0])");
    return {out.text, recent_arch(out)};
}

RandomKernel random_roles(uint32_t seed) {
    KernelText out(seed);
    const int stages = 1 + out.below(3);
    const int consumers = 1 + out.below(2);
    const int producer = out.below(2) * consumers;
    const bool by_tma = !out.one_in(3);
    out.line(0, "@T.prim_func");
    out.line(0,
             "def main(A: T.Tensor((64, 300), 'float16'), B: T.Tensor((64, 320), 'float16'), C: T.Tensor((3, "
             "2, 64, 64), 'float32')):");
    out.line(1, format("with T.Kernel(3, threads={}) as p:", 128 * (consumers + 1)));
    out.line(
        2, format("a, b = T.alloc_shared(({0}, 64, 64), 'float16'), T.alloc_shared(({0}, 64, 64), 'float16')",
                  stages));
    out.line(2, format("full, empty = T.alloc_barrier([128] * {0}), T.alloc_barrier([{1}] * {0})", stages,
                       128 * consumers));
    out.line(2, format("steps = p * {}", out.pick({1, 2})));
    out.line(2, format("with T.ws({}):", producer));
    out.line(3, "for step in T.serial(steps):");
    out.line(4, format("T.barrier_wait(empty[step % {0}], (step // {0} + 1) % 2)", stages));
    for (const char* name : {"a", "b"}) {
        const std::string operands =
            format("{}[0, step * 64], {}[step % {}, :, :]", out.pick({"A", "B", "B"}), name, stages);
        out.line(4, by_tma ? format("T.tma_copy({}, barrier=full[step % {}])", operands, stages)
                           : format("T.copy({})", operands));
    }
    out.line(4, format("T.barrier_arrive(full[step % {}])", stages));
    for (int consumer = 0; consumer < consumers; ++consumer) {
        out.line(2, format("acc{} = T.alloc_fragment((64, 64), 'float32')", consumer));
        out.line(2, format("with T.ws({}):", consumer + (producer == 0 ? 1 : 0)));
        out.line(3, format("T.clear(acc{})", consumer));
        out.line(3, "for step in T.serial(steps):");
        out.line(4, format("T.barrier_wait(full[step % {0}], step // {0} % 2)", stages));
        if (!out.one_in(4)) {
            out.line(4, format("T.gemm(a[step % {0}, :, :], b[step % {0}, :, :], acc{1}, transpose_B={2})",
                               stages, consumer, out.pick({"False", "True"})));
        }
        if (out.one_in(2)) {
            out.line(4, "for i, j in T.Parallel(64, 64):");
            out.line(5, format("acc{}[i, j] += a[step % {}, j, i]", consumer, stages));
        }
        out.line(4, format("T.barrier_arrive(empty[step % {}])", stages));
        out.line(3, format("T.copy(acc{0}, C[p, {0}, 0, 0])", consumer));
    }
    return {out.text, recent_arch(out)};
}

}  // namespace warpglass
