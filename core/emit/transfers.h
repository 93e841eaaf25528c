// The statements that move a value between memories or threads, as C.
#pragma once

#include "core/emit/expressions.h"

namespace warpglass::emit {

// These give a statement without its semicolon.
// In this block if `peer` is null.
Code pointer_in(Expressions& printer, const Expr& peer, const thread::Address& address);

Code store_code(Expressions& printer, const thread::Store& store);
Code async_copy_call(Expressions& printer, const thread::AsyncCopy& copy);
Code tensor_copy_call(Expressions& printer, const thread::TensorCopy& copy, const thread::Kernel& kernel,
                      Arch arch);
Code sync_warp_call(Expressions& printer, const SyncWarp& sync, int block_threads);

// This gives the value that results.
Code shuffle_call(Expressions& printer, const thread::Shuffle& shuffle, int block_threads);

}  // namespace warpglass::emit
