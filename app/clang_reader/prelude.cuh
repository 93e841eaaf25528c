// The part of CUDA that nvcc and NVRTC provide without an #include, and the types of cuda_fp16.h and mma.h.
// It stands in for the toolkit's headers, which may be absent and which clang 19 cannot read from CUDA 13 on.
#pragma clang system_header

#define __CUDACC__ 1
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __device__
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __cluster_dims__(...)
#if __has_attribute(grid_constant)
#define __grid_constant__ __attribute__((grid_constant))
#else
#define __grid_constant__ __attribute__((annotate("grid_constant")))
#endif

// Without debug information, an intrinsic's instructions belong to the line that calls it.
#define WARPGLASS_INTRINSIC static __device__ __inline__ __attribute__((always_inline, nodebug))

#define WARPGLASS_VECTORS(name, Element)                                                                    \
    struct __align__(2 * sizeof(Element)) name##2 { Element x, y; };                                        \
    struct name##3 { Element x, y, z; };                                                                    \
    struct __align__(4 * sizeof(Element)) name##4 { Element x, y, z, w; };                                  \
    WARPGLASS_INTRINSIC name##2 make_##name##2(Element x, Element y) { return {x, y}; }                     \
    WARPGLASS_INTRINSIC name##4 make_##name##4(Element x, Element y, Element z, Element w) { return {x, y, z, w}; }
WARPGLASS_VECTORS(char, signed char)
WARPGLASS_VECTORS(uchar, unsigned char)
WARPGLASS_VECTORS(short, short)
WARPGLASS_VECTORS(ushort, unsigned short)
WARPGLASS_VECTORS(int, int)
WARPGLASS_VECTORS(uint, unsigned)
WARPGLASS_VECTORS(float, float)
WARPGLASS_VECTORS(double, double)

struct dim3 {
    unsigned x, y, z;
    __host__ __device__ constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};
