// D = A * B^T by CUTLASS. The program needs no GPU: it prints the launch that CUTLASS would make.
// ARCH, SCHEDULE, EPILOGUE, TILE_M and CLUSTER_M choose the kernel.
#define CUTLASS_ENABLE_DIRECT_CUDA_DRIVER_CALL
#include <cstdio>
#include <cstring>
#include <string>
#include <vector>

#include <cutlass/cutlass.h>
#include <cutlass/epilogue/collective/collective_builder.hpp>
#include <cutlass/gemm/collective/collective_builder.hpp>
#include <cutlass/gemm/device/gemm_universal_adapter.h>
#include <cutlass/gemm/kernel/gemm_universal.hpp>

using cutlass::half_t;
namespace arch = cutlass::arch;
namespace epilogue = cutlass::epilogue;
namespace gemm = cutlass::gemm;
namespace layout = cutlass::layout;
using Tile = cute::Shape<cute::Int<TILE_M>, cute::_128, cute::_64>;
using Cluster = cute::Shape<cute::Int<CLUSTER_M>, cute::_1, cute::_1>;
using Epilogue = epilogue::collective::CollectiveBuilder<
    arch::ARCH, arch::OpClassTensorOp, Tile, Cluster, epilogue::collective::EpilogueTileAuto, float, float, void,
    layout::RowMajor, 8, half_t, layout::RowMajor, 8, epilogue::EPILOGUE>::CollectiveOp;
using Loop = gemm::collective::CollectiveBuilder<
    arch::ARCH, arch::OpClassTensorOp, half_t, layout::RowMajor, 8, half_t, layout::ColumnMajor, 8, float, Tile,
    Cluster, gemm::collective::StageCount<3>, gemm::SCHEDULE>::CollectiveOp;
using Kernel = gemm::kernel::GemmUniversal<cute::Shape<int, int, int, int>, Loop, Epilogue>;
auto* kernel = cutlass::device_kernel<Kernel>;

constexpr int M = 520, N = 392, K = 328;
constexpr uint64_t first_address = 0x7654'0000'0000, first_map = 0x7123'0000'0000, apart = 1 << 28;
const std::string names[] = {"A", "B", "D"};
std::vector<std::string> maps;

template <class Number>
std::string outermost_first(const Number* numbers, int count, int unit = 1) {
    std::string text;
    for (int axis = count; axis-- > 0;) {
        text += std::to_string(numbers[axis] / unit) + (axis > 0 ? ", " : "");
    }
    return text;
}

// In place of the driver's. It leaves a number by which the map is found among the parameters.
CUresult cuTensorMapEncodeTiled(CUtensorMap* map, CUtensorMapDataType, cuuint32_t axes, void* address,
                                const cuuint64_t* shape, const cuuint64_t* strides, const cuuint32_t* box,
                                const cuuint32_t*, CUtensorMapInterleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion, CUtensorMapFloatOOBfill) {
    *map = {{first_map + maps.size()}};
    maps.push_back(R"({"tensor": ")" + names[(uint64_t(address) - first_address) / apart] + R"(", "shape": [)" +
                   outermost_first(shape, axes) + R"(], "strides": [)" + outermost_first(strides, axes - 1, 2) +
                   R"(, 1], "box": [)" + outermost_first(box, axes) + R"(], "swizzle_bytes": )" +
                   std::to_string(swizzle ? 16 << swizzle : 0) + "}");
    return CUDA_SUCCESS;
}

int main() {
    const auto tensor = [](int number) { return reinterpret_cast<half_t*>(first_address + number * apart); };
    const auto rows_of = [](int64_t length) { return cute::make_stride(length, cute::_1{}, int64_t{0}); };
    Kernel::Arguments arguments{gemm::GemmUniversalMode::kGemm,
                                {M, N, K, 1},
                                {tensor(0), rows_of(K), tensor(1), rows_of(K)},
                                {{1.0f, 0.0f}, nullptr, rows_of(N), tensor(2), rows_of(N)}};
    arguments.hw_info.sm_count = 4;  // few, so that a persistent block has several tiles
    const Kernel::Params parameters = Kernel::to_underlying_arguments(arguments, nullptr);
    std::string fields;
    for (size_t at = 0; at < sizeof parameters; at += 8) {
        uint64_t word = 0;
        std::memcpy(&word, reinterpret_cast<const char*>(&parameters) + at, 8);
        fields += (at > 0 ? ",\n" : "") + (R"({"at": )" + std::to_string(at));
        if (word - first_map < maps.size()) {
            fields += R"(, "tensor_map": )" + maps[word - first_map] + "}";
            at += sizeof(CUtensorMap) - 8;
        } else if (word - first_address < 3 * apart) {
            fields += R"(, "tensor": ")" + names[(word - first_address) / apart] + "\"}";
        } else {
            fields += R"(, "uint64": )" + std::to_string(word) + "}";
        }
    }
    const dim3 grid = Kernel::get_grid_shape(parameters);
    std::printf(R"({"grid": [%u, %u, %u], "block": [%u], "cluster": [%d], "shared_bytes": %d, "tensors": {
"A": {"dtype": "float16", "shape": [%d, %d]}, "B": {"dtype": "float16", "shape": [%d, %d]},
"D": {"dtype": "float16", "shape": [%d, %d]}}, "arguments": [{"struct": {"bytes": %zu, "fields": [%s]}}]})",
                grid.x, grid.y, grid.z, Kernel::get_block_shape().x, CLUSTER_M, int(Kernel::SharedStorageSize), M, K,
                N, K, M, N, sizeof parameters, fields.c_str());
}
