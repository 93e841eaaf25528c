"""Small kernels for the tests of the reference, the bounds, the sampling and the seeded inputs."""
import tilelang.language as T


def gemm(M=64, N=64, K=64, dtype="float16", accum="float32", out="float32", relu=False, parts=1):
    @T.prim_func
    def main(A: T.Tensor((M, K), dtype), B: T.Tensor((N, K), dtype), C: T.Tensor((M, N), out)):
        with T.Kernel(T.ceildiv(N, 64), T.ceildiv(M, 64), parts, threads=128) as (q, p, part):
            a = T.alloc_shared((64, 64), dtype)
            b = T.alloc_shared((64, 64), dtype)
            acc = T.alloc_fragment((64, 64), accum)
            T.clear(acc)
            for step in T.Pipelined(T.ceildiv(K, 64 * parts), num_stages=2):
                T.copy(A[p * 64, (step * parts + part) * 64], a)
                T.copy(B[q * 64, (step * parts + part) * 64], b)
                T.gemm(a, b, acc, transpose_B=True)
            if relu:
                for i, j in T.Parallel(64, 64):
                    acc[i, j] = T.max(acc[i, j], 0)
            if parts == 1:
                T.copy(acc, C[p * 64, q * 64])  # the result
            else:
                for i, j in T.Parallel(64, 64):
                    T.atomic_add(C[p * 64 + i, q * 64 + j], acc[i, j])

    return main


