"""Two threads sharing a byte

128 threads copy 128 int4 values. If each took one value, two threads
would rewrite every byte, and one of them would lose.

Open the layout panel's bytes view of `staged`: each byte has one
colour, so one writer. Tick "Without this rule" to distribute the values
one to a thread. Every byte is now contested, the simulator names two
threads that race, and the Run panel shows the nibbles that were lost.

Target: sm_89
"""
import tilelang.language as T


def round_trip(dtype="int4", length=128, threads=128):
    @T.prim_func
    def main(
        A: T.Tensor((length,), dtype),
        B: T.Tensor((length,), dtype),
    ):
        with T.Kernel(1, threads=threads):
            staged = T.alloc_shared((length,), dtype)
            T.copy(A, staged)
            T.copy(staged, B)

    return main
