// C = A W^T for one warp, where W holds eight 4-bit integers to a word.
#include <cuda_fp16.h>

extern "C" __global__ void dequant(const half* A, const unsigned* W, float* C) {
    __shared__ alignas(128) half tile[16][16];
    const int lane = threadIdx.x, group = lane / 4, pair = lane % 4 * 2;
    reinterpret_cast<uint4*>(tile)[lane] = reinterpret_cast<const uint4*>(A)[lane];  // stages
    __syncthreads();
    unsigned a[4], b[2];
    const unsigned row = __cvta_generic_to_shared(&tile[lane % 16][lane / 16 * 8]);
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(a[0]), "=r"(a[1]), "=r"(a[2]), "=r"(a[3]) : "r"(row));
    for (int part = 0; part < 2; ++part) {
        const unsigned word = W[group * 2 + part] >> (4 * pair);  // unpacks
        const half2 values = __floats2half2_rn(word & 15, word >> 4 & 15);
        b[part] = *reinterpret_cast<const unsigned*>(&values);
    }
    float c[4] = {};
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
    for (int at = 0; at < 4; ++at) C[(group + at / 2 * 8) * 8 + pair + at % 2] = c[at];  // stores
}