def attention(length=2048):
    @T.prim_func
    def main(Q: T.Tensor((16, 64), "float16"), K: T.Tensor((length, 64), "float16"),
             V: T.Tensor((length, 64), "float16"), Out: T.Tensor((16, 64), "float16")):
        with T.Kernel(1, threads=32):
            q = T.alloc_shared((16, 64), "float16")
            k = T.alloc_shared((64, 64), "float16")
            v = T.alloc_shared((64, 64), "float16")
            score = T.alloc_fragment((16, 64), "float32")
            weight = T.alloc_fragment((16, 64), "float16")
            out = T.alloc_fragment((16, 64), "float32")
            top = T.alloc_fragment((16,), "float32")
            decay = T.alloc_fragment((16,), "float32")
            total = T.alloc_fragment((16,), "float32")
            T.copy(Q, q)
            T.clear(out)
            T.clear(total)
            T.fill(top, -T.infinity("float32"))
            for step in T.Pipelined(length // 64, num_stages=2):
                T.copy(K[step * 64, 0], k)
                T.copy(V[step * 64, 0], v)
                T.gemm(q, k, score, transpose_B=True, clear_accum=True)
                T.copy(top, decay)
                T.reduce_max(score, top, dim=1, clear=False)
                for i in T.Parallel(16):
                    decay[i] = T.exp2((decay[i] - top[i]) * 0.125)
                    total[i] *= decay[i]
                for i, j in T.Parallel(16, 64):
                    score[i, j] = T.exp2(score[i, j] * 0.125 - top[i] * 0.125)
                for i, j in T.Parallel(16, 64):
                    out[i, j] *= decay[i]
                T.reduce_sum(score, total, dim=1, clear=False)
                T.copy(score, weight)
                T.gemm(weight, v, out)
            for i, j in T.Parallel(16, 64):
                out[i, j] /= total[i]
            T.copy(out, Out)

    return main


@T.prim_func
def sparse(Kept: T.Tensor((16, 16), "float16"), E: T.Tensor((16, 2), "int16"), B: T.Tensor((32, 8), "float16"),
           C: T.Tensor((16, 8), "float32")):
    with T.Kernel(1, threads=32):
        kept = T.alloc_shared((16, 16), "float16")
        positions = T.alloc_shared((16, 2), "int16")
        b = T.alloc_shared((32, 8), "float16")
        acc = T.alloc_fragment((16, 8), "float32")
        T.copy(Kept, kept)
        T.copy(E, positions)
        T.copy(B, b)
        T.clear(acc)
        T.gemm_sp(kept, positions, b, acc)
        T.copy(acc, C)


@T.prim_func
def product_and_sum(A: T.Tensor((256,), "float32"), B: T.Tensor((256,), "float32"), C: T.Tensor((256,), "float32"),
                    Fusable: T.Tensor((256,), "float32"), Plain: T.Tensor((256,), "float32")):
    with T.Kernel(1, threads=64):
        for i in T.Parallel(256):
            Fusable[i] = A[i] * B[i] + C[i]
            Plain[i] = (A[i] + B[i]) * C[i]


@T.prim_func
def square_roots(A: T.Tensor((64,), "float32"), B: T.Tensor((64,), "float32")):
    with T.Kernel(1, threads=64):
        root = T.alloc_fragment((64,), "float32")
        T.fill(root, 1)
        for _ in T.serial(60):
            for i in T.Parallel(64):
                root[i] -= (root[i] * root[i] - (1 + T.abs(A[i]))) / (2 * root[i])
        T.copy(root, B)


@T.prim_func
def threshold(A: T.Tensor((4,), "float32"), B: T.Tensor((4,), "int32")):
    with T.Kernel(1, threads=32):
        for i in T.Parallel(4):
            if T.exp(A[i]) < 2.0:  # a close call
                B[i] = 1


@T.prim_func
def sum_and_scan(A: T.Tensor((2, 500), "float32"), Sums: T.Tensor((2,), "float32"),
                 Scans: T.Tensor((2, 500), "float32")):
    with T.Kernel(1, threads=64):
        a = T.alloc_shared((2, 500), "float32")
        sums = T.alloc_fragment((2,), "float32")
        T.copy(A, a)
        T.reduce_sum(a, sums, dim=1)
        T.copy(sums, Sums)
        T.cumsum(a, dim=1, reverse=True)
        T.copy(a, Scans)


@T.prim_func
def tickets(Count: T.Tensor((1,), "int32"), Drawn: T.Tensor((64,), "int32")):
    with T.Kernel(2, threads=32) as block:
        for i in T.Parallel(32):
            Drawn[block * 32 + i] = T.atomic_add(Count[0], 1, return_prev=True)


@T.prim_func
def threads_diverge(Out: T.Tensor((64,), "int32")):
    with T.Kernel(1, threads=64):
        thread = T.get_thread_binding()
        total = T.alloc_var("int32")
        for step in T.serial(thread):
            if step == 40:
                break
            total += step
        Out[thread] = T.shfl_xor(total, 1)


def handshake(loads, waits):
    @T.prim_func
    def main(A: T.Tensor((4, 64), "float32"), B: T.Tensor((4, 64), "float32")):
        with T.Kernel(1, threads=256):
            staged = T.alloc_shared((64,), "float32")
            loaded = T.alloc_barrier(arrive_count=128)
            consumed = T.alloc_barrier(arrive_count=128)
            with T.ws(1):
                for step in T.serial(waits):
                    T.barrier_wait(loaded, step % 2)  # the consumer waits
                    T.copy(staged, B[step, 0:64])
                    T.barrier_arrive(consumed)
            with T.ws(0):
                for step in T.serial(loads):
                    T.barrier_wait(consumed, (step + 1) % 2)
                    T.copy(A[step, 0:64], staged)
                    T.barrier_arrive(loaded)

    return main


@T.prim_func
def branches_as_roles(A: T.Tensor((4, 64), "float32"), B: T.Tensor((4, 64), "float32")):
    with T.Kernel(1, threads=256):
        staged = T.alloc_shared((64,), "float32")
        loaded = T.alloc_barrier(arrive_count=128)
        consumed = T.alloc_barrier(arrive_count=128)
        thread = T.get_thread_binding()
        for step in T.serial(4):
            if thread >= 128:
                T.barrier_wait(loaded, step % 2)
                T.copy(staged, B[step, 0:64])
                T.barrier_arrive(consumed)
            if thread < 128:
                T.barrier_wait(consumed, (step + 1) % 2)
                T.copy(A[step, 0:64], staged)
                T.barrier_arrive(loaded)


@T.prim_func
def halves(A: T.Tensor((64,), "float32"), B: T.Tensor((128,), "uint16")):
    with T.Kernel(1, threads=64):
        staged = T.alloc_shared((64,), "float32")
        T.copy(A, staged)
        T.copy(T.view(staged, (128,), "uint16"), B)


@T.prim_func
def sums_by_thread(A: T.Tensor((256,), "int32"), B: T.Tensor((32,), "int32")):
    with T.Kernel(1, threads=32):
        total = T.alloc_var("int32")
        for i in T.Parallel(256):
            total += A[i]
        B[T.get_thread_binding()] = total


def half_written(used, shift=0):
    @T.prim_func
    def main(B: T.Tensor((64,), "float32")):
        with T.Kernel(1, threads=32):
            staged = T.alloc_shared((64,), "float32")
            doubled = T.alloc_shared((64,), "float32")
            T.fill(staged[0:32], 3)
            for i in T.Parallel(64):
                doubled[i] = 2 * staged[i + shift]  # the first read
            for i in T.Parallel(64):
                B[i] = T.if_then_else(i < used, doubled[i], 0)

    return main


@T.prim_func
def endless(A: T.Tensor((1,), "int32"), B: T.Tensor((1,), "int32")):
    with T.Kernel(1, threads=32):
        even = T.alloc_var("int32")
        while even != A[0] * 2 + 1:  # never odd
            even += 2
        B[0] = even


@T.prim_func
def indirect(Table: T.Tensor((10,), "float32"), From: T.Tensor((128,), "int32"), To: T.Tensor((128,), "int32"),
             Counts: T.Tensor((128,), "int32"), Out: T.Tensor((128,), "float32")):
    with T.Kernel(4, threads=32) as block:
        table = T.alloc_shared((10,), "float32")
        to = T.alloc_shared((32,), "int32")
        T.copy(Table, table)
        T.copy(To[block * 32], to)
        for i in T.Parallel(32):
            total = T.alloc_var("float32")
            total = T.sqrt(table[From[block * 32 + i]])
            for step in T.serial(Counts[block * 32 + i]):
                total += table[step]
            Out[to[i]] = total


def doubling():
    length = T.dynamic("length")

    @T.prim_func
    def main(A: T.Tensor((length + 1,), "int32"), B: T.Tensor((length,), "int32")):
        with T.Kernel(T.ceildiv(length, 32), threads=32) as block:
            for i in T.Parallel(32):
                B[block * 32 + i] = 2 * A[block * 32 + i + 1]

    return main


@T.prim_func
def asserted(Ids: T.Tensor((128,), "int32"), Out: T.Tensor((128,), "int32")):
    with T.Kernel(1, threads=128):
        tx = T.get_thread_binding()
        T.device_assert(0 <= Ids[tx] < 5)
        Out[tx] = Ids[tx]


@T.prim_func
def half_sums(A: T.Tensor((16, 32), "float16"), B: T.Tensor((16, 32), "float16"), C: T.Tensor((16, 16), "float16")):
    with T.Kernel(1, threads=32):
        a = T.alloc_shared((16, 32), "float16")
        b = T.alloc_shared((16, 32), "float16")
        acc = T.alloc_fragment((16, 16), "float16")
        T.copy(A, a)
        T.copy(B, b)
        T.gemm(a, b, acc, transpose_B=True, clear_accum=True)
        T.copy(acc, C)
