"""Vector dtypes, packed pairs and normal random numbers."""

import tilelang.language as T


def pairs(dtype="float16"):
    @T.prim_func
    def main(A: T.Tensor((64,), dtype), B: T.Tensor((64,), dtype), Y: T.Tensor((64,), dtype)):
        with T.Kernel(1, threads=32):
            tx = T.get_thread_binding()
            both = T.Ramp(tx * 2, 1, 2)
            a = A[both]
            b = T.Cast(dtype + "x2", B[tx * 2 : tx * 2 + 2])
            Y[both] = T.fma2(T.max2(a, b), T.abs2(T.sub2(a, b)), T.add2(T.min2(a, b), T.mul2(a, b)))
            Y[both] += -a * 2

    return main


def swapped_in_place():
    @T.prim_func
    def main(A: T.Tensor((32, 4), "bfloat16"), Y: T.Tensor((32, 4), "bfloat16")):
        with T.Kernel(1, threads=32):
            tx = T.get_thread_binding()
            held = T.alloc_local((2,), T.bfloat16x2)
            flat = T.view(held, (4,), T.bfloat16)
            for j in T.serial(2):
                held[j] = T.bfloat16x2(A[tx, j * 2], A[tx, j * 2 + 1])
            before = held[-1]
            held[1] = T.Shuffle([held[1]], [1, 0])
            held[0] = T.Shuffle([held[0], T.Broadcast(T.extract_lane(before, 0), 2)], [1, 3])
            for j in T.serial(4):
                Y[tx, j] = flat[j]

    return main


def bytes_of_words():
    @T.prim_func
    def main(A: T.Tensor((64,), "int32"), Y: T.Tensor((256,), "uint8"), Z: T.Tensor((32,), "int64")):
        with T.Kernel(1, threads=32):
            tx = T.get_thread_binding()
            parts = T.reinterpret(T.ldg64(A[tx * 2]), T.uint8x8)
            Y[tx * 8 : tx * 8 + 8] = parts
            Z[tx] = T.reinterpret(parts, "int64")

    return main


def halves_of_a_fragment(dtype="uint16", parts=2):
    @T.prim_func
    def main(A: T.Tensor((16, 32), "float32"), Y: T.Tensor((16, 32), "float32")):
        with T.Kernel(1, threads=64):
            whole = T.alloc_fragment((16, 32), "float32")
            bits = T.view(whole, (16, 32 * parts), dtype)
            T.copy(A, whole)
            for i, j in T.Parallel(16, 32):
                bits[i, j * parts + parts - 1] ^= T.cast(1, dtype) << (32 // parts - 1)
            T.copy(whole, Y)

    return main


def draws():
    @T.prim_func
    def main(Words: T.Tensor((32, 5), "uint32"), Y: T.Tensor((32, 3), "float32"), Between: T.Tensor((32,), "uint32")):
        with T.Kernel(1, threads=32):
            tx = T.get_thread_binding()
            T.rng_init(7)
            for i in T.serial(5):
                Words[tx, i] = T.rng_rand()
            T.rng_init(7)
            Y[tx, 0] = T.rng_rand_float(dist="normal")
            Between[tx] = T.rng_rand()
            for i in T.serial(1, 3):
                Y[tx, i] = T.rng_rand_float(dist="normal")

    return main
