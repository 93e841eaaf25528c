"""Each kernel keeps one unit of the GPU busy, or waits for one. micro.py times them."""
import tilelang.language as T


def nothing():
    @T.prim_func
    def main(Y: T.Tensor((32,), "int32")):
        with T.Kernel(1, threads=32):
            Y[T.get_thread_binding()] = 0

    return main


def stream(N):
    @T.prim_func
    def main(X: T.Tensor((N,), "float32"), Y: T.Tensor((N,), "float32")):
        with T.Kernel(N // 2048, threads=256) as block:
            T.copy(X[block * 2048:(block + 1) * 2048], Y[block * 2048:(block + 1) * 2048])

    return main


def reread(steps, N=1 << 22):
    """From a tensor that fits L2, with no line read twice by one multiprocessor for a long time."""

    @T.prim_func
    def main(X: T.Tensor((N,), "float32"), Y: T.Tensor((528, 4096), "float32")):
        with T.Kernel(528, threads=256) as block:
            tile = T.alloc_shared((4096,), "float32")
            total = T.alloc_fragment((256,), "float32")
            T.clear(total)
            for step in T.Pipelined(steps, num_stages=3):
                T.copy(X[(block * 37 + step) % (N // 4096) * 4096], tile)
                for i in T.Parallel(256):
                    total[i] += tile[i]
            T.copy(total, Y[block, 0:256])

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
                elif work == "barrier":
                    T.sync_threads()
            Y[thread] = value + T.cast(real, "int32")

    return main


def multiply(steps, rows=128, columns=256):
    """On operands that stay in shared memory. With 96 rows, it takes mma.sync."""

    @T.prim_func
    def main(A: T.Tensor((rows, 64), "float16"), B: T.Tensor((columns, 64), "float16"),
             C: T.Tensor((1056, rows, columns), "float16")):
        with T.Kernel(1056, threads=256 if rows == 128 else 128) as block:
            a = T.alloc_shared((rows, 64), "float16")
            b = T.alloc_shared((columns, 64), "float16")
            acc = T.alloc_fragment((rows, columns), "float32")
            T.copy(A, a)
            T.copy(B, b)
            T.clear(acc)
            for _ in T.serial(steps):
                T.gemm(a, b, acc, transpose_B=True)
            T.copy(acc, C[block, :, :])

    return main
