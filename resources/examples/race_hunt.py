"""Hunt a race

One warpgroup loads tiles and another adds them up. In the
kernel `hasty` they race, though the result may be right.

1. Run `hasty` (F5), and in Problems choose "Show the moment".
2. Click the first access, and step backwards (Shift+F10).
3. Mend the kernel by moving one line, and run it again.

Target: sm_89
"""
import tilelang.language as T


def hasty(tiles=4):
    @T.prim_func
    def main(A: T.Tensor((tiles, 16, 8), "int32"),
             Sum: T.Tensor((16, 8), "int32")):
        with T.Kernel(1, threads=256):
            tile = T.alloc_shared((16, 8), "int32")
            total = T.alloc_fragment((16, 8), "int32")
            filled = T.alloc_barrier(arrive_count=128)
            emptied = T.alloc_barrier(arrive_count=128)
            with T.ws(0):
                for k in T.serial(tiles):
                    T.barrier_wait(emptied, (k + 1) % 2)
                    for i, j in T.Parallel(16, 8):
                        tile[i, j] = A[k, i, j]
                    T.barrier_arrive(filled)
            with T.ws(1):
                T.clear(total)
                for k in T.serial(tiles):
                    T.barrier_wait(filled, k % 2)
                    T.barrier_arrive(emptied)
                    for i, j in T.Parallel(16, 8):
                        total[i, j] += tile[i, j]
                T.copy(total, Sum)

    return main


# The same sums, with the barriers left to the compiler.
def plain(tiles=4):
    @T.prim_func
    def main(A: T.Tensor((tiles, 16, 8), "int32"),
             Sum: T.Tensor((16, 8), "int32")):
        with T.Kernel(1, threads=128):
            tile = T.alloc_shared((16, 8), "int32")
            total = T.alloc_fragment((16, 8), "int32")
            T.clear(total)
            for k in T.Pipelined(tiles, num_stages=2):
                T.copy(A[k, :, :], tile)
                for i, j in T.Parallel(16, 8):
                    total[i, j] += tile[i, j]
            T.copy(total, Sum)

    return main


if __name__ == "__main__":
    plain()
