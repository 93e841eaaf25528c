import tilelang.language as T


def unpack():
    @T.prim_func
    def main(
        W: T.Tensor((16,), "uint8"),
        V: T.Tensor((32,), "uint8"),
    ):
        with T.Kernel(1, threads=32):
            t = T.get_thread_binding()
            V[t] = (W[t // 2] >> (t % 2 * 4)) & 15

    return main
