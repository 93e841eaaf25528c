"""Kernels that miss their best instruction, or would trip a pass, each in one way."""
import tilelang.language as T


def operand_in_registers():
    @T.prim_func
    def main(A: T.Tensor((64, 32), "float16"), B: T.Tensor((32, 64), "float16"), C: T.Tensor((64, 64), "float32")):
        with T.Kernel(1, threads=128):
            a = T.alloc_shared((64, 32), "float16")
            b = T.alloc_fragment((32, 64), "float16")
            acc = T.alloc_fragment((64, 64), "float32")
            T.copy(A, a)
            T.copy(B, b)
            T.gemm(a, b, acc, clear_accum=True)
            T.copy(acc, C)

    return main


def crooked_slice():
    @T.prim_func
    def main(A: T.Tensor((64, 48), "float16"), B: T.Tensor((48, 64), "float16"), C: T.Tensor((64, 64), "float32")):
        with T.Kernel(1, threads=128):
            a = T.alloc_shared((64, 48), "float16")
            b = T.alloc_shared((48, 64), "float16")
            acc = T.alloc_fragment((64, 64), "float32")
            T.copy(A, a)
            T.copy(B, b)
            T.clear(acc)
            T.gemm(a[0:64, 3:35], b[3:35, 0:64], acc)
            T.copy(acc, C)

    return main


def converting_load():
    @T.prim_func
    def main(A: T.Tensor((128, 64), "float32"), B: T.Tensor((64, 64), "float16")):
        with T.Kernel(1, threads=128):
            a = T.alloc_shared((64, 64), "float16")
            T.copy(A[64, 0], a)
            T.copy(a, B)

    return main


def literal_depth():
    @T.prim_func
    def main(A: T.Tensor((16, 8), "int8"), B: T.Tensor((8, 16), "int8"), C: T.Tensor((16, 16), "int32")):
        with T.Kernel(1, threads=32):
            a = T.alloc_shared((16, 8), "int8")
            b = T.alloc_shared((8, 16), "int8")
            acc = T.alloc_fragment((16, 16), "int32")
            T.copy(A, a)
            T.copy(B, b)
            T.gemm(a, b, acc, clear_accum=True)
            T.copy(acc, C)

    return main


def exchange_under_a_guard():
    @T.prim_func
    def main(A: T.Tensor((64,), "int32"), B: T.Tensor((64,), "int32")):
        with T.Kernel(1, threads=128):
            staged = T.alloc_shared((64,), "int32")
            thread = T.get_thread_binding()
            if thread % 2 == 0:
                staged[thread // 2] = A[thread // 2]
                other = staged[63 - thread // 2]
                B[thread // 2] = other

    return main


def unread_load():
    @T.prim_func
    def main(Other: T.Tensor((64, 64), "float16"), A: T.Tensor((64, 64), "float16"), B: T.Tensor((64, 64), "float16")):
        with T.Kernel(1, threads=128):
            unread = T.alloc_shared((64, 64), "float16")
            staged = T.alloc_shared((64, 64), "float16")
            T.copy(Other, unread)
            T.copy(A, staged)
            T.copy(staged, B)

    return main


@T.macro
def multiply(x, y, z, turned):
    for _ in T.serial(2): T.gemm(x, y, z, transpose_B=turned)


def macro_both_ways():
    @T.prim_func
    def main(A: T.Tensor((64, 64), "int8"), B: T.Tensor((64, 64), "int8"), C: T.Tensor((64, 64), "int32")):
        with T.Kernel(1, threads=128):
            a = T.alloc_shared((64, 64), "int8")
            b = T.alloc_shared((64, 64), "int8")
            acc = T.alloc_fragment((64, 64), "int32")
            T.copy(A, a)
            T.copy(B, b)
            T.clear(acc)
            multiply(a, b, acc, False)
            multiply(a, b, acc, True)
            T.copy(acc, C)

    return main


def vectorized(start):
    @T.prim_func
    def main(A: T.Tensor((1032,), "float16"), B: T.Tensor((1024,), "float16")):
        with T.Kernel(1, threads=128):
            own = T.alloc_local((8,), "float16")
            thread = T.get_thread_binding()
            for k in T.vectorized(8):
                own[k] = A[start + thread * 8 + k]
            for k in T.vectorized(8):
                B[thread * 8 + k] = own[k]

    return main
