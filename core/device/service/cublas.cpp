#include "core/device/service/cublas.h"

#include <unistd.h>

#include <algorithm>

#include "core/device/toolkit.h"

namespace warpglass {
namespace {

using cuda::DevicePointer;
using cuda::Handle;

constexpr uint64_t workspace_bytes = uint64_t{64} << 20;  // twice what NVIDIA advises for Hopper
constexpr int most_algorithms = 8;

// From cublasLt.h and cublas_api.h.
constexpr int transpose_first = 3;
constexpr int transpose_second = 4;
constexpr int fast_accumulation = 25;
constexpr int max_workspace_bytes = 1;
constexpr int reduction_schemes = 3;
constexpr uint32_t reduce_in_compute_type = 2;
constexpr int compute_float32 = 68;
constexpr int compute_float64 = 70;
constexpr int compute_int32 = 72;
constexpr int compute_tfloat32 = 77;

// How cuBLAS names a dtype, and how it multiplies operands of it. Sums are never narrower than 32 bits.
struct VendorType {
    DType dtype;
    int type;  // cudaDataType_t
    int compute;
    DType scale;
};
constexpr std::array<VendorType, 9> vendor_types{{
    {DType::float16, 2, compute_float32, DType::float32},
    {DType::bfloat16, 14, compute_float32, DType::float32},
    {DType::float32, 0, compute_tfloat32, DType::float32},
    {DType::tfloat32, 0, compute_tfloat32, DType::float32},
    {DType::float64, 1, compute_float64, DType::float64},
    {DType::float8_e4m3, 28, compute_float32, DType::float32},
    {DType::float8_e5m2, 29, compute_float32, DType::float32},
    {DType::int8, 3, compute_int32, DType::int32},
    {DType::int32, 10, compute_int32, DType::int32},
}};

struct Cublas {
    Library library;

