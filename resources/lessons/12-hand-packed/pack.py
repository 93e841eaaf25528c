import tilelang.language as T


def pack():
    @T.prim_func
    def main(
        V: T.Tensor((32,), "uint8"),
        W: T.Tensor((16,), "uint8"),
    ):
        with T.Kernel(1, threads=32):
            t = T.get_thread_binding()
            packed = T.alloc_shared((16,), "uint8")
            T.clear(packed)
            packed[t // 2] |= (V[t] & 15) << (t % 2 * 4)
            T.copy(packed, W)

    return main
