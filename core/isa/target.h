// The one table of GPU targets and their limits.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace warpglass {

inline constexpr int warp_size = 32;
inline constexpr int warpgroup_size = 128;
inline constexpr int max_block_threads = 1024;
inline constexpr int max_thread_registers = 255;
inline constexpr int multiprocessor_registers = 65536;
inline constexpr int named_barrier_count = 16;
inline constexpr int bank_count = 32;
inline constexpr int bank_bytes = 4;
inline constexpr int64_t max_grid_x = 2147483647;
inline constexpr int64_t max_grid_yz = 65535;

enum class Arch : uint8_t { sm_75, sm_80, sm_86, sm_89, sm_90a, sm_100a, sm_120a };

struct Target {
    Arch arch;
    std::string_view name;
    int compute_capability;  // 90 for 9.0
    int block_shared_bytes;  // the most that one block may ask for
    int multiprocessor_shared_bytes;
    int multiprocessor_threads;
    int multiprocessors;   // of a typical card, for kernels that ask
    int float16_products;  // that one multiprocessor's tensor cores compute and add in a cycle, dense
    bool has_cp_async;
    bool has_mbarrier;
    bool has_tma;
    bool has_wgmma;
    bool has_tcgen05;
    bool run_on_hardware;  // false: only assembled and simulated

    // setmaxnreg, thread block clusters and griddepcontrol came with TMA (PTX ISA, their "Target ISA Notes").
    bool has_register_budgets() const { return has_tma; }
    bool has_clusters() const { return has_tma; }

    int64_t tensor_products(int operand_bits) const { return int64_t{float16_products} * 16 / operand_bits; }
};

std::span<const Target> all_targets();
const Target& target_of(Arch arch);

// Takes "sm_90" for "sm_90a" too.
std::optional<Arch> find_arch(std::string_view name);

inline std::string_view name_of(Arch arch) {
    return target_of(arch).name;
}

}  // namespace warpglass
