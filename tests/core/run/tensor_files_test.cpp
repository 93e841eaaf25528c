// The files in tensors/ were written by NumPy, ml_dtypes and safetensors themselves.
#include "core/run/tensor_files.h"

#include <gmock/gmock.h>

#include "tests/core/device/scratch_folder.h"

namespace warpglass {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string folder = WARPGLASS_SOURCE_DIR "/tests/core/run/tensors/";

std::vector<double> values_in(const std::string& source, std::optional<DType> wanted = {}) {
    const Tensor tensor = read_tensor(folder + source, wanted);
    EXPECT_EQ(tensor.shape, (Shape{2, 2}));
    return {value_of(tensor, 0), value_of(tensor, 1), value_of(tensor, 2), value_of(tensor, 3)};
}

std::string refusal(const std::string& source, std::optional<DType> wanted = {}) {
    try {
        read_tensor(source, wanted);
    } catch (const UserError& error) {
        return error.diagnostic().code == Code::usage ? error.what() : "";
    }
    return "";
}

TEST(TensorFiles, GiveAnArrayOfAnArchive) {
    for (const char* source :
         {"stored.npz", "stored.npz:arr_0", "deflated.npz:float32", "deflated.npz:fortran",
          "model.safetensors:layer:0.weight", "model.safetensors:half"}) {
        EXPECT_THAT(values_in(source), ElementsAre(1, -2, 0.5, 0)) << source;
    }
    EXPECT_EQ(value_of(read_tensor(folder + "deflated.npz:long"), 99'999), 99'999 % 7);
    EXPECT_THAT(tensor_keys(folder + "model.safetensors"), ElementsAre("half", "layer:0.weight"));
}

TEST(TensorFiles, GiveTheArraysOfMlDtypes) {
    for (const std::string name :
         {"bfloat16", "float8_e4m3fn", "float8_e5m2", "float6_e2m3fn", "float4_e2m1fn"}) {
        EXPECT_THAT(values_in("deflated.npz:" + name, find_dtype(name)), ElementsAre(1, -2, 0.5, 0)) << name;
    }
    EXPECT_THAT(values_in("deflated.npz:int4", DType::int4), ElementsAre(1, -2, 7, 0));
    EXPECT_THAT(values_in("deflated.npz:bfloat16", DType::float16), ElementsAre(1, -2, 0.5, 0));
    for (const DType other : {DType::float32, DType::int8, DType::float8_e5m2, DType::float4_e2m1}) {
        EXPECT_THAT(refusal(folder + "deflated.npz:float8_e4m3fn", other), HasSubstr("ml_dtypes"));
    }
}

TEST(TensorFiles, SayWhichKeysThereAre) {
    EXPECT_THAT(refusal(folder + "deflated.npz"), HasSubstr("deflated.npz:bfloat16`"));
    EXPECT_THAT(refusal(folder + "model.safetensors:bias"), HasSubstr("half, layer:0.weight"));
    EXPECT_THAT(refusal(folder + "absent.npz:A"), HasSubstr("No such file"));
}

// An .npz has a checksum, so no damage gets past. A .safetensors file has none for its values.
TEST(TensorFiles, NeverGiveOtherValuesFromADamagedArchive) {
    const ScratchFolder scratch;
    for (const auto& [name, key] :
         {std::pair("stored.npz", ""), std::pair("model.safetensors", ":layer:0.weight")}) {
        std::filesystem::copy(folder + name, scratch / name);
        const std::string whole = scratch.read(name);
        const Tensor right = read_tensor(scratch / name + key);
        const size_t values = *key == 0 ? 0 : 24;
        for (size_t at = 0; at < whole.size() - values; ++at) {
            std::string flipped = whole;
            flipped[at] = static_cast<char>(~flipped[at]);
            for (const std::string& damaged : {flipped, whole.substr(0, at)}) {
                const std::string source = scratch.write(name, damaged) + key;
                EXPECT_TRUE(!refusal(source).empty() || read_tensor(source).bytes == right.bytes)
                    << name << at;
            }
        }
    }
}

}  // namespace
}  // namespace warpglass
