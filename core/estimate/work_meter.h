// The work of a statement that waits for no other warp. Each part of it is looked at once, in the middle
// iteration of its loops, and counts as often as it runs.
#pragma once

#include <map>

#include "core/estimate/access_meter.h"
#include "core/estimate/instruction_costs.h"
#include "core/estimate/register_pressure.h"

namespace warpglass::estimate {

class WorkMeter {
public:
    WorkMeter(const thread::Kernel& kernel, const Tiles& tiles, const Gpu& gpu,
              const RegisterPressure& pressure, SampleValues& values, LoopNest& loops)
        : kernel_(kernel), tiles_(tiles), gpu_(gpu), pressure_(pressure), values_(values), loops_(loops) {}

    // One for each of its lines. It follows the integers that the statement assigns.
    std::vector<Work> measure(const thread::Statement& statement, const Runners& runners,
                              bool converts_layout);

    // The next load is waited for by itself.
    void end_batch();

    const std::vector<Span>& guessed_loops() const { return guessed_loops_; }

private:
    Work& work();
    Place place() { return {kernel_, tiles_, gpu_, values_, loops_, runners_}; }
    double warps() const { return static_cast<double>(runners_.leaders.size()); }

    void issue(const InstructionCost& cost, double times);
    double add_value(const Expr& expr);
    void add_access(const thread::Address& address, Request request, bool writes, double times);
    void add_registers(const thread::Address& address, double words, bool writes, bool moves_whole = false);
    void wait_for_load(const thread::Address& address, double missing);
    double overlapping_iterations() const;

    void add(const thread::Block& block);
    void add(const thread::Statement& statement);
    void add_loop(const thread::Statement& statement);
    void add_for(Runners runners, const thread::Block& block);
    void add_node(const thread::If& branch);
    void add_node(const thread::Step& step);
    void add_node(const thread::Let& let);
    void add_node(const thread::Store& store);
    void add_node(const thread::Move& move);
    void add_node(const thread::Atomic& atomic);
    void add_node(const thread::Shuffle& shuffle);
    void add_node(const thread::MatrixMove& move);
    void add_node(const thread::AsyncCopy& copy);
    void add_node(const thread::TensorCopy& copy);
    void add_node(const thread::Multiply& multiply);
    void add_node(const thread::ProxyFence& fence);
    void add_node(const thread::Prefetch& prefetch);
    void add_node(const thread::Declare& /*declare*/) {}
    template <typename Node>
    void add_node(const Node& /*node*/) {
        issue({1}, loops_.runs());
    }

    const thread::Kernel& kernel_;
    const Tiles& tiles_;
    const Gpu& gpu_;
    const RegisterPressure& pressure_;
    SampleValues& values_;
    LoopNest& loops_;
    Runners runners_;
    Span span_;
    std::map<int, Work> lines_;
    std::unordered_map<const Variable*, double> changes_;  // how often each does
    std::unordered_map<const Buffer*, double> stores_;     // how often the statement writes each array
    std::vector<BufferRef> prefetched_;
    std::vector<Span> guessed_loops_;
    double waited_ = 0;  // the share of its runs in which this batch waits for memory
};

}  // namespace warpglass::estimate
