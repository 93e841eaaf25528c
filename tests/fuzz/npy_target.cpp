#include "core/support/diagnostic.h"
#include "tests/core/types/parse_npy.h"
#include "tests/fuzz/targets.h"

namespace warpglass::fuzz {
namespace {

bool read(std::string_view bytes) {
    Tensor tensor;
    try {
        tensor = parse_npy(bytes, "fuzzed.npy");
    } catch (const UserError& error) {
        for (const char letter : std::string_view(error.what())) {
            ensure(letter >= ' ' && letter <= '~', "a message quotes no raw bytes");
        }
        return false;
    }
    const Tensor again = parse_npy(format_npy(tensor), "written.npy");
    ensure(again.dtype == tensor.dtype && again.shape == tensor.shape && again.bytes == tensor.bytes,
           "what is read can be written and read again");
    for (const DType dtype : {DType::int4, DType::int64, DType::float8_e4m3}) {
        ensure(converted(tensor, dtype).shape == tensor.shape, "what is read can be converted");
    }
    return true;
}

std::vector<std::string> seeds() {
    std::vector<std::string> files;
    for (const DType dtype : {DType::boolean, DType::int16, DType::float16, DType::float64}) {
        files.push_back(format_npy(zeros(dtype, {2, 3})));
    }
    files.push_back(format_npy(zeros(DType::uint8, {})));
    files.push_back(format_npy(zeros(DType::int32, {0, 5})));
    const std::string header = R"({"descr": ">f4", "fortran_order": True, "shape": (2L, 1L, 2L)})";
    files.push_back(std::string("\x93NUMPY\2\0", 8) + static_cast<char>(header.size()) +
                    std::string(3, '\0') + header + "0123456789abcdef");
    return files;
}

}  // namespace

const Target npy{read, seeds};

}  // namespace warpglass::fuzz
