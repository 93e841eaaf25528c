// A whole kernel as thread code: its prologue, then its statements.
#include <algorithm>

#include "core/ir/index.h"
#include "core/lower/block_code.h"

namespace warpglass {
namespace {

// Consecutive blocks walk down a panel of grid rows, so that those running together share more of L2.
void deal_blocks_in_panels(const Site& site, thread::Block& code) {
    const tile::Kernel& source = site.lowering.source;
    auto& hardware = site.lowering.kernel.block_indices;
    for (size_t axis = 0; axis < 2; ++axis) {
        Variable renamed = *hardware[axis];
        renamed.name = axis == 0 ? "launched_x" : "launched_y";
        hardware[axis] = std::make_shared<const Variable>(std::move(renamed));
    }
    const auto bind = [&](const Var& variable, const Expr& value) {
        code.push_back(site.at(thread::Let{variable, simplify(cast(value, variable->dtype))}));
        return use(variable);
    };
    const int64_t panel = source.panel_size;
    const Expr first_row = use(hardware[1]) / panel * panel;
    const Expr rows = bind(std::make_shared<const Variable>(Variable{"panel_rows", DType::int32, {1, panel}}),
                           binary(Op::minimum, integer(panel), source.grid[1] - first_row));
    const Expr position = use(hardware[1]) % panel * source.grid[0] + use(hardware[0]);
    bind(source.block_indices[0], binary(Op::floor_divide, position, rows));
    bind(source.block_indices[1], first_row + binary(Op::floor_modulo, position, rows));
}

void declare_buffers(const Site& site) {
    for (const BufferRef& buffer : site.lowering.source.buffers) {
        const BufferRef& lowered = site.lowering.storage.at(buffer).lowered;
        if (lowered->scope == Scope::local && !buffer->alias_of) {
            site.prologue.declarations.push_back({thread::Declare{lowered}, buffer->span});
        }
        for (size_t index = 0; index < buffer->arrive_counts.size(); ++index) {
            const thread::MbarrierInit init{{lowered, integer(static_cast<int64_t>(index))},
                                            buffer->arrive_counts[index]};
            site.prologue.barrier_setup.push_back({init, buffer->span});
        }
    }
}

}  // namespace

void generate_thread_code(Lowering& lowering) {
    Prologue prologue;
    const Site site{.lowering = lowering,
                    .prologue = prologue,
                    .threads = lowering.whole_block(),
                    .span = lowering.source.span};
    thread::Block& code = lowering.kernel.body;
    if (lowering.source.panel_size > 1) {
        deal_blocks_in_panels(site, code);
    }
    declare_buffers(site);
    thread::Block statements = lower_block(site, lowering.source.body);
    append(code, std::move(prologue.declarations));
    if (!prologue.barrier_setup.empty()) {
        append(code, site.on_first_thread(std::move(prologue.barrier_setup)));
        append(code, barrier_for(lowering, site.threads, site.span));
    }
    append(code, std::move(statements));
}

}  // namespace warpglass