#define WARPGLASS_REGISTERS(name) \
    (uint3{(unsigned)__nvvm_read_ptx_sreg_##name##_x(), (unsigned)__nvvm_read_ptx_sreg_##name##_y(), \
           (unsigned)__nvvm_read_ptx_sreg_##name##_z()})
#define threadIdx WARPGLASS_REGISTERS(tid)
#define blockIdx WARPGLASS_REGISTERS(ctaid)
#define blockDim WARPGLASS_REGISTERS(ntid)
#define gridDim WARPGLASS_REGISTERS(nctaid)
constexpr int warpSize = 32;

// What `kernel<<<grid, block>>>` calls.
typedef struct CUstream_st* cudaStream_t;
extern "C" int cudaConfigureCall(dim3, dim3, __SIZE_TYPE__ = 0, cudaStream_t = 0);
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, __SIZE_TYPE__ = 0, void* = 0);

extern "C" {
__device__ void* malloc(__SIZE_TYPE__);
__device__ void free(void*);
__device__ int printf(const char*, ...);
__device__ int vprintf(const char*, const char*);
}

#define WARPGLASS_REINTERPRET(name, From, To) \
    WARPGLASS_INTRINSIC To name(From value) { return __builtin_bit_cast(To, value); }
WARPGLASS_REINTERPRET(__float_as_uint, float, unsigned)
WARPGLASS_REINTERPRET(__float_as_int, float, int)
WARPGLASS_REINTERPRET(__uint_as_float, unsigned, float)
WARPGLASS_REINTERPRET(__int_as_float, int, float)
WARPGLASS_REINTERPRET(__double_as_longlong, double, long long)
WARPGLASS_REINTERPRET(__longlong_as_double, long long, double)

WARPGLASS_INTRINSIC void __syncwarp(unsigned mask = ~0u) { __nvvm_bar_warp_sync(mask); }
WARPGLASS_INTRINSIC void __threadfence() { __nvvm_membar_gl(); }
WARPGLASS_INTRINSIC void __threadfence_block() { __nvvm_membar_cta(); }
WARPGLASS_INTRINSIC void __threadfence_system() { __nvvm_membar_sys(); }
WARPGLASS_INTRINSIC void __trap() { __builtin_trap(); }
WARPGLASS_INTRINSIC __SIZE_TYPE__ __cvta_generic_to_shared(const void* pointer) {
    return (__SIZE_TYPE__)(const void __attribute__((address_space(3)))*)pointer;
}

#define WARPGLASS_EXACT_1(name)                                                    \
    WARPGLASS_INTRINSIC float name##f(float x) { return __builtin_##name##f(x); }  \
    WARPGLASS_INTRINSIC double name(double x) { return __builtin_##name(x); }
#define WARPGLASS_EXACT_2(name)                                                                \
    WARPGLASS_INTRINSIC float name##f(float x, float y) { return __builtin_##name##f(x, y); }  \
    WARPGLASS_INTRINSIC double name(double x, double y) { return __builtin_##name(x, y); }
WARPGLASS_EXACT_1(ceil)
WARPGLASS_EXACT_1(fabs)
WARPGLASS_EXACT_1(floor)
WARPGLASS_EXACT_1(rint)
WARPGLASS_EXACT_1(sqrt)
WARPGLASS_EXACT_1(trunc)
WARPGLASS_EXACT_2(copysign)
WARPGLASS_EXACT_2(fmax)
WARPGLASS_EXACT_2(fmin)

// No instruction computes these. The PTX calls them by their names in NVIDIA's libdevice, which is not linked.
#define WARPGLASS_LIBDEVICE_1(name)                                           \
    extern "C" __device__ float __nv_##name##f(float);                        \
    extern "C" __device__ double __nv_##name(double);                         \
    WARPGLASS_INTRINSIC float name##f(float x) { return __nv_##name##f(x); }  \
    WARPGLASS_INTRINSIC double name(double x) { return __nv_##name(x); }
#define WARPGLASS_LIBDEVICE_2(name)                                                       \
    extern "C" __device__ float __nv_##name##f(float, float);                             \
    extern "C" __device__ double __nv_##name(double, double);                             \
    WARPGLASS_INTRINSIC float name##f(float x, float y) { return __nv_##name##f(x, y); }  \
    WARPGLASS_INTRINSIC double name(double x, double y) { return __nv_##name(x, y); }
WARPGLASS_LIBDEVICE_1(cos)
WARPGLASS_LIBDEVICE_1(erf)
WARPGLASS_LIBDEVICE_1(exp)
WARPGLASS_LIBDEVICE_1(exp2)
WARPGLASS_LIBDEVICE_1(log)
WARPGLASS_LIBDEVICE_1(log10)
WARPGLASS_LIBDEVICE_1(log1p)
WARPGLASS_LIBDEVICE_1(log2)
WARPGLASS_LIBDEVICE_1(rsqrt)
WARPGLASS_LIBDEVICE_1(sin)
WARPGLASS_LIBDEVICE_1(tan)
WARPGLASS_LIBDEVICE_1(tanh)
WARPGLASS_LIBDEVICE_2(fmod)
WARPGLASS_LIBDEVICE_2(pow)

// These only let a file be read: they have no bodies, so they are left out when making PTX.
#ifdef WARPGLASS_INDEX
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0

#define WARPGLASS_NARROW_FLOAT(Name, Bits)           \
    struct Name {                                    \
        Bits bits;                                   \
        Name() = default;                            \
        __host__ __device__ Name(float);             \
        __host__ __device__ operator float() const;  \
    };
WARPGLASS_NARROW_FLOAT(__half, unsigned short)
WARPGLASS_NARROW_FLOAT(__nv_bfloat16, unsigned short)
WARPGLASS_NARROW_FLOAT(__nv_fp8_e4m3, unsigned char)
WARPGLASS_NARROW_FLOAT(__nv_fp8_e5m2, unsigned char)
struct __half2 { __half x, y; };
struct __nv_bfloat162 { __nv_bfloat16 x, y; };
typedef __half half;
typedef __half2 half2;
typedef __nv_bfloat16 nv_bfloat16;
__host__ __device__ __half __float2half(float);
__host__ __device__ float __half2float(__half);

namespace nvcuda::wmma {
struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
namespace precision { struct tf32 { float value; }; }
enum layout_t { mem_row_major, mem_col_major };

template <class Use, int m, int n, int k, class Element, class Layout = void>
struct fragment {
    enum { num_elements = m * n / 32 };
    Element x[num_elements];
};

template <class... Arguments> __device__ void fill_fragment(Arguments&&...);
template <class... Arguments> __device__ void load_matrix_sync(Arguments&&...);
template <class... Arguments> __device__ void store_matrix_sync(Arguments&&...);
template <class... Arguments> __device__ void mma_sync(Arguments&&...);
template <class... Arguments> __device__ void bmma_sync(Arguments&&...);
}
#endif
