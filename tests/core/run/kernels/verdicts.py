"""Kernels that match their source and still deserve a word, each beside similar ones that deserve none."""
import tilelang
import tilelang.language as T


def one_bad_block(fault, blocks=24, bad=13):
    @T.prim_func
    def main(A: T.Tensor((blocks * 64, 96), "float16"), B: T.Tensor((64, 96), "float16"),
             C: T.Tensor((blocks * 64, 64), "float32"), D: T.Tensor((blocks, 128), "float32")):
        with T.Kernel(blocks, threads=128) as bx:
            a = T.alloc_shared((64, 32), "float16")
            b = T.alloc_shared((64, 32), "float16")
            s = T.alloc_shared((128,), "float32")
            acc = T.alloc_fragment((64, 64), "float32")
            tx = T.get_thread_binding()
            if fault != "never_cleared" or bx != bad:
                T.clear(acc)
            for step in T.Pipelined(3, num_stages=2):
                T.copy(A[bx * 64, step * 32], a)
                T.copy(B[0, step * 32], b)
                T.gemm(a, b, acc, transpose_B=True)
            if fault != "skipped" or bx != bad:
                T.copy(acc, C[bx * 64, 0])
            odd = T.if_then_else(bx == bad, 1, 0)
            s[tx] = 1.0
            if fault == "race":
                s[tx >> odd] = T.cast(tx, "float32")
            if fault == "race_of_products":
                for i, j in T.Parallel(64, 64):
                    if j < 2:
                        s[(j * 64 + i) >> odd] = acc[i, j]
            if fault == "assertion":
                T.device_assert(bx != bad, "bad block")
            if fault == "deadlock":
                bar = T.alloc_barrier(arrive_count=128)
                if bx != bad:
                    T.barrier_arrive(bar)
                T.barrier_wait(bar, 0)
            if fault == "wrapped_index":
                row = T.alloc_var("int32")
                row = odd * 65536 * 32768
                s[tx] = A[row, 0]
            D[bx, tx] = s[tx + (odd if fault == "overrun" else 0)]

    return main


def product_as_index(blocks=24, bad=13):
    """The products of ones are 32, and those of the bad block are 64, which is past the table."""
    @T.prim_func
    def main(B: T.Tensor((blocks, 64, 64), "float32")):
        with T.Kernel(blocks, threads=128) as bx:
            a = T.alloc_shared((64, 32), "float16")
            b = T.alloc_shared((64, 32), "float16")
            table = T.alloc_shared((48,), "float32")
            acc = T.alloc_fragment((64, 64), "float32")
            T.fill(table, 2)
            T.fill(a, T.if_then_else(bx == bad, 2, 1))
            T.fill(b, 1)
            T.gemm(a, b, acc, transpose_B=True, clear_accum=True)
            for i, j in T.Parallel(64, 64):
                B[bx, i, j] = table[T.cast(acc[i, j] + 0.5, "int32")]

    return main


