"""What `tilelang.cuda.intrinsics` gives a kernel. The compiler evaluates this file; Python never runs it.

The places of a lane's values are those of the PTX manual's "Matrix Fragments for mma.m16n8k16" and its like.
"""
import tilelang.language as T


def mma_store_index_map(lane, slot):
    return lane // 4 + slot // 2 % 2 * 8, lane % 4 * 2 + slot % 2 + slot // 4 * 8


def get_swizzle_layout(row_idx, col_idx, row_size, dtype, swizzle_bytes=None):
    bits = T.dtype(dtype).bits
    assert row_size * bits % 256 == 0, "a swizzled row is a multiple of 32 bytes"
    chunks = (swizzle_bytes or min(row_size * bits // 8, 128)) // 16
    in_chunk = 128 // bits
    chunk = col_idx // in_chunk
    moved = (chunk % chunks) ^ (row_idx % 8 * chunks // 8)
    return chunk // chunks, row_idx, moved * in_chunk + col_idx % in_chunk


def make_mma_swizzle_layout(shared_buf, is_smooth=False):
    shape, dtype = shared_buf.shape, shared_buf.dtype
    if is_smooth or shape[-1] * T.dtype(dtype).bits % 512:
        return T.Layout(shape, lambda *place: place)
    return T.Layout(shape, lambda *place: [*place[:-2], *get_swizzle_layout(*place[-2:], shape[-1], dtype)])


def _element(tile, row, column):
    if not hasattr(tile, "region"):
        return tile[(*[0] * (len(tile.shape) - 2), row, column)]
    *leading, top, left = [axis.min for axis in tile.region]
    return tile.buffer[(*leading, top + row, left + column)]


class TensorCoreIntrinEmitter:
    WARP_SIZE = 32
    M_DIM = micro_size_x = 16

    def __init__(self, a_dtype="float16", b_dtype="float16", accum_dtype="float16", a_transposed=False,
                 b_transposed=False, block_row_warps=2, block_col_warps=2, warp_row_tiles=8, warp_col_tiles=8,
                 chunk=16, reduce_k=1, num_elems_per_byte=1, is_m_first=False, thread_var=None):
        self.a_dtype, self.b_dtype, self.accum_dtype = a_dtype, b_dtype, accum_dtype
        self.a_transposed, self.b_transposed = a_transposed, b_transposed
        self.block_row_warps, self.block_col_warps = block_row_warps, block_col_warps
        self.warp_row_tiles, self.warp_col_tiles = warp_row_tiles, warp_col_tiles
        self.chunk, self.reduce_k, self.num_elems_per_byte = chunk, reduce_k, num_elems_per_byte
        self.is_m_first, self.thread_var = is_m_first, thread_var
        self.threads = 32 * block_row_warps * block_col_warps * reduce_k

        bits = T.dtype(a_dtype).bits
        assert 8 <= bits <= 32, "the emitter takes operands of 8, 16 or 32 bits"
        self.in_register = 32 // bits
        self.k_dim = self.micro_size_k = 256 // bits
        self.n_dim = self.micro_size_y = 8 if warp_col_tiles % 16 else 16
        assert chunk % self.k_dim == 0, f"`chunk` must be a multiple of {self.k_dim}"
        assert warp_row_tiles > 0 and warp_row_tiles % 16 == 0, "`warp_row_tiles` must be a multiple of 16"
        assert warp_col_tiles > 0 and warp_col_tiles % 8 == 0, "`warp_col_tiles` must be a multiple of 8"
        self.warp_rows = self.mma_num_inst_m = warp_row_tiles // 16
        self.warp_cols = self.mma_num_inst_n = warp_col_tiles // self.n_dim
        self.local_size_a = self.k_dim // 2
        self.local_size_b = self.n_dim * self.k_dim // 32
        self.local_size_out = self.n_dim // 2
        self.mma_prefix = f"m16n8k{self.k_dim}"

    def get_thread_binding(self):
        return T.get_thread_binding() if self.thread_var is None else self.thread_var

    def extract_thread_binding(self, thread_id, is_m_first=None):
        """The lane, and its warp's column and row."""
        warp, rows, columns = thread_id // 32, self.block_row_warps, self.block_col_warps
        if self.is_m_first if is_m_first is None else is_m_first:
            return thread_id % 32, warp % columns, warp // columns % rows
        return thread_id % 32, warp // rows % columns, warp % rows

    def depth_of(self, lane, slot, half, ki, rk):
        within = half * self.k_dim // 2 + lane % 4 * self.in_register + slot % self.in_register
        return rk * self.chunk + ki * self.k_dim + within

    def ldmatrix_a(self, A_local_buf, A_shared_buf, ki, rk=0):
        lane, _, warp = self.extract_thread_binding(self.get_thread_binding())
        for slot in range(self.warp_rows * self.local_size_a):
            register = slot // self.in_register
            m = warp * self.warp_row_tiles + register // 4 * 16 + register % 2 * 8 + lane // 4
            k = self.depth_of(lane, slot, register // 2 % 2, ki, rk)
            A_local_buf[slot] = _element(A_shared_buf, *((k, m) if self.a_transposed else (m, k)))

    def ldmatrix_b(self, B_local_buf, B_shared_buf, ki, rk=0):
        lane, warp, _ = self.extract_thread_binding(self.get_thread_binding())
        for slot in range(self.warp_cols * self.local_size_b):
            register = slot // self.in_register
            n = warp * self.warp_col_tiles + register // 2 * 8 + lane // 4
            k = self.depth_of(lane, slot, register % 2, ki, rk)
            B_local_buf[slot] = _element(B_shared_buf, *((n, k) if self.b_transposed else (k, n)))

    def mma_atom(self, A_local_buf, B_local_buf, C_local_buf, inst_m_idx, inst_n_idx, k_inner=0):
        for half in range(self.n_dim // 8):
            T.ptx_mma(self.accum_dtype, self.mma_prefix, "row", "col", self.a_dtype, self.b_dtype, self.accum_dtype,
                      A_local_buf, inst_m_idx * self.local_size_a,
                      B_local_buf, inst_n_idx * self.local_size_b + half * 2 * self.in_register,
                      C_local_buf, (inst_m_idx * self.warp_cols + inst_n_idx) * self.local_size_out + half * 4, False)

    def mma(self, A_local_buf, B_local_buf, C_local_buf, k_inner=0):
        for down in range(self.warp_rows):
            for across in range(self.warp_cols):
                self.mma_atom(A_local_buf, B_local_buf, C_local_buf, down, across)

    def stmatrix(self, C_local_buf, C_buf, pid_m=None, pid_n=None):
        lane, warp_n, warp_m = self.extract_thread_binding(self.get_thread_binding())
        if pid_m is not None and pid_n is not None:
            warp_m, warp_n = warp_m + pid_m * self.block_row_warps, warp_n + pid_n * self.block_col_warps
        for slot in range(self.warp_rows * self.warp_cols * self.local_size_out):
            atom = slot // self.local_size_out
            down = warp_m * self.warp_rows + atom // self.warp_cols
            across = warp_n * self.warp_cols + atom % self.warp_cols
            row, column = mma_store_index_map(lane, slot % self.local_size_out)
            if len(C_buf.shape) == 4:
                C_buf[down, across, row, column] = C_local_buf[slot]
            else:
                C_buf[down * 16 + row, across * self.n_dim + column] = C_local_buf[slot]
