// libFuzzer's entry points, for the target that WARPGLASS_FUZZ_TARGET names.
#include <cstdint>
#include <filesystem>
#include <fstream>

#include "tests/fuzz/targets.h"

// The seeds go into the corpus, which is the first argument that is no option.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
    for (int index = 1; index < *count; ++index) {
        const std::string word = (*arguments)[index];
        if (!word.starts_with('-') && std::filesystem::is_directory(word)) {
            int number = 0;
            for (const std::string& seed : warpglass::fuzz::WARPGLASS_FUZZ_TARGET.seeds()) {
                std::ofstream(word + "/seed" + std::to_string(++number), std::ios::binary) << seed;
            }
            break;
        }
    }
    return 0;
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t count) {
    warpglass::fuzz::WARPGLASS_FUZZ_TARGET.read({reinterpret_cast<const char*>(bytes), count});
    return 0;
}
