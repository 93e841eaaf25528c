"""The work of tests/benchmarks/kernels/step.py as other authors write it, and cases that must be left alone."""
import tilelang
import tilelang.language as T

ROWS = T.GemmWarpPolicy.FullRow


def deep(M=100, N=136, K=8200, ending="staged", dtype="float16", accum="float32"):
    @T.prim_func
    def main(A: T.Tensor((2, M, K), dtype), B: T.Tensor((N, K), dtype), C: T.Tensor((2, M, N), accum)):
        with T.Kernel(T.ceildiv(M, 64), T.ceildiv(N, 128), 2, threads=128) as (bx, by, batch):
            a = T.alloc_shared((64, 64), dtype)
            b = T.alloc_shared((128, 64), dtype)
            staged = T.alloc_shared((64, 128), accum)
            acc = T.alloc_fragment((64, 128), accum)
            top = T.alloc_fragment((64,), accum)
            row = bx * 64
            T.use_swizzle(8)
            for k in T.Pipelined(T.ceildiv(K, 64), num_stages=4):
                T.copy(A[batch, row, k * 64], a)
                T.copy(B[by * 128, k * 64], b)
                T.gemm(a, b, acc, transpose_B=True, clear_accum=k == 0)
                if ending == "decayed":
                    for i, j in T.Parallel(64, 128):
                        acc[i, j] = T.min(acc[i, j], 40)
            if ending == "reduced":
                T.reduce_max(acc, top, dim=1)
                for i, j in T.Parallel(64, 128):
                    acc[i, j] -= top[i]
            if ending == "added":
                for j, i in T.Parallel(128, 64):
                    C[batch, row + i, by * 128 + j] += acc[i, j] + i
            elif ending == "racing":
                for i, j in T.Parallel(64, 128):
                    C[batch, row + i, by * 128 + j] = acc[i, j] + C[batch, row + 63 - i, by * 128 + j]
            else:
                T.copy(acc, staged)
                T.copy(staged, C[batch, row, by * 128])

    return main


