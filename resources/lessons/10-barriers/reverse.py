import tilelang.language as T


def reverse(n=64):
    @T.prim_func
    def main(
        A: T.Tensor((n,), "float32"),
        B: T.Tensor((n,), "float32"),
    ):
        with T.Kernel(1, threads=n):
            s = T.alloc_shared((n,), "float32")
            for i in T.Parallel(n):
                s[i] = A[i]
            for i in T.Parallel(n):
                B[i] = s[n - 1 - i]

    return main
