import tilelang
import tilelang.language as T


@tilelang.jit(out_idx=[-1])
def roles(tiles=3, steps=3, frees=True, echoes=False):
    """A warp loads, a warp multiplies, and a warpgroup stores, through two accumulators in turn."""

    @T.prim_func
    def main(A: T.Tensor((128 * tiles, 32 * steps), "float16"), B: T.Tensor((32, 32 * steps), "float16"),
             C: T.Tensor((128 * tiles, 32), "float32")):
        with T.Kernel(1, threads=256):
            a = T.alloc_shared((2, 128, 32), "float16")
            b = T.alloc_shared((2, 32, 32), "float16")
            sums = T.alloc_tmem((2, 128, 32), "float32")
            loaded = T.alloc_barrier([32, 32])
            read = T.alloc_barrier([1, 1])
            full = T.alloc_barrier([1, 1])
            empty = T.alloc_barrier([128, 128])
            tx = T.get_thread_binding()
            if tx >= 32 and tx < 64:
                for tile in T.serial(tiles):
                    if frees:
                        T.mbarrier_wait_parity(empty[tile % 2], (tile // 2 + 1) % 2)
                    for step in T.serial(steps):
                        turn = tile * steps + step
                        T.mbarrier_wait_parity(loaded[turn % 2], turn // 2 % 2)
                        T.tcgen05_gemm(a[turn % 2, :, :], b[turn % 2, :, :], sums[tile % 2, :, :], transpose_B=True,
                                       mbar=read[turn % 2], clear_accum=step == 0)
                    T.tcgen05_mma_arrive(full[tile % 2])
            elif tx < 32:
                for turn in T.serial(tiles * steps):
                    T.mbarrier_wait_parity(read[turn % 2], (turn // 2 + 1) % 2)
                    T.tma_copy(A[turn // steps * 128, turn % steps * 32], a[turn % 2, :, :], barrier=loaded[turn % 2])
                    T.tma_copy(B[0, turn % steps * 32], b[turn % 2, :, :], barrier=loaded[turn % 2])
                    T.mbarrier_arrive(loaded[turn % 2])
            elif tx >= 128:
                for tile in T.serial(tiles):
                    T.mbarrier_wait_parity(full[tile % 2], tile // 2 % 2)
                    T.copy(sums[tile % 2, :, :], C[tile * 128, 0])
                    T.mbarrier_arrive(empty[tile % 2])
            if echoes:
                late = T.alloc_shared((128, 32), "float32")
                T.fill(late, 1)
                T.copy(late, C[0, 0])

    return main


@tilelang.jit(out_idx=[-1])
def held(M, threads=128, dtype="float16", accum="float32", waits=True, doubles=False):
    """C = 1 + A @ B.T, with both A and the sums in tensor memory."""

    @T.prim_func
    def main(A: T.Tensor((M, 64), dtype), B: T.Tensor((48, 64), dtype), C: T.Tensor((M, 48), accum)):
        with T.Kernel(1, threads=threads):
            a = T.alloc_tmem((M, 64), dtype)
            b = T.alloc_shared((48, 64), dtype)
            sums = T.alloc_tmem((M, 48), accum)
            done = T.alloc_barrier(1)
            T.copy(A, a)
            T.copy(B, b)
            T.fill(sums, 1)
            T.tcgen05_gemm(a, b, sums, transpose_B=True, mbar=done)
            if waits:
                T.mbarrier_wait_parity(done, 0)
            if doubles:
                for i, j in T.Parallel(M, 48):
                    sums[i, j] *= 2
            T.copy(sums, C)

    return main


@tilelang.jit(out_idx=[-1])
def chained(M, threads=128):
    """C = (A @ B.T) @ B by plain gemms, the second with its A in registers."""

    @T.prim_func
    def main(A: T.Tensor((M, 32), "float16"), B: T.Tensor((32, 32), "float16"), C: T.Tensor((M, 32), "float32")):
        with T.Kernel(1, threads=threads):
            a = T.alloc_shared((M, 32), "float16")
            b = T.alloc_shared((32, 32), "float16")
            first = T.alloc_fragment((M, 32), "float32")
            halves = T.alloc_fragment((M, 32), "float16")
            second = T.alloc_fragment((M, 32), "float32")
            T.copy(A, a)
            T.copy(B, b)
            T.gemm(a, b, first, transpose_B=True, clear_accum=True)
            T.copy(first, halves)
            T.gemm(halves, b, second, clear_accum=True)
            T.copy(second, C)

    return main
