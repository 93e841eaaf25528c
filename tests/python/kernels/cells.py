# A notebook: each `# %%` starts a cell.
# %%
import tilelang
import tilelang.language as T
from tilelang.language import ceildiv

BLOCK = 16 * 2
# %%
@T.macro
def put(Y, at, value):
    Y[at] = value
# %%
@tilelang.autotune(configs=[{"threads": 32}, {"threads": 64}])
@tilelang.jit(out_idx=[-1])
def ramp(n, threads=32):
    assert n > 0, "n is empty"

    @T.prim_func
    def main(Y: T.Tensor((n,), "int32")):
        with T.Kernel(ceildiv(n, BLOCK), threads=threads) as block:
            for i in T.Parallel(BLOCK):
                put(Y, block * BLOCK + i, i)

    return main
# %%
def around(start):
    dtype = "int32"

    def count(n=4):
        @T.prim_func
        def main(Y: T.Tensor((n,), dtype)):
            with T.Kernel(1, threads=32):
                for i in T.Parallel(n):
                    Y[i] = start + i

        return main

    return count
