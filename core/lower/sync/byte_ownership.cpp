// Checks the one-writer rule on finished thread IR, apart from the passes that are meant to keep it: no
// thread rewrites a byte of memory of which it sets only a part.
#include "core/ir/index.h"
#include "core/lower/sync/passes.h"

namespace warpglass {

thread::Kernel verify_byte_ownership(thread::Kernel kernel, const Context& context) {
    if (!context.rules.byte_ownership) {
        return kernel;
    }
    thread::for_each_statement(kernel.body, [](const thread::Statement& statement) {
        if (is_one_of<thread::Atomic>(statement)) {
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
    return kernel;
}

}  // namespace warpglass
