#include "core/isa/target.h"

#include <array>

namespace warpglass {
namespace {

constexpr int kib = 1024;

// In the order of Arch. Targets older than Hopper run on it through their PTX.
// clang-format off
constexpr std::array<Target, 7> targets{{
    //                              shared memory of a   threads      products cp.
    //                              block      SM        an SM  SMs   a cycle  async  mbarrier TMA  wgmma  tcgen05 run
    {Arch::sm_75,   "sm_75",   75,  64 * kib,  64 * kib,  1024, 40,   512,     false, false, false, false, false, true},
    {Arch::sm_80,   "sm_80",   80,  163 * kib, 164 * kib, 2048, 108,  1024,    true,  true,  false, false, false, true},
    {Arch::sm_86,   "sm_86",   86,  99 * kib,  100 * kib, 1536, 84,   512,     true,  true,  false, false, false, true},
    {Arch::sm_89,   "sm_89",   89,  99 * kib,  100 * kib, 1536, 128,  512,     true,  true,  false, false, false, true},
    {Arch::sm_90a,  "sm_90a",  90,  227 * kib, 228 * kib, 2048, 132,  2048,    true,  true,  true,  true,  false, true},
    {Arch::sm_100a, "sm_100a", 100, 227 * kib, 228 * kib, 2048, 148,  4096,    true,  true,  true,  false, true,  false},
    {Arch::sm_120a, "sm_120a", 120, 99 * kib,  100 * kib, 1536, 170,  512,     true,  true,  true,  false, false, false},
}};
// clang-format on

}  // namespace

std::span<const Target> all_targets() {
    return targets;
}

const Target& target_of(Arch arch) {
    return targets.at(static_cast<size_t>(arch));
}

std::optional<Arch> find_arch(std::string_view name) {
    for (const Target& target : targets) {
        const bool without_suffix =
            target.name.ends_with('a') && name == target.name.substr(0, target.name.size() - 1);
        if (name == target.name || without_suffix) {
            return target.arch;
        }
    }
    return std::nullopt;
}

}  // namespace warpglass
