"""One kernel for each synchronisation protocol, with scattered accesses that delay its threads.

Where a kernel has them, C is A times the transpose of B, and each block of Seen is the sum of the tiles of S.
"""
import tilelang.language as T


@T.macro
def disturb(noise, Noise, far, turn):
    for i, j in T.Parallel(128, 16):
        row = (turn * 2048 + i * 16 + j) % 1000003 * 251 % Noise.shape[0]
        if noise == "loads":
            far[i, j] = Noise[row, j]
        elif noise == "atomics":
            T.atomic_add(Noise[row, j], 1)
        elif noise == "stores":
            Noise[row, j] = 1


@T.macro
def add_to(total, part):
    for i, j in T.Parallel(*total.shape):
        total[i, j] += part[i, j]


@T.macro
def zeros(shape, dtype="int32"):
    tile = T.alloc_fragment(shape, dtype)
    T.clear(tile)
    return tile


def ring(blocks, steps, rows, noise, stages=1):
    """The threads read a stage that is then loaded again."""

    @T.prim_func
    def main(A: T.Tensor((blocks * 64, steps * 16), "float16"), B: T.Tensor((64, steps * 16), "float16"),
             S: T.Tensor((steps * 128, 32), "int32"), Noise: T.Tensor((rows, 32), "int32"),
             C: T.Tensor((blocks * 64, 64), "float32"), Seen: T.Tensor((blocks, 128, 32), "int32"),
             Junk: T.Tensor((blocks, 128, 16), "int32")):
        with T.Kernel(blocks, threads=128) as block:
            a = T.alloc_shared((64, 16), "float16")
            b = T.alloc_shared((64, 16), "float16")
            s = T.alloc_shared((128, 32), "int32")
            held = T.alloc_fragment((128, 32), "int32")
            acc, total, far, junk = zeros((64, 64), "float32"), zeros((128, 32)), zeros((128, 16)), zeros((128, 16))
            for step in T.Pipelined(steps, num_stages=stages):
                T.copy(S[step * 128, 0], s)
                T.copy(A[block * 64, step * 16], a)
                T.copy(B[0, step * 16], b)
                disturb(noise, Noise, far, block * steps + step)
                T.copy(s, held)
                T.gemm(a, b, acc, transpose_B=True)
                add_to(total, held)
                add_to(junk, far)
            T.copy(acc, C[block * 64, 0])
            T.copy(total, Seen[block, :, :])
            T.copy(junk, Junk[block, :, :])

    return main


def roles(blocks, steps, rows, noise):
    """The same ring, written by hand."""

    @T.prim_func
    def main(S: T.Tensor((steps * 128, 32), "int32"), Noise: T.Tensor((rows, 32), "int32"),
             Seen: T.Tensor((blocks, 128, 32), "int32"), Junk: T.Tensor((blocks, 128, 16), "int32")):
        with T.Kernel(blocks, threads=256) as block:
            s = T.alloc_shared((128, 32), "int32")
            full, free = T.alloc_barrier(1), T.alloc_barrier(128)
            if T.get_thread_binding() == 128:
                for step in T.serial(steps):
                    T.barrier_wait(free, (step + 1) % 2)
                    T.tma_copy(S[step * 128, 0], s, barrier=full)
                    T.barrier_arrive(full)
            with T.ws(0):
                held = T.alloc_fragment((128, 32), "int32")
                total, far, junk = zeros((128, 32)), zeros((128, 16)), zeros((128, 16))
                for step in T.serial(steps):
                    T.barrier_wait(full, step % 2)
                    disturb(noise, Noise, far, block * steps + step)
                    T.copy(s, held)
                    T.barrier_arrive(free)
                    add_to(total, held)
                    add_to(junk, far)
                T.copy(total, Seen[block, :, :])
                T.copy(junk, Junk[block, :, :])

    return main


