// PTX manual, "Special Registers".
#include "core/ptx/decoder.h"

namespace warpglass::ptx {
namespace {

Slot digit_of(Builder& out, Slot number, int64_t below, int64_t extent) {
    return out.calculate([below = static_cast<uint32_t>(below), extent = static_cast<uint32_t>(extent)](
                             Bits bits) { return static_cast<uint32_t>(bits) / below % extent; },
                         number);
}

std::optional<Slot> along_axis(Builder& out, std::string_view name, size_t axis) {
    const Launch& launch = out.launch();
    const int64_t cluster = out.cluster().at(axis);
    const int64_t clusters = launch.grid.at(axis) / cluster;
    const Slot block = machine::first_block_index_slot + static_cast<Slot>(axis);
    const std::map<std::string_view, int64_t> fixed{{"%ntid", launch.block.at(axis)},
                                                    {"%nctaid", launch.grid.at(axis)},
                                                    {"%cluster_nctaid", cluster},
                                                    {"%nclusterid", clusters}};
    if (fixed.contains(name)) {
        return out.constant(fixed.at(name));
    }
    if (name == "%tid") {
        const int64_t below = element_count({launch.block.begin(), launch.block.begin() + axis});
        return launch.block.at(axis) == volume_of(launch.block)
                   ? machine::thread_index_slot
                   : digit_of(out, machine::thread_index_slot, below, launch.block.at(axis));
    }
    if (name == "%ctaid") {
        return block;
    }
    if (name == "%clusterid" || name == "%cluster_ctaid") {
        return name == "%clusterid" ? digit_of(out, block, cluster, clusters)
                                    : digit_of(out, block, 1, cluster);
    }
    return std::nullopt;
}

std::optional<Slot> of_the_lane(Builder& out, std::string_view name) {
    const std::map<std::string_view, Bits (*)(int)> values{
        {"%laneid", [](int lane) { return static_cast<Bits>(lane); }},
        {"%lanemask_eq", [](int lane) { return Bits{1} << lane; }},
        {"%lanemask_lt", [](int lane) { return (Bits{1} << lane) - 1; }},
        {"%lanemask_le", [](int lane) { return (Bits{2} << lane) - 1; }},
        {"%lanemask_ge", [](int lane) { return ~Bits{0} << lane; }},
        {"%lanemask_gt", [](int lane) { return ~Bits{1} << lane; }}};
    return values.contains(name) ? std::optional(out.constant(values.at(name))) : std::nullopt;
}

}  // namespace

Slot special_register(Decoder& in, const std::string& name) {
    Builder& out = in.out;
    const size_t axis = name.size() > 2 && name[name.size() - 2] == '.'
                            ? std::string_view("xyz").find(name.back())
                            : std::string::npos;
    if (const auto slot = axis != std::string::npos
                              ? along_axis(out, std::string_view(name).substr(0, name.size() - 2), axis)
                              : of_the_lane(out, name)) {
        return *slot;
    }
    // Every block runs on the one multiprocessor.
    const std::map<std::string_view, int64_t> fixed{{"%nwarpid", max_block_threads / warp_size},
                                                    {"%smid", 0},
                                                    {"%nsmid", 1},
                                                    {"%gridid", 0},
                                                    {"%cluster_nctarank", volume_of(out.cluster())},
                                                    {"%is_explicit_cluster", volume_of(out.cluster()) > 1},
                                                    {"%dynamic_smem_size", out.launch().shared_bytes},
                                                    {"%clock_hi", 0},
                                                    {"%globaltimer_hi", 0}};
    if (fixed.contains(name)) {
        return out.constant(fixed.at(name));
    }
    // The driver fills these only for a cooperative launch.
    if (name.starts_with("%envreg")) {
        return out.constant(0);
    }
    if (name == "%reserved_smem_offset_1") {
        return out.constant(out.placement().place_reserved());
    }
    if (name == "%cluster_ctarank") {
        return rank_slot;
    }
    if (name == "%warpid") {
        return digit_of(out, machine::thread_index_slot, warp_size, max_block_threads);
    }
    if (name == "%clock" || name == "%clock64" || name == "%globaltimer" || name == "%globaltimer_lo") {
        const Slot slot = out.temporary();
        out.emit({flat::ReadClock{slot}});
        return slot;
    }
    refuse(Code::unsupported, out.span(),
           say("`{0}`, on line {1} of the PTX, is not declared, and is no special register that the "
               "simulator has.",
               name, in.statement().span.line));
}

}  // namespace warpglass::ptx
