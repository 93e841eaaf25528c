"""Sub-byte elements that share their byte with another thread's."""
import tilelang.language as T


def flip_in_place(dtype="uint4"):
    @T.prim_func
    def main(B: T.Tensor((100,), dtype)):
        with T.Kernel(4, threads=32) as b:
            for i in T.Parallel(25):
                B[b * 25 + i] = 1 - B[b * 25 + i]

    return main


def flip_in_shared(dtype="uint4"):
    @T.prim_func
    def main(A: T.Tensor((64,), dtype), B: T.Tensor((64,), dtype)):
        with T.Kernel(1, threads=64):
            staged = T.alloc_shared((64,), dtype)
            t = T.get_thread_binding()
            staged[t] = A[t]
            staged[63 - t] = 1 - staged[63 - t]
            B[t] = staged[t]

    return main


def mirror(dtype="uint4"):
    @T.prim_func
    def main(A: T.Tensor((64,), dtype), B: T.Tensor((64,), dtype)):
        with T.Kernel(1, threads=64):
            staged = T.alloc_shared((64,), dtype)
            t = T.get_thread_binding()
            staged[t] = A[t]
            B[t] = staged[63 - t]

    return main


def combine(dtype="uint4", op="add", in_shared=False):
    update = {"add": T.atomic_add, "max": T.atomic_max, "min": T.atomic_min}[op]

    @T.prim_func
    def main(A: T.Tensor((2, 37), dtype), B: T.Tensor((37,), dtype)):
        with T.Kernel(1, threads=128):
            if in_shared:
                staged = T.alloc_shared((37,), dtype)
                T.copy(B, staged)
                for i, j in T.Parallel(2, 37):
                    update(staged[j], A[i, j])
                T.copy(staged, B)
            else:
                for i, j in T.Parallel(2, 37):
                    update(B[j], A[i, j])

    return main


def tickets():
    @T.prim_func
    def main(Count: T.Tensor((1,), "int32"), B: T.Tensor((1,), "int32")):
        with T.Kernel(1, threads=32):
            t = T.get_thread_binding()
            ticket = T.atomic_add(Count[0], 1, return_prev=True)
            if t == 0:
                B[0] = ticket

    return main