def experts(rows=1500, groups=3, N=256, K=128, reach=0, carried=False, stages=0):
    """With a `reach`, a tile also writes the first rows of the next, which writes them again."""

    @T.prim_func
    def main(X: T.Tensor((rows, K), "float16"), W: T.Tensor((groups, K, N), "float16"),
             Starts: T.Tensor((groups,), "int32"), Sizes: T.Tensor((groups,), "int32"), Y: T.Tensor((rows, N), "float32")):
        with T.Kernel(groups, N // 128, threads=128) as (expert, by):
            a = T.alloc_shared((64, 64), "float16")
            b = T.alloc_shared((64, 128), "float16")
            acc = T.alloc_fragment((64, 128), "float32")
            step = 64 - reach
            if carried:
                T.clear(acc)
            for tile in T.Pipelined(T.ceildiv(Sizes[expert], step), num_stages=stages):
                first = Starts[expert] + tile * step
                left = Sizes[expert] - tile * step
                if not carried:
                    T.clear(acc)
                for k in T.Pipelined(K // 64, num_stages=3):
                    T.copy(X[first, k * 64], a)
                    T.copy(W[expert, k * 64, by * 128], b)
                    T.gemm(a, b, acc)
                for i, j in T.Parallel(64, 128):
                    if i < left:
                        Y[first + i, by * 128 + j] = acc[i, j] + tile

    return main


def by_hand(M=16, N=128, K=512, word="uint8", dtype="float16", through="fragment", bn=64, bk=256):
    """Nibbles that the author unpacks, with a zero point and a scale for each 128 along K."""
    each = {"uint8": 2, "int8": 2, "int32": 8}[word]

    @T.prim_func
    def main(X: T.Tensor((M, K), dtype), W: T.Tensor((N, K // each), word), Scale: T.Tensor((N, K // 128), dtype),
             Zero: T.Tensor((K // 128, N), dtype), Y: T.Tensor((N, M), "float32")):
        with T.Kernel(N // bn, threads=128) as bx:
            x = T.alloc_shared((M, bk), dtype)
            packed = T.alloc_shared((bn, bk // each), word)
            held = T.alloc_fragment((bn, bk // each), word)
            w = (T.alloc_shared if through == "shared" else T.alloc_fragment)((bn, bk), dtype)
            acc = T.alloc_fragment((bn, M), "float32")
            T.clear(acc)
            for k in T.Pipelined(K // bk, num_stages=3):
                T.copy(X[0, k * bk], x)
                T.copy(W[bx * bn, k * bk // each], packed)
                if through == "held":
                    T.copy(packed, held)
                for i, j in T.Parallel(bn, bk):
                    group = (k * bk + j) // 128
                    nibble = ((held if through == "held" else packed)[i, j // each] >> (j % each * 4)) & 15
                    w[i, j] = (T.cast(nibble, dtype) - Zero[group, bx * bn + i]) * Scale[bx * bn + i, group]
                T.gemm(w, x, acc, transpose_B=True)
            T.copy(acc, Y[bx * bn, 0])

    return main


def block_scaled(M=128, N=256, K=512):
    @T.prim_func
    def main(A: T.Tensor((M, K), "float8_e4m3fn"), B: T.Tensor((N, K), "float8_e4m3fn"),
             SA: T.Tensor((M, K // 128), "float32"), SB: T.Tensor((N // 128, K // 128), "float32"),
             C: T.Tensor((M, N), "float32")):
        with T.Kernel(N // 128, M // 128, threads=256) as (bx, by):
            a = T.alloc_shared((128, 128), "float8_e4m3fn")
            b = T.alloc_shared((128, 128), "float8_e4m3fn")
            part = T.alloc_fragment((128, 128), "float32")
            acc = T.alloc_fragment((128, 128), "float32")
            T.clear(part)
            T.clear(acc)
            for k in T.Pipelined(K // 128, num_stages=4):
                T.copy(A[by * 128, k * 128], a)
                T.copy(B[bx * 128, k * 128], b)
                T.gemm(a, b, part, transpose_B=True)
                for i, j in T.Parallel(128, 128):
                    acc[i, j] += part[i, j] * SA[by * 128 + i, k] * SB[bx, k]
                T.clear(part)
            T.copy(acc, C[by * 128, bx * 128])

    return main


def chained(blocks=2, length=384, width=64, dtype="float8_e4m3fn", accum="float32", scope="fragment", stages=2):
    """Two gemms with a clamp between them, so that small integers stay exact."""

    @T.prim_func
    def main(Q: T.Tensor((blocks * 128, 64), dtype), K: T.Tensor((length, 64), dtype),
             V: T.Tensor((length, width), dtype), Out: T.Tensor((blocks * 128, width), accum)):
        with T.Kernel(blocks, threads=256) as bx:
            q = T.alloc_shared((128, 64), dtype)
            k = T.alloc_shared((64, 64), dtype)
            v = T.alloc_shared((64, width), dtype)
            p = (T.alloc_shared if scope == "shared" else T.alloc_fragment)((128, 64), dtype)
            s = T.alloc_fragment((128, 64), accum)
            out = T.alloc_fragment((128, width), accum)
            T.copy(Q[bx * 128, 0], q)
            T.clear(out)
            for step in T.Pipelined(T.ceildiv(length, 64), num_stages=stages):
                T.copy(K[step * 64, 0], k)
                T.gemm(q, k, s, transpose_B=True, clear_accum=True)
                for i, j in T.Parallel(128, 64):
                    p[i, j] = T.max(T.min(s[i, j], 2), -1)
                T.copy(V[step * 64, 0], v)
                T.gemm(p, v, out)
            T.copy(out, Out[bx * 128, 0])

    return main


def scattered_sums(blocks=5, length=200, fast=True, threads=128, stages=2):
    @tilelang.jit(pass_configs={tilelang.PassConfigKey.TL_ENABLE_FAST_MATH: fast})
    def build():
        @T.prim_func
        def main(A: T.Tensor((length, 64), "float16"), B: T.Tensor((blocks, 64, 64), "float16"),
                 Sums: T.Tensor((length, 64), "float32")):
            with T.Kernel(blocks, threads=threads) as bx:
                a = T.alloc_shared((64, 64), "float16")
                b = T.alloc_shared((64, 64), "float16")
                part = T.alloc_fragment((64, 64), "float32")
                T.copy(B[bx, 0, 0], b)
                for step in T.Pipelined(T.ceildiv(length, 64), num_stages=stages):
                    T.copy(A[step * 64, 0], a)
                    T.gemm(a, b, part, clear_accum=True)
                    for i, j in T.Parallel(64, 64):
                        T.atomic_add(Sums[step * 64 + i, j], part[i, j] * 2)

        return main

    return build()


def activated(M=2200, N=2000, K=320):
    @T.prim_func
    def main(A: T.Tensor((M, K), "float16"), B: T.Tensor((N, K), "float16"), Bias: T.Tensor((N,), "float32"),
             C: T.Tensor((M, N), "float16")):
        with T.Kernel(T.ceildiv(N, 128), T.ceildiv(M, 128), threads=256) as (bx, by):
            a = T.alloc_shared((128, 64), "float16")
            b = T.alloc_shared((128, 64), "float16")
            acc = T.alloc_fragment((128, 128), "float32")
            column = bx * 128
            T.clear(acc)
            for k in T.Pipelined(K // 64, num_stages=5):
                T.copy(A[by * 128, k * 64], a)
                T.copy(B[column, k * 64], b)
                T.gemm(a, b, acc, transpose_B=True)
            for i, j in T.Parallel(128, 128):
                value = acc[i, j] + Bias[column + j]
                C[by * 128 + i, column + j] = value / (1 + T.exp(-value)) + T.exp2(T.min(value, 0))

    return main


def strided(M=72, N=136, K=192):
    pitch = T.dynamic("pitch")

    @T.prim_func
    def main(A: T.StridedTensor((M, K), (pitch, 1), "float16"), B: T.StridedTensor((N, K), (K + 40, 1), "float16"),
             C: T.StridedTensor((M, N), (N + 8, 1), "float32")):
        with T.Kernel(T.ceildiv(N, 64), T.ceildiv(M, 64), threads=128) as (bx, by):
            a = T.alloc_shared((64, 64), "float16")
            b = T.alloc_shared((64, 64), "float16")
            acc = T.alloc_fragment((64, 64), "float32")
            T.clear(acc)
            for k in T.Pipelined(K // 64, num_stages=3):
                T.copy(A[by * 64, k * 64], a)
                T.copy(B[bx * 64, k * 64], b)
                T.gemm(a, b, acc, transpose_B=True)
            T.copy(acc, C[by * 64, bx * 64])

    return main


def odd_rows(M=7, N=4099, dtype="float16"):
    @T.prim_func
    def main(X: T.Tensor((M, N), dtype), Y: T.Tensor((M, 1), "float32")):
        with T.Kernel(M, threads=64) as row:
            held = T.alloc_fragment((2048,), "float32")
            total = T.alloc_fragment((1,), "float32")
            T.clear(total)
            for step in T.serial(T.ceildiv(N, 2048)):
                for j in T.Parallel(2048):
                    at = step * 2048 + j
                    held[j] = T.if_then_else(at < N, T.cast(X[row, at], "float32") * (at % 7), 1)
                T.reduce_sum(held, total, dim=0, clear=False)
            Y[row, 0] = total[0]

    return main


def guarded(M=50, N=128):
    @T.prim_func
    def main(X: T.Tensor((64, N), "float16"), Y: T.Tensor((64, N), "float16")):
        with T.Kernel(2, threads=128) as bx:
            for i, j in T.Parallel(32, N):
                row = bx * 32 + i
                if row < M:
                    Y[row, j] = X[row, j]

    return main


def pairs(source, dtype, form):
    """B pairs each value of A with many others."""

    @T.prim_func
    def main(A: T.Tensor((4096,), source), B: T.Tensor((4096,), dtype), Y: T.Tensor((4096,), dtype)):
        with T.Kernel(1, threads=128):
            for i in T.Parallel(4096):
                a = T.cast(A[i], dtype)
                if form == "cast":
                    Y[i] = a
                elif form == "offset":
                    Y[i] = (a - T.cast(8, dtype)) * B[i]
                else:
                    Y[i] = a * B[i] - B[i] + a

    return main


def scaled_from(source="table", K=512, spare=4):
    steps = K // 64

    @T.prim_func
    def main(A: T.Tensor((128, K), "float16"), B: T.Tensor((K, 128), "float16"), Table: T.Tensor((steps,), "int32"),
             Scales: T.Tensor((2, 128, steps), "float32"), Next: T.Tensor((128, steps + 1), "float32"),
             Spare: T.Tensor((spare,), "float32"), C: T.Tensor((128, 128), "float32")):
        with T.Kernel(200 if source == "crowded" else 1, threads=256) as bx:
            if source == "overlapping":
                T.annotate_restrict_buffers(Scales, Next)
            a = T.alloc_shared((128, 64), "float16")
            b = T.alloc_shared((64, 128), "float16")
            held = T.alloc_shared((spare,), "float32")
            acc = T.alloc_fragment((128, 128), "float32")
            part = T.alloc_fragment((128, 128), "float32")
            top = T.alloc_fragment((128,), "float32")
            T.copy(Spare, held)
            T.clear(acc)
            for k in T.Pipelined(steps, num_stages=3):
                T.copy(A[0, k * 64], a)
                T.copy(B[k * 64, 0], b)
                T.gemm(a, b, part, clear_accum=True)
                T.reduce_max(part, top, dim=0)
                for i, j in T.Parallel(128, 128):
                    acc[i, j] += (part[i, j] - top[j]) * Scales[Table[k] & 1 if source == "table" else 0, i, k]
                if source == "overlapping":
                    for j in T.Parallel(128):
                        Next[j, k + 1] = top[j]
            if bx == 0:
                T.copy(acc, C)
                T.copy(held, Spare)

    return main


def products_summed(steps=5, peeks=False):
    @T.prim_func
    def main(X: T.Tensor((3, steps * 256), "float32"), Sums: T.Tensor((3, 3), "float32"),
             Seen: T.Tensor((steps, 3, 3), "float32")):
        with T.Kernel(1, threads=128):
            x = T.alloc_fragment((3, 256), "float32")
            sums = T.alloc_reducer((3, 3), "float32", replication="all")
            T.clear(sums)
            for step in T.serial(steps):
                T.copy(X[0, step * 256], x)
                for row in T.serial(3):
                    for column in T.serial(3):
                        for k in T.Parallel(256):
                            sums[row, column] += x[row, k] * x[column, k]
                if peeks:
                    T.finalize_reducer(sums)
                    T.copy(sums, Seen[step, :, :])
            T.finalize_reducer(sums)
            T.copy(sums, Sums)

    return main


def stored_by_threads(shift=0):
    @T.prim_func
    def main(X: T.Tensor((4, 128), "float32"), Y: T.Tensor((4, 128), "float32")):
        with T.Kernel(1, threads=128):
            tile = T.alloc_shared((4, 128), "float32")
            thread = T.get_thread_binding()
            for step in T.serial(4):
                tile[0 if shift else step, (thread + step * max(shift, 1)) % 128] = X[step, thread]
            T.copy(tile[0, :], Y[0, :])

    return main


def rotated_rows():
    @T.prim_func
    def main(X: T.Tensor((128, 16), "float16"), Y: T.Tensor((128, 16), "float16")):
        with T.Kernel(1, threads=128):
            held = T.alloc_local((4, 4), "float16")
            thread = T.get_thread_binding()
            for k in T.unroll(16):
                held[k % 4, k // 4] = X[thread, k]
            for row in T.unroll(4):
                for k in T.vectorized(4):
                    Y[thread, row * 4 + k] = held[(row + thread) % 4, k]

    return main
