"""Right kernels that a careless fast path, pipeline or barrier would get wrong."""
# warpglass: n=1
import tilelang.language as T

Tile = T.Tensor((64, 64), "float16")
Row = T.Tensor((64,), "int32")


def planes_by_column():
    @T.prim_func
    def main(A: T.Tensor((2, 64, 64), "float16"), B: Tile, C: T.Tensor((64, 64), "float32")):
        with T.Kernel(1, threads=128):
            planes = T.alloc_shared((2, 64, 64), "float16")
            a = T.alloc_fragment((64, 64), "float16")
            b = T.alloc_shared((64, 64), "float16")
            acc = T.alloc_fragment((64, 64), "float32")
            T.copy(A, planes)
            T.copy(B, b)
            for i, j in T.Parallel(64, 64):
                a[i, j] = planes[j % 2, i, j]
            T.gemm(a, b, acc, clear_accum=True)
            T.copy(acc, C)

    return main


def break_before_overwrite():
    @T.prim_func
    def main(A: T.Tensor((128, 64), "float16"), C: Tile, n: T.int32):
        with T.Kernel(1, threads=128):
            a = T.alloc_shared((64, 64), "float16")
            for outer in T.serial(3):
                for step in T.Pipelined(2, num_stages=2):
                    T.copy(A[step * 64, 0], a)
                if outer == n:
                    T.loop_break()
                T.clear(a)
            T.copy(a, C)

    return main


def set_in_one_role():
    @T.prim_func
    def main(A: Row, B: Row):
        with T.Kernel(1, threads=256):
            staged = T.alloc_shared((64,), "int32")
            chosen = T.alloc_var("int32")
            thread = T.get_thread_binding()
            with T.ws(0):
                chosen = 1
            if chosen == 1:
                if thread < 64:
                    staged[thread] = A[thread]
                if thread >= 64:
                    B[thread - 64] = staged[thread - 64]

    return main


def loop_under_a_guard():
    @T.prim_func
    def main(A: Row, B: Row, n: T.int32):
        with T.Kernel(1, threads=128):
            staged = T.alloc_shared((64,), "int32")
            thread = T.get_thread_binding()
            if thread % 2 == 0:
                for turn in T.serial(n + 1):
                    staged[thread // 2] = A[thread // 2] + turn
                    B[thread // 2] = staged[63 - thread // 2]

    return main


def atomic_under_a_guard():
    @T.prim_func
    def main(A: Row, B: Row):
        with T.Kernel(1, threads=128):
            total = T.alloc_shared((1,), "int32")
            thread = T.get_thread_binding()
            T.clear(total)
            if thread % 2 == 0:
                T.atomic_add(total[0], A[thread // 2])
                B[thread // 2] = total[0]

    return main


def global_under_a_guard():
    @T.prim_func
    def main(A: Row, Between: Row, B: Row):
        with T.Kernel(1, threads=128):
            thread = T.get_thread_binding()
            if thread % 2 == 0:
                Between[thread // 2] = A[thread // 2]
                B[thread // 2] = Between[63 - thread // 2]

    return main


def sync_under_a_guard():
    @T.prim_func
    def main(A: Row, B: Row):
        with T.Kernel(1, threads=128):
            thread = T.get_thread_binding()
            if thread % 2 == 0:
                B[thread // 2] = A[thread // 2]
                T.sync_threads()

    return main


def shifted():
    @T.prim_func
    def main(A: Tile, B: Tile):
        with T.Kernel(1, threads=128):
            staged = T.alloc_shared((64, 64), "float16")
            held = T.alloc_fragment((64, 64), "float16")
            T.copy(A, staged)
            T.copy(staged[0:63, :], staged[1:64, :])
            T.copy(staged, held)
            T.copy(held[0:63, :], held[1:64, :])
            T.copy(held, B)

    return main


def reads_what_it_writes():
    @T.prim_func
    def main(A: Row, B: Row):
        with T.Kernel(1, threads=64):
            staged = T.alloc_shared((64,), "int32")
            thread = T.get_thread_binding()
            T.copy(A, staged)
            staged[0] = staged[0] + 1
            staged[thread] = staged[63 - thread]
            T.copy(staged, B)

    return main


def roles_beside_an_unused_barrier():
    @T.prim_func
    def main(A: Tile, B: Tile):
        with T.Kernel(1, threads=256):
            staged = T.alloc_shared((64, 64), "float16")
            unused = T.alloc_barrier(arrive_count=1)
            with T.ws(0):
                T.copy(A, staged)
            with T.ws(1):
                T.copy(staged, B)

    return main


def far_offset():
    @T.prim_func
    def main(A: Tile, B: Tile, n: T.int64):
        with T.Kernel(1, threads=128):
            staged = T.alloc_shared((64, 64), "float16")
            T.copy(A[n * 4294967297, 0], staged)
            T.copy(staged, B)

    return main


def stores_handed_to_wgmma():
    @T.prim_func
    def main(A: Tile, C: T.Tensor((64, 64), "float32")):
        with T.Kernel(1, threads=256):
            a = T.alloc_shared((64, 64), "float16")
            acc = T.alloc_fragment((64, 64), "float32")
            written = T.alloc_barrier(arrive_count=128)
            thread = T.get_thread_binding()
            with T.ws(0):
                for at in T.serial(thread, 4096, 128):
                    a[at // 64, at % 64] = A[at // 64, at % 64]
                    if at >= 4096 - 128:
                        T.barrier_arrive(written)
            with T.ws(1):
                T.barrier_wait(written, 0)
                T.gemm(a, a, acc, clear_accum=True)
                T.copy(acc, C)

    return main
