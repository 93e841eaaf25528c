// cuBLASLt's entry points: a column-major product for float32, and only the passing of time for other types.
#include <cublasLt.h>
#include <cstdint>

#include <cstring>

#include "tests/fake_gpu/stream.h"

namespace {

// One for each proposed kernel, so that the first is not the fastest.
constexpr std::array algorithm_milliseconds{0.2, 0.08, 0.12};

struct Operation {
    cublasComputeType_t compute;
    cublasOperation_t first = CUBLAS_OP_N;
    cublasOperation_t second = CUBLAS_OP_N;
};

struct Layout {
    cudaDataType type;
    uint64_t rows;
    uint64_t columns;
    int64_t leading;
};

struct Matrix {
    const void* values;
    Layout layout;
    bool transposed;

    uint64_t rows() const { return transposed ? layout.columns : layout.rows; }
    uint64_t columns() const { return transposed ? layout.rows : layout.columns; }
    float at(uint64_t row, uint64_t column) const {
        const uint64_t index = transposed ? column + row * layout.leading : row + column * layout.leading;
        return static_cast<const float*>(values)[index];
    }
};

void multiply(float alpha, const Matrix& first, const Matrix& second, float* result, const Layout& layout) {
    for (uint64_t row = 0; row < layout.rows; ++row) {
        for (uint64_t column = 0; column < layout.columns; ++column) {
            float sum = 0;
            for (uint64_t depth = 0; depth < first.columns(); ++depth) {
                sum += first.at(row, depth) * second.at(depth, column);
            }
            result[row + column * layout.leading] = alpha * sum;
        }
    }
}

cublasStatus_t valid_if(bool condition) {
    return condition ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;
}

const Layout& layout_of(cublasLtMatrixLayout_t handle) {
    return *reinterpret_cast<Layout*>(handle);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's
extern "C" {

cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
    *handle = reinterpret_cast<cublasLtHandle_t>(&fake_gpu::stream());
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* made, cublasComputeType_t compute,
                                        cudaDataType_t scale) {
    *made = reinterpret_cast<cublasLtMatmulDesc_t>(new Operation{compute});
    return valid_if(scale == (compute == CUBLAS_COMPUTE_32I ? CUDA_R_32I : CUDA_R_32F));
}

cublasStatus_t cublasLtMatmulDescSetAttribute(cublasLtMatmulDesc_t handle,
                                              cublasLtMatmulDescAttributes_t attribute, const void* value,
                                              size_t bytes) {
    auto& operation = *reinterpret_cast<Operation*>(handle);
    if (attribute == CUBLASLT_MATMUL_DESC_FAST_ACCUM) {
        return valid_if(bytes == 1);
    }
    std::memcpy(attribute == CUBLASLT_MATMUL_DESC_TRANSA ? &operation.first : &operation.second, value, 4);
    return valid_if(bytes == 4 &&
                    (attribute == CUBLASLT_MATMUL_DESC_TRANSA || attribute == CUBLASLT_MATMUL_DESC_TRANSB));
}

cublasStatus_t cublasLtMatmulDescDestroy(cublasLtMatmulDesc_t handle) {
    delete reinterpret_cast<Operation*>(handle);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* made, cudaDataType type, uint64_t rows,
                                          uint64_t columns, int64_t leading) {
    *made = reinterpret_cast<cublasLtMatrixLayout_t>(new Layout{type, rows, columns, leading});
    return valid_if(static_cast<uint64_t>(leading) >= rows);
}

cublasStatus_t cublasLtMatrixLayoutDestroy(cublasLtMatrixLayout_t handle) {
    delete reinterpret_cast<Layout*>(handle);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t* made) {
    *made = new cublasLtMatmulPreferenceOpaque_t;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulPreferenceSetAttribute(cublasLtMatmulPreference_t /*preference*/,
                                                    cublasLtMatmulPreferenceAttributes_t attribute,
                                                    const void* value, size_t bytes) {
    if (attribute == CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK) {
        return valid_if(bytes == 4 &&
                        *static_cast<const uint32_t*>(value) == CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE);
    }
    return valid_if(attribute == CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES && bytes == 8);
}

cublasStatus_t cublasLtMatmulPreferenceDestroy(cublasLtMatmulPreference_t preference) {
    delete preference;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t /*handle*/, cublasLtMatmulDesc_t operation,
                                              cublasLtMatrixLayout_t first, cublasLtMatrixLayout_t /*second*/,
                                              cublasLtMatrixLayout_t /*addend*/,
                                              cublasLtMatrixLayout_t /*result*/,
                                              cublasLtMatmulPreference_t /*preference*/, int wanted,
                                              cublasLtMatmulHeuristicResult_t* proposals, int* count) {
    const cudaDataType type = layout_of(first).type;
    const cublasComputeType_t compute = reinterpret_cast<Operation*>(operation)->compute;
    const bool supported = (type == CUDA_R_32F && compute == CUBLAS_COMPUTE_32F_FAST_TF32) ||
                           ((type == CUDA_R_16F || type == CUDA_R_16BF) && compute == CUBLAS_COMPUTE_32F) ||
                           (type == CUDA_R_8I && compute == CUBLAS_COMPUTE_32I);
    for (*count = 0; *count < wanted && *count < static_cast<int>(algorithm_milliseconds.size()); ++*count) {
        proposals[*count] = {.algo = {{static_cast<uint64_t>(*count)}}, .workspaceSize = 1, .wavesCount = 1};
    }
    return supported ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_SUPPORTED;
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t /*handle*/, cublasLtMatmulDesc_t described, const void* alpha,
                              const void* a, cublasLtMatrixLayout_t a_layout, const void* b,
                              cublasLtMatrixLayout_t b_layout, const void* beta, const void* /*addend*/,
                              cublasLtMatrixLayout_t /*addend_layout*/, void* result,
                              cublasLtMatrixLayout_t result_layout, const cublasLtMatmulAlgo_t* algorithm,
                              void* workspace, size_t workspace_bytes, cudaStream_t on) {
    const auto& operation = *reinterpret_cast<Operation*>(described);
    const Matrix first{a, layout_of(a_layout), operation.first == CUBLAS_OP_T};
    const Matrix second{b, layout_of(b_layout), operation.second == CUBLAS_OP_T};
    const Layout layout = layout_of(result_layout);
    if (first.rows() != layout.rows || second.columns() != layout.columns ||
        first.columns() != second.rows() || *static_cast<const float*>(beta) != 0 || workspace == nullptr ||
        workspace_bytes == 0 || on == nullptr) {
        return CUBLAS_STATUS_INVALID_VALUE;
    }
    const float scale = *static_cast<const float*>(alpha);
    fake_gpu::stream().submit([=, milliseconds = algorithm_milliseconds.at(algorithm->data[0])] {
        if (first.layout.type == CUDA_R_32F) {
            multiply(scale, first, second, static_cast<float*>(result), layout);
        }
        fake_gpu::stream().milliseconds += milliseconds;
    });
    return CUBLAS_STATUS_SUCCESS;
}
}
// NOLINTEND(readability-identifier-naming)
