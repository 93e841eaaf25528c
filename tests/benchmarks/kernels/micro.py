"""Each kernel keeps one unit of the GPU busy, or waits for one. micro.py times them."""
import tilelang.language as T


def nothing(blocks=1, threads=32, shared=32):
    """With much shared memory, one block is resident at a time."""

    @T.prim_func
    def main(Y: T.Tensor((32,), "int32")):
        with T.Kernel(blocks, threads=threads) as block:
            table = T.alloc_shared((shared,), "int32")
            if block == 0 and T.get_thread_binding() == 0:
                table[0] = 0
                Y[0] = table[0]

    return main


def stream(N, width=2048, threads=256):
    @T.prim_func
    def main(X: T.Tensor((N,), "float32"), Y: T.Tensor((N,), "float32")):
        with T.Kernel(N // width, threads=threads) as block:
            T.copy(X[block * width:(block + 1) * width], Y[block * width:(block + 1) * width])

    return main


def boxes(steps, blocks, rows, stages, period, inside=None, columns=64, sharers=1):
    """One thread keeps so many TMA loads in flight. After `period` boxes it reads the same ones again."""
    inside = inside or rows

    @T.prim_func
    def main(X: T.Tensor((blocks, inside, period * columns + 512), "float16")):
        with T.Kernel(blocks, threads=32) as block:
            ring = T.alloc_shared((stages, rows, columns), "float16")
            full = T.alloc_barrier([1] * stages)
            if T.get_thread_binding() == 0:
                for turn in T.serial(steps // stages + 1):
                    for stage in T.unroll(stages):
                        at = (turn * stages + stage) % period * columns
                        if turn > 0:
                            T.barrier_wait(full[stage], (turn - 1) % 2)
                        if turn < steps // stages:
                            T.tma_copy(X[block - block % sharers, 0:rows, at:at + columns], ring[stage, :, :], barrier=full[stage])
                            T.barrier_arrive(full[stage])

    return main


def chase(steps, N):
    @T.prim_func
    def main(Next: T.Tensor((N,), "int32"), Y: T.Tensor((1,), "int32")):
        with T.Kernel(1, threads=32):
            place = T.alloc_var("int32", Y[0])
            for _ in T.serial(steps):
                place = Next[place & (N - 1)]
            Y[0] = place

    return main


def chain(steps, work):
    """One block, in which each step needs the last."""

    @T.prim_func
    def main(Y: T.Tensor((128,), "int32")):
        with T.Kernel(1, threads=128):
            table = T.alloc_shared((128,), "int32")
            ready = T.alloc_barrier(128)
            thread = T.get_thread_binding()
            value = T.alloc_var("int32", Y[thread])
            real = T.alloc_var("float32", Y[thread])
            table[thread] = value
            for _ in T.serial(steps):
                if work == "sum":
                    for _ in T.unroll(64):
                        real = real + 1.5
                elif work == "shared":
                    value = table[value & 127]
                elif work == "shuffle":
                    value = T.shfl_xor(value, 1)
                elif work == "fence":
                    table[thread] = value
                    T.fence_proxy_async()
                elif work == "mbarrier":
                    T.barrier_wait(ready, 1)
                elif work == "barrier":
                    T.sync_threads()
            Y[thread] = value + T.cast(real, "int32")

    return main


def meeting(steps):
    @T.prim_func
    def main(Y: T.Tensor((2,), "int32")):
        with T.ClusterKernel(2, threads=32, cluster_dims=(2, 1, 1)) as block:
            for _ in T.serial(steps):
                T.cluster_sync()
            Y[block] = 0

    return main


@T.macro
def arithmetic(held, count, work):
    for _ in T.unroll(count // 32):
        for i in T.unroll(32):
            one, other = held[(i + 11) % 32], held[(i + 18) % 32]
            if work == "product":
                held[i] = one * 1.5
            elif work == "chain":
                held[0] = held[0] + 1.5
            else:
                held[i] = T.max(-one, other)


def beside(steps, wgmmas, work, same_warps=False):
    """Each step has so many wgmmas of 64 cycles, and 256 other instructions in those warps or in others."""
    depth = max(16 * wgmmas, 16)

    @T.prim_func
    def main(A: T.Tensor((64, depth), "float16"), B: T.Tensor((128, depth), "float16"),
             C: T.Tensor((64, 128), "float32"), Y: T.Tensor((256, 32), "float32")):
        with T.Kernel(1, threads=256):
            a = T.alloc_shared((64, depth), "float16")
            b = T.alloc_shared((128, depth), "float16")
            held = T.alloc_local((32,), "float32")
            T.copy(A, a)
            T.copy(B, b)
            for i in T.unroll(32):
                held[i] = Y[T.get_thread_binding(), i]
            T.sync_threads()
            with T.ws(0):
                acc = T.alloc_fragment((64, 128), "float32")
                T.clear(acc)
                for _ in T.serial(steps):
                    T.gemm(a, b, acc, transpose_B=True)
                    if same_warps:
                        arithmetic(held, 256, work)
                T.copy(acc, C)
            with T.ws(1):
                for _ in T.serial(0 if same_warps else steps):
                    arithmetic(held, 256, work)
            for i in T.unroll(32):
                Y[T.get_thread_binding(), i] = held[i]

    return main


def multiply(steps, rows=128, columns=256, blocks=1056, depth=64, waits=False):
    """On operands that stay in shared memory. With 96 rows or 16, it takes mma.sync."""

    @T.prim_func
    def main(A: T.Tensor((rows, depth), "float16"), B: T.Tensor((columns, depth), "float16"),
             C: T.Tensor((blocks, rows, columns), "float16")):
        with T.Kernel(blocks, threads=256 if rows == 128 else 128) as block:
            a = T.alloc_shared((rows, depth), "float16")
            b = T.alloc_shared((columns, depth), "float16")
            acc = T.alloc_fragment((rows, columns), "float32")
            T.copy(A, a)
            T.copy(B, b)
            T.clear(acc)
            for _ in T.serial(steps):
                T.gemm(a, b, acc, transpose_B=True)
                if waits:
                    for i, j in T.Parallel(rows, columns):
                        acc[i, j] *= 0.5
            T.copy(acc, C[block, :, :])

    return main
