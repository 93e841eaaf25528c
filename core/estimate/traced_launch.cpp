#include "core/estimate/traced_launch.h"

#include <algorithm>
#include <list>
#include <set>

#include "core/estimate/watched_trace.h"
#include "core/sim/machine/tensor_box.h"

namespace warpglass::estimate {
namespace {

// Where a block first reads each tensor.
class FirstReads final : public machine::Observer {
public:
    void executes(const machine::Block& block, const machine::Warp& warp, int operation) override {
        if (const flat::Instruction* instruction = xray::flat_instruction(block.program, operation)) {
            for (const auto& [array, kind, request] : xray::accesses_of(block, warp, *instruction)) {
                if (kind == AccessKind::read) {
                    places_.try_emplace(array, request.lanes.front().bit_offset);
                }
            }
        }
    }

    void issues(const machine::Block& block, const machine::Warp& /*warp*/,
                const machine::PendingBox& box) override {
        if (box.copy->barrier && !places_.contains(box.copy->tensor.array)) {
            places_[box.copy->tensor.array] = chunks_of(block, box).front().global_byte;
        }
    }

    const std::map<int, int64_t>& places() const { return places_; }

private:
    std::map<int, int64_t> places_;
};

// L2 answers once for neighbouring multiprocessors that ask for the same line.
std::map<int, double> shares_of_l2(xray::WatchedRun& run, const machine::Program& program) {
    constexpr int64_t probed_work = 200'000;
    const Indices& grid = program.grid;
    const int64_t count = grid[0] * grid[1] * grid[2];
    const int64_t first = count / 2 / neighbourhood * neighbourhood;
    std::map<int, std::vector<int64_t>> places;
    for (int64_t block = first; block < std::min(first + neighbourhood, count);
         block += program.kernel->cluster_size) {
        FirstReads reads;
        run.run({block % grid[0], block / grid[0] % grid[1], block / grid[0] / grid[1]}, reads, probed_work,
                0);
        for (const auto& [array, place] : reads.places()) {
            places[array].push_back(place);
        }
    }
    std::map<int, double> shares;
    for (const auto& [array, all] : places) {
        shares[array] =
            static_cast<double>(std::set(all.begin(), all.end()).size()) / static_cast<double>(all.size());
    }
    return shares;
}

// The middles of the thirds of the grid's diagonal.
std::set<Indices> sample_blocks(const Indices& grid) {
    std::set<Indices> blocks;
    for (const int64_t sixths : {1, 3, 5}) {
        blocks.insert({grid[0] * sixths / 6, grid[1] * sixths / 6, grid[2] * sixths / 6});
    }
    return blocks;
}

}  // namespace

TracedLaunch trace_launch(const ForeignCode& code, const Gpu& gpu, const RunOptions& run) {
    const machine::Program& program = code.translation->program;
    const std::vector<std::optional<StatementCost>> costs = costs_of(code, gpu);
    TracedLaunch made{.kernel = *program.kernel, .registers = registers_of(code, costs)};
    made.kernel.shared_bytes = 0;
    for (const int array : program.flat->shared.front()) {
        made.kernel.shared_bytes += program.arrays[array].bits / 8;
    }
    for (const int array : program.flat->tensors) {
        made.tensor_bytes[program.arrays[array].buffer] = static_cast<double>(program.arrays[array].bits) / 8;
    }

    // A block may wait for what an earlier one publishes, and only the first has none before it.
    const bool stands_alone = !program.flat->has_ordered_atomics;
    xray::WatchedRun running(code, run);
    const std::map<int, double> shares =
        stands_alone ? shares_of_l2(running, program) : std::map<int, double>();
    std::list<WatchedTrace> samples;  // a trace points into itself, and a vector would copy it
    for (const Indices& block : stands_alone ? sample_blocks(program.grid) : std::set{Indices()}) {
        samples.push_back(watch_block(running, code, block, gpu, costs, shares));
    }
    double mean = 0;
    for (const WatchedTrace& sample : samples) {
        mean += sample.work / static_cast<double>(samples.size());
    }
    // A block with less than half the mean has nothing to do, and is like no other.
    WatchedTrace& chosen = *std::ranges::min_element(samples, {}, [&](const WatchedTrace& one) {
        return std::pair(2 * one.work < mean, std::abs(one.work - mean));
    });
    const auto count = static_cast<double>(ptx::volume_of(program.grid));
    made.tiles = {.count = count,
                  .working = count,
                  .typical = count * mean / chosen.work,
                  .longest = std::ranges::max_element(samples, {}, &WatchedTrace::work)->work / chosen.work};
    made.trace = std::move(chosen.trace);
    return made;
}

}  // namespace warpglass::estimate
