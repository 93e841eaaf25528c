import tilelang.language as T

f32 = "float32"


def two_tiles():
    @T.prim_func
    def main(
        A: T.Tensor((128, 32), f32),
        B: T.Tensor((128, 32), f32),
    ):
        with T.Kernel(1, threads=128):
            tile = T.alloc_shared((64, 32), f32)
            full = T.alloc_barrier(128)
            for k in T.serial(2):
                T.tma_copy(A[k * 64, 0], tile, barrier=full)
                T.barrier_arrive(full)
                T.barrier_wait(full, k)
                for i, j in T.Parallel(64, 32):
                    B[k * 64 + i, j] = tile[i, j] + 1
                # The reads end here.
                T.sync_threads()

    return main
