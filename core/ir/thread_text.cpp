// A launch plan and its thread IR, in a notation close to Python's.
#include <fmt/core.h>

#include "core/ir/enum_facts.h"
#include "core/ir/launch_plan.h"
#include "core/ir/listing.h"

namespace warpglass {
namespace thread {
namespace {

std::string declaration_text(const Var& variable) {
    return variable->name + ": " + std::string(name_of(variable->dtype));
}

std::string buffer_text(const BufferRef& buffer) {
    return buffer->name + ": " + std::string(name_of(buffer->scope)) + " " +
           std::string(name_of(buffer->dtype)) + "[" + exprs_text(buffer->shape) + "]" +
           (buffer->alias_of ? " view of " + buffer->alias_of->name : "");
}

std::string threads_text(ThreadRange threads) {
    return "threads " + std::to_string(threads.first) + " to " +
           std::to_string(threads.first + threads.count - 1);
}

std::string loop_text(const For& loop) {
    return "for " + loop.variable->name + (loop.unrolled ? " in unroll(" : " in range(") +
           to_text(loop.start) + ", " + to_text(loop.stop) +
           (loop.step == 1 ? "" : ", " + std::to_string(loop.step)) + ")";
}

std::string sync_warp_text(const SyncWarp& sync) {
    return "sync_warp(" + (sync.mask ? to_text(sync.mask) : "") + ")";
}

std::string named_barrier_text(const std::string& number, int threads, bool waits) {
    return (waits ? "named_sync(" : "named_arrive(") + number + ", threads=" + std::to_string(threads) + ")";
}

std::string shuffle_text(const Shuffle& shuffle) {
    return declaration_text(shuffle.result) + " = " +
           std::string(shuffle_names.at(static_cast<size_t>(shuffle.mode))) + "(" + to_text(shuffle.value) +
           ", " + to_text(shuffle.lane) + (shuffle.mask ? ", mask=" + to_text(shuffle.mask) : "") + ")";
}

std::string atomic_text(const Atomic& atomic, const std::string& target) {
    return (atomic.previous ? declaration_text(atomic.previous) + " = " : "") + "atomic_" +
           std::string(name_of(atomic.op)) + "(" + target +
           (atomic.op == AtomicOp::load ? "" : ", " + to_text(atomic.value)) +
           (atomic.order == MemoryOrder::relaxed ? "" : ", " + std::string(name_of(atomic.order))) + ")";
}

std::string print_text(const Print& print) {
    std::string text = "print(f\"" + print.texts.at(0);
    for (size_t index = 0; index < print.values.size(); ++index) {
        text += "{" + to_text(print.values[index]) + "}" + print.texts.at(index + 1);
    }
    return text + "\")";
}

std::string assert_text(const Assert& assertion) {
    return "assert " + to_text(assertion.condition) + ", \"" + assertion.message + "\"";
}

std::string foreign_call_text(const ForeignCall& call) {
    const auto text = [](const ForeignArgument& argument) {
        return (argument.by_address ? (argument.writes ? "&" : "const &") : "") + to_text(argument.value);
    };
    return (call.result ? declaration_text(call.result) + " = " : "") + "extern " + call.callee + "(" +
           list_text(call.arguments, text) + ")";
}

std::string budget_text(const RegisterBudget& budget) {
    return (budget.grows ? "raise_registers(" : "lower_registers(") + std::to_string(budget.registers) + ")";
}

std::string text(const Expr& expr) {
    return to_text(expr);
}

std::string text(const Address& address) {
    return address.buffer->name + "[" + to_text(address.index) + "]";
}

std::string text(const std::variant<Address, Descriptor>& operand) {
    const auto* descriptor = std::get_if<Descriptor>(&operand);
    if (descriptor == nullptr) {
        return text(std::get<Address>(operand));
    }
    return fmt::format("descriptor({}, leading={}, stride={}, swizzle={}{})", text(descriptor->start),
                       descriptor->leading_bytes, descriptor->stride_bytes, descriptor->swizzle_bytes,
                       descriptor->mn_major ? ", mn_major" : "");
}

std::string keyword(std::string_view name, const std::optional<Address>& address) {
    return address ? fmt::format(", {}={}", name, text(*address)) : "";
}

std::string keyword(std::string_view name, const Expr& value) {
    return value && !is_constant(value, 1) ? fmt::format(", {}={}", name, text(value)) : "";
}

std::string watch_text(const std::optional<int>& watch) {
    return watch ? fmt::format(" watched by site {}", *watch) : "";
}

std::string names_text(const std::vector<BufferRef>& buffers) {
    return list_text(buffers, [](const BufferRef& buffer) { return buffer->name; });
}

class Printer {
public:
    explicit Printer(Listing& out) : out_(out) {}

