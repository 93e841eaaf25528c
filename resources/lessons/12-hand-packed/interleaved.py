import tilelang.language as T


def interleaved():
    @T.prim_func
    def main(
        W: T.Tensor((4,), "uint32"),
        V: T.Tensor((32,), "uint32"),
    ):
        with T.Kernel(1, threads=32):
            t = T.get_thread_binding()
            j = t % 8
            nibble = j // 2 + j % 2 * 4
            V[t] = (W[t // 8] >> (nibble * 4)) & 15

    return main
