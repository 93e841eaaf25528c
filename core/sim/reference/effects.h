// The statements that move or compute values and never wait. Collective ones happen once for all the lanes,
// unless a region is each thread's own.
#pragma once

#include "core/sim/reference/evaluator.h"

namespace warpglass::reference {

void execute(const tile::Let& let, const Evaluator& evaluator, const Lanes& lanes);
void execute(const tile::Store& store, const Evaluator& evaluator, const Lanes& lanes);
void execute(const tile::Atomic& atomic, const Evaluator& evaluator, const Lanes& lanes);
void execute(const tile::Shuffle& shuffle, const Evaluator& evaluator, const Lanes& lanes);
void execute(const SyncWarp& sync, const Evaluator& evaluator, const Lanes& lanes);
void execute(const Assert& assertion, const Evaluator& evaluator, const Lanes& lanes);
void execute(const ForeignCall& call, const Evaluator& evaluator, const Lanes& lanes);
void execute(const tile::Copy& copy, const Evaluator& evaluator, const Lanes& lanes);
void execute(const tile::PeerCopy& copy, const Evaluator& evaluator, int thread, BlockMemory& peer);
void execute(const tile::Fill& fill, const Evaluator& evaluator, const Lanes& lanes);
void execute(const tile::Reduce& reduce, const Evaluator& evaluator, const Lanes& lanes);
void execute(const tile::Scan& scan, const Evaluator& evaluator, const Lanes& lanes);
void execute(const tile::Gemm& gemm, const Evaluator& evaluator, const Lanes& lanes);
void execute(const tile::WarpMultiply& multiply, const Evaluator& evaluator, const Lanes& lanes);

// Adds its flops to the tally, and returns the work of its products.
int64_t count_gemm(const tile::Gemm& gemm, Tally& tally);

// A region, placed for one thread.
class Box {
public:
    enum class Edges : uint8_t { checked, masked };

    Box(const tile::Region& region, const Evaluator& evaluator, int thread, Edges edges = Edges::checked,
        BlockMemory* other_block = nullptr);

    size_t size() const { return positions_.size(); }
    Column read() const;
    void write(const Column& values) const;

private:
    const Evaluator& evaluator_;
    BlockMemory& memory_;
    const View& view_;
    Positions positions_;
    Mark mark_;  // of the offsets
};

}  // namespace warpglass::reference
