import tilelang.language as T
from tilelang.layout import (
    make_half_bank_swizzled_layout,
    make_linear_layout,
    make_swizzled_layout,
)


def printing():
    @T.prim_func
    def main(A: T.Tensor((2, 2), "float32")):
        with T.Kernel(2, threads=64) as block:
            row = T.alloc_fragment((2,), "float32")
            T.copy(A[block, :], row)
            T.print(row, msg="loaded")
            T.sync_threads()
            if T.get_thread_binding() == 33 and block == 1:
                T.print(block + 6, msg="100%:")

    return main


def asserting():
    @T.prim_func
    def main(A: T.Tensor((64,), "int32"), B: T.Tensor((64,), "int32")):
        with T.Kernel(1, threads=64):
            tx = T.get_thread_binding()
            T.device_assert(A[tx] < 3, "too large")
            B[tx] = A[tx]

    return main


def laid_out(order):
    @T.prim_func
    def main(
        A: T.Tensor((64, 128), "float16"),
        B: T.Tensor((64, 128), "float16"),
        C: T.Tensor((64, 64), "float32"),
    ):
        with T.Kernel(1, threads=128):
            a = T.alloc_shared((64, 64), "float16")
            b = T.alloc_shared((64, 64), "float16")
            c = T.alloc_fragment((64, 64), "float32")
            layouts = {
                "swizzled": make_swizzled_layout(a),
                "half": make_half_bank_swizzled_layout(a),
                "linear": make_linear_layout(a),
                "spelt": T.Layout(a.shape, lambda i, j: [i, j // 8 ^ i % 8, j % 8]),
                "padded": T.Layout(a.shape, lambda i, j: i * 72 + j),
                "odd": T.Layout(a.shape, lambda i, j: i * 65 + j),
                "transposed": T.Layout(a.shape, lambda i, j: [j, i]),
                "colliding": T.Layout(a.shape, lambda i, j: i * 63 + j),
            }
            T.annotate_layout({a: layouts[order]})
            T.clear(c)
            for k in T.Pipelined(2, num_stages=2):
                T.copy(A[0, k * 64], a)
                T.copy(B[0, k * 64], b)
                T.gemm(a, b, c, transpose_B=True)
            T.copy(c, C)

    return main


def held(order):
    @T.prim_func
    def main(A: T.Tensor((16, 24), "int32"), B: T.Tensor((16,), "int32")):
        with T.Kernel(1, threads=64):
            a = T.alloc_fragment((16, 24), "int32")
            sums = T.alloc_fragment((16,), "int32")
            layouts = {
                "columns": T.Fragment(a.shape, lambda i, j: (j % 4 * 16 + i, j // 4)),
                "twice": T.Fragment(a.shape, forward_thread_fn=lambda i, j, r: i * 2 + r, replicate=2),
                "scrambled": T.Fragment(a.shape, forward_thread_fn=lambda i, j: i ^ j),
                "beyond": T.Fragment(a.shape, forward_thread_fn=lambda i, j: i * 24 + j),
            }
            T.annotate_layout({a: layouts[order]})
            T.copy(A, a)
            T.reduce_sum(a, sums)
            T.copy(sums, B)

    return main


def strided(step):
    rows, pitch = T.dynamic("rows"), T.dynamic("pitch")

    @T.prim_func
    def main(
        A: T.StridedTensor((rows, 32), (pitch, step), "int32"),
        B: T.StridedTensor((rows, 32), (1, 50), "int32"),
        C: T.StridedTensor((rows, 32), (64, 2), "int32"),
        unused: T.StridedTensor((rows, 4), (T.dynamic("other_pitch"), 1), "int32"),
    ):
        with T.Kernel(T.ceildiv(rows, 16), threads=64) as block:
            tile = T.alloc_shared((16, 32), "int32")
            T.copy(A[block * 16, 0], tile)
            T.copy(tile, B[block * 16, 0])
            T.copy(tile, C[block * 16, 0])

    return main


def prefetching(pending):
    @T.prim_func
    def main(A: T.Tensor((2, 512), "int32"), B: T.Tensor((512,), "int32")):
        with T.Kernel(1, threads=64):
            first = T.alloc_shared((512,), "int32")
            second = T.alloc_shared((512,), "int32")
            T.async_copy(A[0, :], first)
            T.async_copy(A[1, :], second)
            T.ptx_wait_group(pending)
            T.copy(first, B)
            T.ptx_wait_group(0)

    return main


def budgeted(wanted):
    @T.prim_func
    def main(B: T.Tensor((384,), "int32")):
        with T.Kernel(1, threads=384):
            tx = T.get_thread_binding()
            if tx < 128:
                T.dec_max_nreg(24)
            else:
                T.inc_max_nreg(wanted)
            T.fence_proxy_async()
            T.atomic_add(B[tx], 1, memory_order="release")

    return main


SOURCE = """
template <typename Number>
__device__ int swap_and_add(Number* pair) {
    const Number first = pair[0];
    pair[0] = pair[1];
    pair[1] = first;
    return pair[0] + pair[1];
}
__device__ void rest() {}
"""


def embedded():
    @T.prim_func
    def main(A: T.Tensor((32, 2), "int32"), B: T.Tensor((32,), "int32")):
        with T.Kernel(1, threads=32, prelude=SOURCE):
            tx = T.get_thread_binding()
            B[tx] = T.call_extern("int32", "swap_and_add", T.address_of(A[tx, 0]))
            T.call_extern("rest", dtype="float32")

    return main


def pointed_to():
    @T.prim_func
    def main(A: T.ptr, B: T.handle):
        a = T.make_tensor(A, (4,), "int32")
        b = T.match_buffer(B, (4,), "int32")
        with T.Kernel(1, threads=32):
            T.cummax(a, b)

    return main


def chosen_barrier():
    @T.prim_func
    def main(A: T.Tensor((128, 64), "float16"), Slot: T.Tensor((1,), "int32"), C: T.Tensor((3, 128, 128), "float32")):
        with T.Kernel(3, threads=128) as block:
            a = T.alloc_shared((128, 64), "float16")
            total = T.alloc_tmem((128, 128), "float32")
            c = T.alloc_fragment((128, 128), "float32")
            done = T.alloc_barrier([1, 1])
            slot = Slot[0] % 2
            T.copy(A, a)
            T.tcgen05_gemm(a, a, total, transpose_B=True, clear_accum=True, mbar=done[slot])
            T.mbarrier_wait_parity(done[slot], 0)
            T.copy(total, c)
            T.copy(c, C[block, :, :])

    return main
