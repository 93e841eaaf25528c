"""Top-k

Picks each token's best experts, as the router of a mixture does. A
round finds the largest score and its first place, then strikes it out.

Select `scores` in the Layout panel. A row lies within one warp, so
both reductions are shuffles.
"""
# warpglass: tokens=64 experts=64 k=4
import tilelang.language as T


def top_k(tokens, experts, k, tile=32):
    @T.prim_func
    def main(
        Scores: T.Tensor((tokens, experts), "float32"),
        Best: T.Tensor((tokens, k), "float32"),
        Chosen: T.Tensor((tokens, k), "int32"),
    ):
        with T.Kernel(T.ceildiv(tokens, tile), threads=128) as block:
            scores = T.alloc_fragment((tile, experts), "float32")
            places = T.alloc_fragment((tile, experts), "int32")
            best = T.alloc_fragment((tile,), "float32")
            first = T.alloc_fragment((tile,), "int32")
            T.copy(Scores[block * tile, 0], scores)
            for rank in T.serial(k):
                T.reduce_max(scores, best, dim=1)
                for i, j in T.Parallel(tile, experts):
                    places[i, j] = j if scores[i, j] == best[i] else experts
                T.reduce_min(places, first, dim=1)
                for i, j in T.Parallel(tile, experts):
                    if j == first[i]:
                        scores[i, j] = -T.infinity("float32")
                for i in T.Parallel(tile):
                    Best[block * tile + i, rank] = best[i]
                    Chosen[block * tile + i, rank] = first[i]

    return main
