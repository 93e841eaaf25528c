// Checks the one-writer rule on finished thread IR, apart from the passes that are meant to keep it: no
// thread rewrites a byte of memory of which it sets only a part.
#include "core/ir/index.h"
#include "core/ir/thread_walk.h"
#include "core/lower/lowering.h"

namespace warpglass {

void verify_byte_ownership(Lowering& lowering) {
    if (!lowering.rules.byte_ownership) {
        return;
    }
    thread::for_each_statement(lowering.kernel.body, [](const thread::Statement& statement) {
        if (std::holds_alternative<thread::Atomic>(statement.node)) {
            return;  // a compare-and-swap on the word keeps the other values
        }
        for (const thread::Access& access : thread::own_accesses(statement)) {
            const Buffer& buffer = *access.address.buffer;
            if (!access.writes || buffer.scope == Scope::local || !is_sub_byte(buffer.dtype)) {
                continue;
            }
            const auto* store = std::get_if<thread::Store>(&statement.node);
            ensure(store != nullptr ? store->atomic
                                    : provably_multiple(access.address.index, 8 / storage_bits(buffer.dtype)),
                   "a store of sub-byte values is atomic, or covers whole bytes");
        }
    });
}

}  // namespace warpglass
