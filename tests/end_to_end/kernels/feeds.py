"""Kernels that get a producer warpgroup on sm_90a, or just miss one."""
import tilelang.language as T


def uneven(rows=48, stages=3, threads=128):
    """Each block takes its count of steps from data, zero among them."""

    @T.prim_func
    def main(A: T.Tensor((rows * 64, 256), "float16"), B: T.Tensor((64, 256), "float16"),
             Steps: T.Tensor((rows,), "int32"), C: T.Tensor((rows * 64, 64), "float32")):
        with T.Kernel(rows, threads=threads) as row:
            a = T.alloc_shared((64, 64), "float16")
            b = T.alloc_shared((64, 64), "float16")
            acc = T.alloc_fragment((64, 64), "float32")
            T.clear(acc)
            steps = Steps[row]
            for step in T.Pipelined(steps, num_stages=stages):
                T.copy(A[row * 64, step * 64], a)
                T.copy(B[0, step * 64], b)
                T.gemm(a, b, acc, transpose_B=True)
            T.copy(acc, C[row * 64, 0])

    return main


def layered(M=1024, N=2560, K=192, stages=2, threads=128, tile_M=64, skip=False, bias=False, scaled=False,
            through_shared=False, in_place=False, unread=False, passes=1, panel=0, out="float16"):
    """A GEMM with each thing that may stand in or around its loop."""

    @T.prim_func
    def main(A: T.Tensor((M, K), "float16"), B: T.Tensor((N, K), "float16"), Bias: T.Tensor((M, N), "float16"),
             Scale: T.Tensor((T.ceildiv(K, 64), 4), "float32"), C: T.Tensor((M, N), out)):
        with T.Kernel(T.ceildiv(N, 64), T.ceildiv(M, tile_M), threads=threads) as (column, row):
            a = T.alloc_shared((tile_M, 64), "float16")
            b = T.alloc_shared((64, 64), "float16")
            extra = T.alloc_shared((tile_M, 64), "float16")
            scale = T.alloc_shared((4,), "float32")
            staged = T.alloc_shared((tile_M, 64), out)
            acc = T.alloc_fragment((tile_M, 64), "float32")
            if panel:
                T.use_swizzle(panel)
            if unread:
                T.copy(Bias[row * tile_M, column * 64], extra)
            T.clear(acc)
            for _ in T.serial(passes):
                for step in T.Pipelined(T.ceildiv(K, 64), num_stages=stages):
                    if not skip or (step + column) % 3 != 0:
                        T.copy(A[row * tile_M, step * 64], a)
                        T.copy(B[column * 64, step * 64], b)
                        T.gemm(a, b, acc, transpose_B=True)
                    if scaled:
                        T.copy(Scale[step, :], scale)
                        for i, j in T.Parallel(tile_M, 64):
                            acc[i, j] += scale[j % 4]
            if unread and column >= N:
                T.copy(extra, acc)
            if bias:
                T.copy(Bias[row * tile_M, column * 64], extra)
                if in_place:
                    for i, j in T.Parallel(tile_M, 64):
                        extra[i, j] *= 2
                for i, j in T.Parallel(tile_M, 64):
                    acc[i, j] += extra[i, j]
            if through_shared:
                T.copy(acc, staged)
                T.copy(staged, C[row * tile_M, column * 64])
            else:
                T.copy(acc, C[row * tile_M, column * 64])

    return main


def reads_its_own_writes(K=128):
    @T.prim_func
    def main(A: T.Tensor((64, K), "float16"), B: T.Tensor((64, K), "float16"), Where: T.Tensor((1,), "int32"),
             C: T.Tensor((64, 64), "float32")):
        with T.Kernel(1, threads=128):
            a = T.alloc_shared((64, 64), "float16")
            b = T.alloc_shared((64, 64), "float16")
            acc = T.alloc_fragment((64, 64), "float32")
            Where[0] = 64
            T.clear(acc)
            for _ in T.Pipelined(2, num_stages=2):
                T.copy(A[0, Where[0] // 64 * 64], a)
                T.copy(B[0, Where[0] // 64 * 64], b)
                T.gemm(a, b, acc, transpose_B=True)
            T.copy(acc, C)

    return main


def finite_mask():
    """Row 0 is wholly masked, so each of its weights is exp2(0)."""

    @T.prim_func
    def main(A: T.Tensor((64, 32), "float16"), Weights: T.Tensor((64,), "float32")):
        with T.Kernel(1, threads=128):
            a = T.alloc_shared((64, 32), "float16")
            score = T.alloc_fragment((64, 64), "float32")
            top = T.alloc_fragment((64,), "float32")
            T.copy(A, a)
            T.gemm(a, a, score, transpose_B=True, clear_accum=True)
            for i, j in T.Parallel(64, 64):
                score[i, j] = score[i, j] if j < i else -1e30
            T.reduce_max(score, top, dim=1)
            for i, j in T.Parallel(64, 64):
                score[i, j] = T.exp2(score[i, j] * 0.18 - top[i] * 0.18)
            T.copy(score[0, :], Weights)

    return main


def wide_box(stages=4):
    """The loop's box fits in shared memory once, and not once for each stage."""

    @T.prim_func
    def main(A: T.Tensor((256, 128), "float32"), B: T.Tensor((2, 128), "float32")):
        with T.Kernel(1, threads=128):
            box = T.alloc_shared((128, 128), "float32")
            for step in T.Pipelined(2, num_stages=stages):
                for i, j in T.Parallel(128, 128):
                    box[i, j] = A[step * 128 + i, j]
                for i in T.Parallel(128):
                    B[step, i] = box[i, 127 - i]

    return main


def last_column_masked():
    @T.prim_func
    def main(A: T.Tensor((64, 32), "float16"), Seen: T.Tensor((64,), "float32")):
        with T.Kernel(1, threads=128):
            a = T.alloc_shared((64, 32), "float16")
            score = T.alloc_fragment((64, 64), "float32")
            seen = T.alloc_fragment((64,), "float32")
            T.copy(A, a)
            T.clear(seen)
            for step in T.serial(2):
                T.gemm(a, a, score, transpose_B=True, clear_accum=True)
                for i, j in T.Parallel(64, 64):
                    score[i, j] = score[i, j] if step * 64 + j < 127 else 0
                T.reduce_sum(score, seen, dim=1, clear=False)
            T.copy(seen, Seen)

    return main
