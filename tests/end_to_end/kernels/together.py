"""Blocks that work together, in a cluster or across a grid sync, and warps that multiply by hand."""
import tilelang.language as T
from tilelang.cuda.intrinsics.macro.mma_macro_generator import TensorCoreIntrinEmitter


def pass_round(order="barrier", width=64, step=1):
    @T.prim_func
    def main(X: T.Tensor((8, width), "int32"), Y: T.Tensor((8, width), "int32")):
        with T.ClusterKernel(8, threads=64, cluster_dims=(4, 1, 1)) as block:
            mine, theirs = T.alloc_shared((width,), "int32"), T.alloc_shared((width,), "int32")
            landed = T.alloc_cluster_barrier([1])
            following = (T.block_rank_in_cluster() + step) % 4
            T.copy(X[block, :], mine)
            if order == "barrier":
                T.copy_cluster(mine, theirs, dst_block=following, remote_barrier=landed[0])
                T.mbarrier_wait_parity(landed[0], 0)
            else:
                T.copy_cluster(mine, theirs, dst_block=following)
            if order == "sync" or (order == "sync in one" and block % 4 == 0):
                T.cluster_sync()
            if order == "halves":
                T.cluster_arrive()
                T.cluster_wait()
            if order == "grid":
                T.sync_grid()
            if order == "arrival":
                T.sync_threads()
                if T.get_thread_binding() == 0:
                    T.mbarrier_arrive(landed[0], following)
                T.mbarrier_wait_parity(landed[0], 0)
            T.copy(theirs, Y[block, :])

    return main


def places():
    @T.prim_func
    def main(Y: T.Tensor((2, 6), "int32")):
        with T.ClusterKernel(6, 2, threads=32, cluster_dims=(2, 1, 1)) as (x, y):
            counts = T.get_cluster_extent() * 10 + T.get_cluster_extents()[1]
            Y[y, x] = T.get_cluster_id() * 1000 + T.get_cluster_size() * 100 + counts

    return main


def roles_and_a_copy_across():
    @T.prim_func
    def main(X: T.Tensor((4, 256), "int32"), Y: T.Tensor((4, 256), "int32")):
        with T.Kernel(4, threads=256) as block:
            tx = T.get_thread_binding()
            row = T.alloc_shared((256,), "int32")
            own = T.alloc_var("int32", 0)
            with T.ws(0):
                own = 100
            with T.ws(1):
                own = 200
            T.async_copy(X[block, :], row)
            T.sync_grid()
            T.ptx_wait_group(0)
            T.sync_threads()
            with T.ws(0):
                Y[block, tx] = own + row[tx]
            with T.ws(1):
                Y[block, tx] = own + row[tx]

    return main


def share_an_operand():
    @T.prim_func
    def main(A: T.Tensor((128, 64), "float16"), B: T.Tensor((64, 64), "float16"), C: T.Tensor((128, 64), "float32")):
        with T.ClusterKernel(2, threads=128, cluster_dims=2) as block:
            a, b = T.alloc_shared((64, 64), "float16"), T.alloc_shared((64, 64), "float16")
            half = T.alloc_shared((32, 64), "float16")
            c = T.alloc_fragment((64, 64), "float32")
            T.copy(A[block * 64, 0], a)
            T.copy(B[block * 32, 0], half)
            for rank in range(2):
                T.copy_cluster(half, b[block * 32 : block * 32 + 32, :], dst_block=rank)
            T.cluster_sync()
            T.gemm(a, b, c, transpose_B=True, clear_accum=True)
            T.copy(c, C[block * 64, 0])

    return main


def across_syncs():
    @T.prim_func
    def main(X: T.Tensor((4, 64), "int32"), Heads: T.Tensor((4,), "int32"), Y: T.Tensor((4, 64), "int32")):
        with T.Kernel(2, 2, threads=64) as (x, y):
            block, t = 2 * y + x, T.get_thread_binding()
            half, held = T.alloc_shared((64,), "int32"), T.alloc_fragment((64,), "int32")
            own = T.alloc_var("int32", 1000)
            first, mine = X[block, 0], X[block, t]
            own += mine
            if t < 32:
                half[t] = mine
            T.copy(X[block, :], held)
            T.sync_grid()
            Heads[block] = first
            T.sync_grid()
            Y[block, t] = own + 10 * mine + 100 * half[t % 32] + Heads[3 - block]
            if first > -100:
                for i in T.Parallel(64):
                    Y[block, i] += held[i]

    return main


