import tilelang.language as T


def round_trip(dtype="int4", n=64):
    @T.prim_func
    def main(
        A: T.Tensor((n,), dtype),
        B: T.Tensor((n,), dtype),
    ):
        with T.Kernel(1, threads=64):
            staged = T.alloc_shared((n,), dtype)
            T.copy(A, staged)
            T.copy(staged, B)

    return main