    int (*create)(Handle*) = library["cublasLtCreate"];
    int (*make_operation)(Handle*, int, int) = library["cublasLtMatmulDescCreate"];
    int (*set_operation)(Handle, int, const void*, size_t) = library["cublasLtMatmulDescSetAttribute"];
    int (*destroy_operation)(Handle) = library["cublasLtMatmulDescDestroy"];
    int (*make_layout)(Handle*, int, uint64_t, uint64_t, int64_t) = library["cublasLtMatrixLayoutCreate"];
    int (*destroy_layout)(Handle) = library["cublasLtMatrixLayoutDestroy"];
    int (*make_preference)(Handle*) = library["cublasLtMatmulPreferenceCreate"];
    int (*set_preference)(Handle, int, const void*, size_t) = library["cublasLtMatmulPreferenceSetAttribute"];
    int (*destroy_preference)(Handle) = library["cublasLtMatmulPreferenceDestroy"];
    int (*propose)(Handle, Handle, Handle, Handle, Handle, Handle, Handle, int, VendorGemm::Algorithm*,
                   int*) = library["cublasLtMatmulAlgoGetHeuristic"];
    int (*multiply)(Handle, Handle, const void*, DevicePointer, Handle, DevicePointer, Handle, const void*,
                    DevicePointer, Handle, DevicePointer, Handle, const void*, DevicePointer, size_t,
                    Handle) = library["cublasLtMatmul"];
};

std::vector<std::string> candidates() {
    return library_candidates("cublasLt", "WARPGLASS_CUBLAS", cuda::newest_major());
}

Library open_cublas() {
    const std::optional<Library> library = Library::open(candidates());
    if (!library) {
        refuse(Code::missing_tool, {},
               say("cuBLAS, the baseline of timings, was not found. Run `pip install nvidia-cublas`, or give "
                   "the path of libcublasLt in WARPGLASS_CUBLAS."));
    }
    return *library;
}

const Cublas& cublas() {
    static const Cublas loaded{open_cublas()};
    return loaded;
}

void check(int status) {
    if (status != 0) {
        refuse(Code::missing_tool, {}, say("cuBLAS failed to set up, with status {0}.", status));
    }
}

Handle handle() {
    static Handle made = [] {
        Handle created = nullptr;
        check(cublas().create(&created));
        return created;
    }();
    return made;
}

const VendorType& vendor_type(DType dtype) {
    for (const VendorType& row : vendor_types) {
        if (row.dtype == dtype) {
            return row;
        }
    }
    refuse(Code::dtype, {}, say("cuBLAS has no multiply for {0}.", name_of(dtype)));
}

}  // namespace

Tool describe_cublas() {
    const std::vector<std::string> paths = candidates();
    const bool is_file = !paths.empty() && paths[0].starts_with('/') && access(paths[0].c_str(), R_OK) == 0;
    const std::string path = is_file ? paths[0] : cublas().library.path();
    const size_t suffix = path.rfind(".so.");
    return {.version = suffix == std::string::npos ? "" : path.substr(suffix + 4), .path = path};
}

// cuBLAS is column-major, so a row-major matrix is its transpose there: `rows` and `columns` are ours.
void* VendorGemm::make_layout(int type, int64_t rows, int64_t columns) {
    Handle layout = nullptr;
    check(cublas().make_layout(&layout, type, static_cast<uint64_t>(columns), static_cast<uint64_t>(rows),
                               columns));
    releases_.push_back(on_release([layout] { cublas().destroy_layout(layout); }));
    return layout;
}

// It computes the transpose of c as that of b times that of a, so b is its first operand.
VendorGemm::VendorGemm(const PlainGemm& gemm, const std::vector<Tensor>& tensors) : gemm_(gemm) {
    const Cublas& api = cublas();
    const VendorType& a = vendor_type(tensors.at(gemm.a).dtype);
    const VendorType& b = vendor_type(tensors.at(gemm.b).dtype);
    const VendorType& c = vendor_type(tensors.at(gemm.c).dtype);
    one_ = from_integer(1, a.scale);
    a_layout_ = gemm.transpose_a ? make_layout(a.type, gemm.k, gemm.m) : make_layout(a.type, gemm.m, gemm.k);
    b_layout_ = gemm.transpose_b ? make_layout(b.type, gemm.n, gemm.k) : make_layout(b.type, gemm.k, gemm.n);
    c_layout_ = make_layout(c.type, gemm.m, gemm.n);

    const int32_t transpose_a = gemm.transpose_a ? 1 : 0;
    const int32_t transpose_b = gemm.transpose_b ? 1 : 0;
    check(api.make_operation(&operation_, a.compute, vendor_type(a.scale).type));
    releases_.push_back(on_release([operation = operation_] { cublas().destroy_operation(operation); }));
    check(api.set_operation(operation_, transpose_first, &transpose_b, sizeof transpose_b));
    check(api.set_operation(operation_, transpose_second, &transpose_a, sizeof transpose_a));
    if (const int8_t fast = 1; gemm.fast_sums) {
        check(api.set_operation(operation_, fast_accumulation, &fast, sizeof fast));
    }

    Handle preference = nullptr;
    check(api.make_preference(&preference));
    releases_.push_back(on_release([preference] { cublas().destroy_preference(preference); }));
    check(api.set_preference(preference, max_workspace_bytes, &workspace_bytes, sizeof workspace_bytes));
    check(api.set_preference(preference, reduction_schemes, &reduce_in_compute_type,
                             sizeof reduce_in_compute_type));

    algorithms_.resize(most_algorithms);
    int found = 0;
    const int status = api.propose(handle(), operation_, b_layout_, a_layout_, c_layout_, c_layout_,
                                   preference, most_algorithms, algorithms_.data(), &found);
    algorithms_.resize(status == 0 ? static_cast<size_t>(found) : 0);
    std::erase_if(algorithms_, [](const Algorithm& algorithm) { return algorithm.status != 0; });
    if (algorithms_.empty()) {
        refuse(Code::dtype, {},
               say("cuBLAS has no kernel for {0} times {1} into {2} with these sizes and transposes.",
                   name_of(a.dtype), name_of(b.dtype), name_of(c.dtype)));
    }
    workspace_.emplace(workspace_bytes);
    if (gemm.sparse_a) {
        // Each kept value twice. Zeros in their places would let the baseline draw less power than dense
        // data.
        const Tensor& kept = tensors.at(gemm.a);
        Tensor dense{.dtype = kept.dtype, .shape = {gemm.m, gemm.k}, .bytes = kept.bytes};
        dense.bytes.insert(dense.bytes.end(), kept.bytes.begin(), kept.bytes.end());
        dense_a_.emplace(dense.bytes.size()).upload(dense);
    }
}

bool VendorGemm::enqueue(size_t algorithm, const DeviceTensors& tensors, const DeviceBuffer& result) const {
    const Bits zero = 0;
    const DeviceBuffer& a = dense_a_ ? *dense_a_ : tensors[gemm_.a];
    return cublas().multiply(handle(), operation_, &one_, tensors[gemm_.b].address(), b_layout_, a.address(),
                             a_layout_, &zero, result.address(), c_layout_, result.address(), c_layout_,
                             algorithms_.at(algorithm).opaque.data(), workspace_->address(), workspace_bytes,
                             cuda::stream()) == 0;
}

}  // namespace warpglass