def transposed_beside(parked_rows, threads=256):
    @T.prim_func
    def main(
        A: T.Tensor((128, 16), "float16"),
        B: T.Tensor((128, 16), "float16"),
        P: T.Tensor((parked_rows, 256), "float32"),
        Y: T.Tensor((128, 128), "float32"),
    ):
        with T.Kernel(1, threads=threads):
            a, b = T.alloc_shared((128, 16), "float16"), T.alloc_shared((128, 16), "float16")
            parked = T.alloc_shared((parked_rows, 256), "float32")
            c, d = T.alloc_fragment((128, 128), "float32"), T.alloc_fragment((128, 128), "float32")
            T.copy(A, a)
            T.copy(B, b)
            T.copy(P, parked)
            T.gemm(a, b, c, transpose_B=True, clear_accum=True)
            T.gemm(b, a, d, transpose_B=True, clear_accum=True)
            for i, j in T.Parallel(128, 128):
                mirrored = 127 - i
                d[i, j] += c[j, i] + 3 * c[mirrored, j]
            T.copy(d, Y)
            T.copy(parked, P)

    return main


def updated_beside(parked_rows):
    @T.prim_func
    def main(
        A: T.Tensor((64, 16), "float16"),
        B: T.Tensor((128, 16), "float16"),
        P: T.Tensor((parked_rows, 256), "float32"),
        Y: T.Tensor((64, 128), "float32"),
        Z: T.Tensor((64, 128), "float32"),
    ):
        with T.Kernel(1, threads=128):
            a, b = T.alloc_shared((64, 16), "float16"), T.alloc_shared((128, 16), "float16")
            parked = T.alloc_shared((parked_rows, 256), "float32")
            c, d = T.alloc_fragment((64, 128), "float32"), T.alloc_fragment((64, 128), "float32")
            T.copy(A, a)
            T.copy(B, b)
            T.copy(P, parked)
            T.gemm(a, b, c, transpose_B=True, clear_accum=True)
            T.gemm(a, b, d, transpose_B=True, clear_accum=True)
            for i, j in T.Parallel(64, 128):
                for step in T.serial(2):
                    row = (i + 16 * step + 16) % 64
                    d[i, j] += c[row, j]
            for i, j in T.Parallel(64, 128):
                d[i, j] += 1
                if j % 3 == 0:
                    c[63 - i, j] -= d[i, j]
            T.copy(c, Y)
            T.copy(d, Z)
            T.copy(parked, P)

    return main


def by_hand(dtype="float16", accum="float32", columns=32, b_transposed=True):
    n = 2 * columns
    emitter = TensorCoreIntrinEmitter(dtype, dtype, accum, False, b_transposed, 2, 2, 32, columns, 64)

    @T.prim_func
    def main(A: T.Tensor((64, 64), dtype), B: T.Tensor((n, 64), dtype), C: T.Tensor((64, n), accum)):
        with T.Kernel(1, threads=emitter.threads):
            a = T.alloc_shared((2, 64, 64), dtype)
            b = T.alloc_shared((n, 64) if b_transposed else (64, n), dtype)
            a_slots = T.alloc_local(emitter.warp_rows * emitter.local_size_a, dtype)
            b_slots = T.alloc_local(emitter.warp_cols * emitter.local_size_b, dtype)
            c_slots = T.alloc_local(emitter.warp_rows * emitter.warp_cols * emitter.local_size_out, accum)
            T.copy(A, a[1, :, :])
            for j, k in T.Parallel(n, 64):
                b[(j, k) if b_transposed else (k, j)] = B[j, k]
            T.clear(c_slots)
            for step in T.serial(64 // emitter.micro_size_k):
                emitter.ldmatrix_a(a_slots, a[1, :, :], step)
                emitter.ldmatrix_b(b_slots, b, step)
                emitter.mma(a_slots, b_slots, c_slots)
            emitter.stmatrix(c_slots, C)

    return main


def short_accumulators(count=5):
    @T.prim_func
    def main(A: T.Tensor((count * 64, 16), "float16"), B: T.Tensor((128, 16), "float16"), C: T.Tensor((count * 64, 128), "float32")):
        with T.Kernel(1, threads=128):
            a, b = T.alloc_shared((64, 16), "float16"), T.alloc_shared((128, 16), "float16")
            out = T.alloc_fragment((64, 128), "float32")
            tiles = [T.alloc_tmem((64, 128), "float32") for _ in range(count)]
            T.copy(B, b)
            for n, tile in enumerate(tiles):
                T.copy(A[n * 64, 0], a)
                T.gemm(a, b, tile, transpose_B=True, clear_accum=True)
            for n, tile in enumerate(tiles):
                T.copy(tile, out)
                T.copy(out, C[n * 64, 0])

    return main