def named(blocks, steps, rows, noise):
    """One warpgroup hands tiles to the other, and gives itself its first turn."""

    @T.prim_func
    def main(S: T.Tensor((steps * 128, 32), "int32"), Noise: T.Tensor((rows, 32), "int32"),
             Seen: T.Tensor((blocks, 128, 32), "int32"), Junk: T.Tensor((blocks, 128, 16), "int32")):
        with T.Kernel(blocks, threads=256) as block:
            s = T.alloc_shared((128, 32), "int32")
            with T.ws(1):
                passing = T.alloc_fragment((128, 32), "int32")
                T.named_barrier_arrive(2, 256)
                for step in T.serial(steps):
                    T.copy(S[step * 128, 0], passing)
                    T.sync_threads(2, 256)
                    T.copy(passing, s)
                    T.named_barrier_arrive(1, 256)
            with T.ws(0):
                held = T.alloc_fragment((128, 32), "int32")
                total, far, junk = zeros((128, 32)), zeros((128, 16)), zeros((128, 16))
                for step in T.serial(steps):
                    T.sync_threads(1, 256)
                    disturb(noise, Noise, far, block * steps + step)
                    T.copy(s, held)
                    if step < steps - 1:
                        T.named_barrier_arrive(2, 256)
                    add_to(total, held)
                    add_to(junk, far)
                T.copy(total, Seen[block, :, :])
                T.copy(junk, Junk[block, :, :])

    return main


@T.macro
def product(A, B, C, noise, Noise, Junk):
    tiles_n, tiles_m = B.shape[0] // 256, A.shape[0] // 128
    with T.Kernel(tiles_n, tiles_m, threads=256) as (column, row):
        a = T.alloc_shared((128, 64), "float16")
        b = T.alloc_shared((256, 64), "float16")
        acc = zeros((128, 256), "float32")
        for step in T.Pipelined(A.shape[1] // 64, num_stages=4):
            T.copy(A[row * 128, step * 64], a)
            T.copy(B[column * 256, step * 64], b)
            T.gemm(a, b, acc, transpose_B=True)
        if noise:
            far = zeros((128, 16))
            disturb(noise, Noise, far, row * tiles_n + column)
            T.copy(far, Junk[row * tiles_n + column, :, :])
        T.copy(acc, C[row * 128, column * 256])


def gemm(blocks, steps, rows, noise):
    """Persistent blocks in pairs, which share their loads and store in panels while the next tile runs."""
    M, N, K = blocks // 8 * 128, 2048, steps * 16

    @T.prim_func
    def main(A: T.Tensor((M, K), "float16"), B: T.Tensor((N, K), "float16"), Noise: T.Tensor((rows, 32), "int32"),
             C: T.Tensor((M, N), "float16"), Junk: T.Tensor((blocks, 128, 16), "int32")):
        product(A, B, C, noise, Noise, Junk)

    return main


def chain(blocks, steps, rows, noise):
    """The first launch leaves multiprocessors free, where the second may start. Unit is the identity."""
    M, N, K = min(blocks, 32) * 128, 256, steps * 16

    @T.prim_func
    def main(A: T.Tensor((M, K), "float16"), B: T.Tensor((N, K), "float16"), Unit: T.Tensor((N, N), "float16"),
             Noise: T.Tensor((rows, 32), "int32"), Between: T.Tensor((M, N), "float16"),
             C: T.Tensor((M, N), "float16"), Junk: T.Tensor((blocks, 128, 16), "int32")):
        product(A, B, Between, noise, Noise, Junk)
        product(Between, Unit, C, None, Noise, Junk)

    return main


def relay(blocks, steps, rows, noise):
    """Each block passes its sums on to the next, which takes its place in the queue when it starts."""

    @T.prim_func
    def main(S: T.Tensor((steps * 128, 32), "int32"), Noise: T.Tensor((rows, 32), "int32"),
             Tickets: T.Tensor((1,), "int32"), Ready: T.Tensor((blocks,), "int32"),
             Seen: T.Tensor((blocks, 128, 32), "int32"), Junk: T.Tensor((blocks, 128, 16), "int32")):
        with T.Kernel(blocks, threads=128):
            ticket = T.alloc_shared((1,), "int32")
            held = T.alloc_fragment((128, 32), "int32")
            total, far = zeros((128, 32)), zeros((128, 16))
            first = T.get_thread_binding() == 0
            if first:
                ticket[0] = T.atomic_add(Tickets[0], 1, return_prev=True)
            place = ticket[0]
            if place == 0:
                for step in T.serial(steps):
                    T.copy(S[step * 128, 0], held)
                    add_to(total, held)
            else:
                if first:
                    while T.atomic_load(Ready[place - 1], "acquire") == 0:
                        pass
                T.sync_threads()
                T.copy(Seen[place - 1, :, :], total)
            disturb(noise, Noise, far, place)
            T.copy(total, Seen[place, :, :])
            T.sync_threads()
            if first:
                T.atomic_store(Ready[place], 1, "release")
            T.copy(far, Junk[place, :, :])

    return main
