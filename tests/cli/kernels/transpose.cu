constexpr int N = 4096, PAD = 0;

extern "C" __global__ void transpose(const float* X, float* Y) {
    __shared__ float tile[32][32 + PAD];
    const int x = threadIdx.x, left = blockIdx.x * 32, top = blockIdx.y * 32;
    for (int y = threadIdx.y; y < 32; y += 8) tile[y][x] = X[(top + y) * N + left + x];
    __syncthreads();
    for (int y = threadIdx.y; y < 32; y += 8) Y[(left + y) * N + top + x] = tile[x][y];  // reads a column
}