    void statements(const Block& block) {
        for (const Statement& statement : block) {
            std::visit(*this, statement.node);
        }
    }

    void operator()(const Let& let) { out_.line(declaration_text(let.variable) + " = " + text(let.value)); }
    void operator()(const Declare& declare) { out_.line(buffer_text(declare.registers)); }
    void operator()(const Store& store) {
        out_.line(text(store.target) + " = " + text(store.value) + (store.atomic ? "  # atomically" : "") +
                  keyword("peer", store.peer));
    }
    void operator()(const Move& move) {
        out_.line(fmt::format("move({}, {}, bytes={}{})", text(move.target), text(move.source), move.bytes,
                              keyword("peer", move.peer)));
    }
    void operator()(const Atomic& atomic) { out_.line(atomic_text(atomic, text(atomic.target))); }
    void operator()(const Shuffle& shuffle) { out_.line(shuffle_text(shuffle)); }
    void operator()(const For& loop) { nest(loop_text(loop), loop.body); }
    void operator()(const If& branch) {
        nest("if " + text(branch.condition), branch.then_body);
        if (!branch.else_body.empty()) {
            nest("else", branch.else_body);
        }
    }
    void operator()(const While& loop) {
        nest("while " + text(loop.condition) + watch_text(loop.watch), loop.body);
    }
    void operator()(const Break&) { out_.line("break"); }
    void operator()(const Step& step) { nest("step \"" + step.title + "\"", step.body); }
    void operator()(const Barrier& barrier) {
        out_.line(fmt::format("barrier({}, {})", barrier.number, threads_text(barrier.threads)));
    }
    void operator()(const NamedBarrier& barrier) {
        out_.line(named_barrier_text(std::to_string(barrier.number), barrier.threads, barrier.waits));
    }
    void operator()(const SyncWarp& sync) { out_.line(sync_warp_text(sync)); }
    void operator()(const AsyncCopy& copy) {
        out_.line(fmt::format("async_copy({}, {}, bytes={}{})", text(copy.target), text(copy.source),
                              copy.bytes, keyword("valid", copy.valid)));
    }
    void operator()(const Commit& commit) { out_.line(fmt::format("commit({})", queue_name(commit.queue))); }
    void operator()(const Wait& wait) {
        out_.line(fmt::format("wait({}, pending={}{}{})", queue_name(wait.queue), wait.pending,
                              wait.registers.empty() ? "" : ", ", names_text(wait.registers)));
    }
    void operator()(const WgmmaFence& fence) {
        out_.line("wgmma_fence(" + names_text(fence.registers) + ")");
    }
    void operator()(const ProxyFence&) { out_.line("proxy_fence()"); }
    void operator()(const MatrixMove& move) {
        out_.line(fmt::format("{}({}, {})", move.instruction->opcode, text(move.registers), text(move.row)));
    }
    void operator()(const Multiply& multiply) {
        out_.line(fmt::format("{}({}, {}, {}{}{}{}{})", multiply.instruction->opcode, text(multiply.c),
                              text(multiply.a), text(multiply.b), keyword("accumulate", multiply.accumulate),
                              keyword("metadata", multiply.metadata), keyword("scale_a", multiply.scale_a),
                              keyword("scale_b", multiply.scale_b)));
    }
    void operator()(const MbarrierInit& init) {
        out_.line(fmt::format("mbarrier_init({}, count={})", text(init.barrier), init.count));
    }
    void operator()(const MbarrierArrive& arrive) {
        out_.line(
            fmt::format("mbarrier_{}({}{}{})", arrive.arrives ? "arrive" : "expect", text(arrive.barrier),
                        arrive.expected_bytes > 0 ? fmt::format(", bytes={}", arrive.expected_bytes) : "",
                        arrive.peer ? ", peer=" + text(arrive.peer) : ""));
    }
    void operator()(const MbarrierWait& wait) {
        out_.line(fmt::format("mbarrier_wait({}, parity={}){}", text(wait.barrier), text(wait.parity),
                              watch_text(wait.watch)));
    }
    void operator()(const TensorCopy& copy) {
        out_.line(fmt::format("tensor_{}({}, map_{}[{}]{}{})",
                              copy.barrier ? "load"
                              : copy.adds  ? "add"
                                           : "store",
                              text(copy.shared), copy.map, exprs_text(copy.coordinates),
                              keyword("barrier", copy.barrier), copy.multicast ? ", multicast" : ""));
    }
    void operator()(const PrefetchMap& prefetch) { out_.line(fmt::format("prefetch(map_{})", prefetch.map)); }
    void operator()(const Prefetch& prefetch) {
        out_.line(fmt::format("prefetch({})", text(Address{prefetch.tensor, prefetch.index})));
    }
    void operator()(const ClusterBarrier&) { out_.line("cluster_barrier()"); }
    void operator()(const WaitForPreviousKernel&) { out_.line("await_earlier_kernel()"); }
    void operator()(const ForEachTile& loop) { nest("for each tile", loop.body); }
    void operator()(const MemoryFence&) { out_.line("memory_fence()"); }
    void operator()(const TensorMemoryControl& control) {
        constexpr std::array names{"allocate",          "release",          "commit",
                                   "fence_before_sync", "fence_after_sync", "wait_for_loads",
                                   "wait_for_stores"};
        out_.line(fmt::format("tensor_memory_{}({})", names.at(static_cast<size_t>(control.kind)),
                              control.address ? text(*control.address) : names_text(control.registers)));
    }
    void operator()(const RegisterBudget& budget) { out_.line(budget_text(budget)); }
    void operator()(const Print& print) { out_.line(print_text(print)); }
    void operator()(const Assert& check) { out_.line(assert_text(check) + watch_text(check.watch)); }
    void operator()(const ForeignCall& call) { out_.line(foreign_call_text(call)); }

private:
    void nest(const std::string& heading, const Block& body) {
        out_.nest(heading, [&] { statements(body); });
    }