def stores(how, N=200):
    @T.prim_func
    def main(A: T.Tensor((N,), "float32"), Where: T.Tensor((64,), "int32"), start: T.int32,
             B: T.Tensor((N,), "float32")):
        with T.Kernel(N // 64, threads=64) as bx:
            for i in T.Parallel(64):
                at = bx * 64 + i
                if how == "short_grid":
                    B[at] = A[at]
                if how == "both_arms":
                    if A[at] > 0:
                        B[at] = A[at]
                    else:
                        B[at] = 0
                if how == "read_back":
                    B[at] = A[at]
                    B[at] = T.max(B[at], 0)
                if how == "outside":
                    B[at + N] = A[at]
                if how == "in_place":
                    B[at] += A[at]
                if how == "atomic":
                    T.atomic_add(B[i], A[at])
                if how == "scatter" and bx == 0:
                    B[Where[i]] = A[i]
                if how == "filter" and A[at] > 0:
                    B[at] = A[at]
                if how == "append" and bx == 0:
                    B[start + i] = A[i]

    return main


def forgets_one(use_bias=False):
    @T.prim_func
    def main(A: T.Tensor((64,), "float32"), Bias: T.Tensor((64,), "float32"), B: T.Tensor((64,), "float32"),
             Sums: T.Tensor((7,), "float32")):
        with T.Kernel(1, threads=64):
            for i in T.Parallel(64):
                B[i] = A[i] + (Bias[i] if use_bias else 0)

    return main


@tilelang.jit(out_idx=[2])
def declares_its_result():
    @T.prim_func
    def main(A: T.Tensor((64,), "float32"), Unused: T.Tensor((64,), "float32"), B: T.Tensor((64,), "float32")):
        with T.Kernel(1, threads=64):
            T.copy(A, B)

    return main


def padded_rows(columns):
    @T.prim_func
    def main(B: T.StridedTensor((4, 6), (8, 1), "int32")):
        with T.Kernel(1, threads=32):
            for i, j in T.Parallel(4, columns):
                B[i, j] = i

    return main


def through_scratch(written, read, value=1.0):
    @T.prim_func
    def main(A: T.Tensor((64,), "float32"), Parts: T.Tensor((64,), "float32"), B: T.Tensor((64,), "float32")):
        with T.Kernel(1, threads=64):
            for i in T.Parallel(written):
                Parts[i] = T.sqrt(T.if_then_else(i < 32, 1.0, value) + 0 * A[i])  # a part
        with T.Kernel(1, threads=64):
            for i in T.Parallel(64):
                B[i] = T.if_then_else(i < read, Parts[i], 0)

    return main


def nans(how, dtype="float32"):
    @T.prim_func
    def main(A: T.Tensor((64,), "float32"), B: T.Tensor((64,), dtype)):
        with T.Kernel(1, threads=64):
            x = T.alloc_fragment((64,), "float32")
            total = T.alloc_fragment((1,), "float32")
            for i in T.Parallel(64):
                x[i] = A[i] / A[i] if how != "sum" else (i % 2 - 0.5) / A[i]  # zero by zero
            T.reduce_sum(x, total, dim=0)  # the sum
            for i in T.Parallel(64):
                if how == "spread" or how == "sum":
                    B[i] = T.exp(total[0])
                if how == "kept":
                    B[i] = x[i] * 2
                if how == "masked":
                    B[i] = T.if_then_else(A[i] != 0, x[i], 0)
                if how == "maximum":
                    B[i] = T.max(x[i], 0)
                if how == "replaced":
                    B[i] = T.if_then_else(T.isnan(x[i]), float("nan"), x[i])

    return main


def infinite_product():
    @T.prim_func
    def main(A: T.Tensor((64, 32), "float16"), C: T.Tensor((64, 64), "float32")):
        with T.Kernel(1, threads=128):
            a = T.alloc_shared((64, 32), "float16")
            b = T.alloc_shared((64, 32), "float16")
            acc = T.alloc_fragment((64, 64), "float32")
            T.copy(A, a)
            T.clear(b)
            T.gemm(a, b, acc, transpose_B=True, clear_accum=True)  # infinity by zero
            T.copy(acc, C)

    return main


def wraps(how, dtype="int32", out="int64"):
    @T.prim_func
    def main(A: T.Tensor((64,), dtype), B: T.Tensor((64,), out)):
        with T.Kernel(1, threads=64):
            x = T.alloc_fragment((64,), dtype)
            total = T.alloc_fragment((1,), dtype)
            T.copy(A, x)
            T.reduce_sum(x, total, dim=0)  # all of them
            for i in T.Parallel(64):
                square = A[i] * A[i]  # the square
                if how == "product":
                    B[i] = square // 3
                if how == "index":
                    B[i] = A[square // 1024]
                if how == "sum":
                    B[i] = total[0]
                if how == "atomic":
                    T.atomic_add(B[0], A[i])  # one by one
                if how == "widened":
                    B[i] = T.cast(A[i], "int64") * A[i]
                if how == "hash":
                    B[i] = (square + 12345) & 0xffff
                if how == "shift":
                    B[i] = A[i] << 20
                if how == "cast":
                    B[i] = T.cast(A[i], "int8")
                if how == "masked":
                    B[i] = T.if_then_else(A[i] < 1000, square, 0)

    return main


def by_index(how):
    @T.prim_func
    def main(Ids: T.Tensor((16,), "int32"), G: T.Tensor((16, 32), "float32"), W: T.Tensor((100, 32), "float32")):
        with T.Kernel(16, threads=32) as t:
            for j in T.Parallel(32):
                if how == "add":
                    W[Ids[t], j] += G[t, j]
                if how == "low_rows" and Ids[t] < 20 or how == "high_rows" and Ids[t] >= 80:
                    W[Ids[t], j] += G[t, j]
                if how == "store":
                    W[Ids[t], j] = G[t, j]
                if how == "atomic":
                    T.atomic_add(W[Ids[t], j], G[t, j])
                if how == "flag":
                    W[Ids[t], j] = 1

    return main


def weighted(by_thread):
    @T.prim_func
    def main(A: T.Tensor((256,), "float32"), B: T.Tensor((256,), "float32")):
        with T.Kernel(1, threads=64):
            weight = T.exp(A[T.get_thread_binding() if by_thread else 0]) / 3
            for i in T.Parallel(256):
                B[i] = A[i] * weight

    return main


def masked_softmax():
    @T.prim_func
    def main(A: T.Tensor((16, 64), "float32"), Lengths: T.Tensor((16,), "int32"), B: T.Tensor((16, 64), "float32")):
        with T.Kernel(1, threads=64):
            x = T.alloc_fragment((16, 64), "float32")
            total = T.alloc_fragment((16,), "float32")
            for i, j in T.Parallel(16, 64):
                x[i, j] = T.if_then_else(j < Lengths[i], T.exp(A[i, j]), 0)
            T.reduce_sum(x, total, dim=1)
            for i, j in T.Parallel(16, 64):
                B[i, j] = x[i, j] / total[i]

    return main


def counting(blocks=8):
    @T.prim_func
    def main(Count: T.Tensor((1,), "int32"), B: T.Tensor((blocks,), "int32")):
        with T.Kernel(blocks, threads=32):
            T.atomic_add(Count[0], 1)
        with T.Kernel(blocks, threads=32) as bx:
            B[bx] = Count[0]

    return main


def copy(dtype, N=4):
    @T.prim_func
    def main(A: T.Tensor((N,), dtype), B: T.Tensor((N,), dtype)):
        with T.Kernel(1, threads=32):
            for i in T.Parallel(N):
                B[i] = A[i]

    return main


@tilelang.jit(out_idx=[1])
def adds_to_its_result():
    @T.prim_func
    def main(A: T.Tensor((64,), "int32"), B: T.Tensor((64,), "int32")):
        with T.Kernel(1, threads=64):
            for i in T.Parallel(64):
                B[i] += i

    return main
