"""Nibbles that are packed by hand, and a NaN."""
import tilelang.language as T


def dequantised(order=(0, 4, 1, 5, 2, 6, 3, 7)):
    places = sum(place << 3 * index for index, place in enumerate(order))

    @T.prim_func
    def main(X: T.Tensor((16, 32), "float16"), W: T.Tensor((16, 4), "uint32"), Y: T.Tensor((16, 16), "float32")):
        with T.Kernel(1, threads=32):
            x = T.alloc_shared((16, 32), "float16")
            words = T.alloc_shared((16, 4), "uint32")
            w = T.alloc_shared((16, 32), "float16")
            acc = T.alloc_fragment((16, 16), "float32")
            T.copy(X, x)
            T.copy(W, words)
            for i, j in T.Parallel(16, 32):
                w[i, j] = T.cast(words[i, j // 8] >> 4 * (places >> 3 * (j % 8) & 7) & 15, "float16") - 8
            T.gemm(x, w, acc, transpose_B=True, clear_accum=True)
            T.copy(acc, Y)

    return main


def halves():
    @T.prim_func
    def main(X: T.Tensor((64,), "uint8"), P: T.Tensor((32,), "uint8")):
        with T.Kernel(1, threads=64):
            t = T.get_thread_binding()
            P[t // 2] = P[t // 2] & (240 >> 4 * (t % 2)) | (X[t] & 15) << 4 * (t % 2)

    return main


def in_turns():
    @T.prim_func
    def main(X: T.Tensor((64,), "uint8"), P: T.Tensor((32,), "uint8")):
        with T.Kernel(1, threads=64):
            t = T.get_thread_binding()
            for half in T.serial(2):
                if t % 2 == half:
                    P[t // 2] = P[t // 2] & (240 >> 4 * half) | (X[t] & 15) << 4 * half
                T.sync_threads()

    return main


def averages():
    @T.prim_func
    def main(A: T.Tensor((3, 4, 32), "float32"), Mean: T.Tensor((3, 32), "float32")):
        with T.Kernel(3, threads=32) as block:
            total = T.alloc_fragment((32,), "float32")
            weight = T.alloc_shared((32,), "float32")
            T.clear(total)
            for i in T.Parallel(32):
                weight[i] = T.if_then_else(block * 32 + i == 37, 0, 1)
            for k in T.serial(4):
                for i in T.Parallel(32):
                    total[i] += A[block, k, i] * weight[i]
            for i in T.Parallel(32):
                Mean[block, i] = total[i] / (4 * weight[i])

    return main


def one_word_each():
    @T.prim_func
    def main(W: T.Tensor((32,), "uint32"), Y: T.Tensor((256,), "float16")):
        with T.Kernel(1, threads=32):
            t = T.get_thread_binding()
            for j in T.serial(8):
                Y[t * 8 + j] = W[t] >> 4 * j & 15

    return main


def in_two_arms():
    @T.prim_func
    def main(X: T.Tensor((64,), "uint8"), P: T.Tensor((32,), "uint8")):
        with T.Kernel(1, threads=64):
            t = T.get_thread_binding()
            if t % 2 == 0:
                P[t // 2] = P[t // 2] & 240 | X[t] & 15
            else:
                P[t // 2] = P[t // 2] & 15 | X[t] << 4

    return main