    Listing& out_;
};

void print_kernel(Listing& out, const Kernel& kernel) {
    for (size_t index = 0; index < kernel.tensor_maps.size(); ++index) {
        const TensorMap& map = kernel.tensor_maps[index];
        out.line(fmt::format("map_{} = tensor_map({}, box=[{}], swizzle={})", index, map.tensor->name,
                             shape_text(map.box), map.swizzle_bytes));
    }
    for (const SharedAllocation& allocation : kernel.shared) {
        out.line(fmt::format("{} at byte {}, {} bytes", buffer_text(allocation.buffer),
                             allocation.byte_offset, allocation.bytes));
    }
    for (const TensorMemoryAllocation& allocation : kernel.tensor_memory) {
        out.line(fmt::format("{} at column {}, {} columns", buffer_text(allocation.buffer),
                             allocation.first_column, allocation.columns));
    }
    if (kernel.cluster_size > 1) {
        out.line(fmt::format("clusters of {} blocks", kernel.cluster_size));
    }
    if (const std::optional<TileOrder>& order = kernel.tile_order) {
        out.line(fmt::format("{} in {}range({}): block ({})", order->tile->name,
                             order->persistent ? "persistent " : "", text(order->tiles),
                             exprs_text(order->indices)));
    }
    Printer(out).statements(kernel.body);
}

void print_launch(Listing& out, const Launch& launch) {
    for (const Variant& variant : launch.variants) {
        const Kernel& kernel = variant.kernel;
        const bool guarded = variant.guard && !is_constant(variant.guard, 1);
        out.nest(
            fmt::format("{} kernel {}(threads={}, shared_bytes={}){}", variant.name, kernel.name,
                        kernel.threads, kernel.shared_bytes, guarded ? " if " + to_text(variant.guard) : ""),
            [&] { print_kernel(out, kernel); });
    }
}

}  // namespace
}  // namespace thread

std::string to_text(const LaunchPlan& plan) {
    Listing out;
    out.nest(fmt::format("plan for {}", name_of(plan.arch)), [&] {
        for (const BufferRef& tensor : plan.tensors) {
            out.line(thread::buffer_text(tensor));
        }
        for (const Var& scalar : plan.scalars) {
            out.line(thread::declaration_text(scalar));
        }
        for (const Launch& launch : plan.launches) {
            out.nest("launch(" + exprs_text(launch.grid) + ")", [&] { thread::print_launch(out, launch); });
        }
    });
    return out.text();
}

}  // namespace warpglass
