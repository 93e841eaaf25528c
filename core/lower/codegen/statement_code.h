// The thread code of each kind of statement. A function is in the file that is named above it.
#pragma once

#include "core/layout/partition.h"
#include "core/lower/codegen/site.h"
#include "core/lower/layouts/gemm_layouts.h"

namespace warpglass {

// block_code.cpp: statements that all the threads of a block, or of a role, reach together.
thread::Block lower_block(Site site, const tile::Block& block);

// loop_code.cpp, for use within a Step. Copies, fills and the gathering of a multiply's operands all come
// this way.
thread::Block lower_loop(const Site& site, const tile::Parallel& loop);

// matrix_move.cpp: by ldmatrix or stmatrix. Nothing unless the loop copies between shared memory and a
// fragment that is held in 8 x 8 matrices, and every row that a lane supplies is provably 16 aligned bytes.
std::optional<thread::Block> try_matrix_move(const Site& site, const tile::Parallel& loop,
                                             const Partition& partition, const Expr& thread);

// copy_code.cpp
thread::Block lower_peer_copy(const Site& site, const tile::PeerCopy& copy);
thread::Block lower_copy(const Site& site, const tile::Copy& copy);
thread::Block lower_async_copy(Site site, const tile::AsyncCopy& copy);
thread::Block lower_async_store(const Site& site, const tile::AsyncStore& store);
thread::Block lower_wait(const Site& site, const tile::WaitForStores& wait);
thread::Block lower_conversion(const Site& site, const tile::ConvertLayout& conversion);

// ring_code.cpp. The first two put the ring's buffers in `stages`.
thread::Block lower_wait(const Site& site, const tile::WaitForLoads& wait, std::map<BufferRef, Expr>& stages);
thread::Block lower_acquire(const Site& site, const tile::Acquire& acquire,
                            std::map<BufferRef, Expr>& stages);
thread::Block lower_reacquire(const Site& site, const tile::Reacquire& again);
thread::Block lower_release(const Site& site, const tile::Release& release);

// gemm_code.cpp: by mma.sync or wgmma. Unless it `waits`, its wgmmas are only committed.
thread::Block lower_gemm(const Site& site, const tile::Gemm& gemm, bool waits);
thread::Block lower_wait(const Site& site, const tile::WaitForMultiplies& wait);

// Of the operand's part that starts at `outer` along M or N, and at `depth` along the dense K.
thread::Descriptor descriptor_of(const Site& site, const Instruction& row, const GemmOperand& operand,
                                 const Expr& outer, const Expr& depth);

// transpose_code.cpp
thread::Block lower_transpose(const Site& site, const tile::Transpose& turn);

// reduce_code.cpp
thread::Block lower_reduce(const Site& site, const tile::Reduce& reduce);

// tensor_memory_code.cpp: tcgen05 multiplies, commits and moves.
bool uses_tensor_memory(const tile::Statement& statement);
thread::Block lower_tensor_memory(const Site& site, const tile::Statement& statement);

}  // namespace warpglass
