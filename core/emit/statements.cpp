#include "core/emit/statements.h"

#include <fmt/core.h>

#include <array>
#include <bit>

#include "core/emit/atomics.h"
#include "core/emit/host_calls.h"
#include "core/emit/matrix.h"
#include "core/emit/shared_terms.h"
#include "core/emit/tensor_memory.h"
#include "core/emit/transfers.h"
#include "core/ir/enum_facts.h"
#include "core/ir/thread_walk.h"

namespace warpglass::emit {
namespace {

using namespace thread;

// Unrolled, such a role's loop would spill. Any other is faster unrolled.
bool has_a_lean_role(const thread::Kernel& kernel) {
    constexpr int ample_registers = 40;
    bool found = false;
    thread::for_each_statement(kernel.body, [&](const thread::Statement& statement) {
        const auto* budget = std::get_if<RegisterBudget>(&statement.node);
        found = found || (budget != nullptr && budget->registers < ample_registers);
    });
    return found;
}

int64_t word_count(const Buffer& registers) {
    return ceil_div(element_count(static_shape(registers)) * storage_bits(registers.dtype), 32);
}

// Whether the step after the last iteration could pass the end of the variable's type.
bool counter_may_overflow(const For& loop) {
    const Interval range = range_of(loop.variable->dtype);
    const int64_t beyond = loop.step > 0 ? saturating_add(loop.stop->bounds.high, loop.step - 1)
                                         : saturating_add(loop.stop->bounds.low, loop.step + 1);
    return beyond > range.high || beyond < range.low;
}

bool mentions(const Block& block, const Var& variable) {
    bool found = false;
    for_each_statement(block, [&](const Statement& statement) {
        for_each_expr(statement, [&](const Expr& expr) { found = found || depends_on(expr, variable); });
    });
    return found;
}

// NVRTC unrolls such a loop many times.
bool only_issues_copies(const Block& block) {
    bool copies = false;
    bool computes = false;
    for_each_statement(block, [&](const Statement& statement) {
        copies = copies || is_one_of<TensorCopy>(statement);
        computes = computes || is_one_of<Multiply, Move, MatrixMove>(statement);
    });
    return copies && !computes;
}

class BodyPrinter {
public:
    BodyPrinter(Expressions& printer, const Kernel& kernel, const Target& target,
                const std::vector<std::string_view>& source)
        : printer_(printer),
          kernel_(kernel),
          target_(target),
          source_(source),
          line_(kernel.span.line),
          quoted_line_(line_) {}

    Page print() && {
        statements(kernel_.body);
        return std::move(page_);
    }

    void operator()(const Let& let) { define(let.variable, printer_.print(let.value)); }
    void operator()(const Declare& declare) {
        const Buffer& buffer = *declare.registers;
        const int64_t words = std::max<int64_t>(word_count(buffer), 1);
        const int element_bits = std::max(storage_bits(buffer.dtype), 8);
        const int alignment =
            words >= 4 ? 16 : 4 * static_cast<int>(std::bit_floor(static_cast<uint64_t>(words)));
        // Storing a sub-byte value reads its byte, which C allows only once that has a value.
        add(fmt::format("alignas({}) {} {}[{}]{};", alignment, printer_.values.element_type(buffer.dtype),
                        printer_.names.bind(&buffer, buffer.name), ceil_div(words * 32, element_bits),
                        is_sub_byte(buffer.dtype) ? " = {}" : ""));
    }
    void operator()(const Store& store) { run(store_code(printer_, store)); }
    void operator()(const Move& move) {
        printer_.note_write(move.target.buffer);
        const bool is_wide_store = move.target.buffer->scope == Scope::global && move.bytes > 4;
        run(fmt::format("{}_{}", is_wide_store ? "store" : "move", move.bytes),
            {pointer_in(printer_, move.peer, move.target), printer_.pointer(move.source)});
    }
    void operator()(const Atomic& atomic);
    void operator()(const Shuffle& shuffle) {
        define(shuffle.result, shuffle_call(printer_, shuffle, kernel_.threads));
    }
    void operator()(const For& loop);
    void operator()(const If& branch) {
        add(fmt::format("if ({}) {{", printer_.print(branch.condition).text));
        nested(branch.then_body);
        if (!branch.else_body.empty()) {
            add("} else {");
            nested(branch.else_body);
        }
        add("}");
    }
    void operator()(const While& loop);
    void operator()(const Break&) { add("break;"); }
    void operator()(const Step& step) {
        printer_.atomic_loads.within(step, [&] { statements(step.body); });
    }
    void operator()(const Barrier& barrier) {
        if (barrier.number == 0) {
            add("__syncthreads();");
        } else {
            run(fmt::format("sync_group<{}, {}>", barrier.number,
                            round_up(barrier.threads.count, warp_size)));
        }
    }
    void operator()(const NamedBarrier& barrier) {
        run(fmt::format("{}_group<{}, {}>", barrier.waits ? "sync" : "arrive", barrier.number,
                        barrier.threads));
    }
    void operator()(const SyncWarp& sync) { run(sync_warp_call(printer_, sync, kernel_.threads)); }
    void operator()(const AsyncCopy& copy) { run(async_copy_call(printer_, copy)); }
    void operator()(const Commit& commit) { run(fmt::format("{}_commit", queue_name(commit.queue))); }
    void operator()(const Wait& wait) {
        run(fmt::format("{}_wait<{}>", queue_name(wait.queue), wait.pending));
        pin(wait.registers);
    }
    void operator()(const WgmmaFence& fence) {
        pin(fence.registers);
        run("wgmma_fence");
    }
    void operator()(const ProxyFence&) {
        run(kernel_.orders_cluster ? "cluster_proxy_fence" : "proxy_fence");
    }
    void operator()(const MatrixMove& move) { run(matrix_move_call(printer_, move)); }
    void operator()(const Multiply& multiply) { run(multiply_call(printer_, multiply)); }
    void operator()(const MbarrierInit& init) {
        run("mbarrier_init", {printer_.pointer(init.barrier), number(init.count)});
    }
    void operator()(const MbarrierArrive& arrive) {
        const Code barrier = printer_.pointer(arrive.barrier);
        if (arrive.peer) {
            run(kernel_.orders_cluster ? "mbarrier_release_at" : "mbarrier_arrive_at",
                {barrier, printer_.print(arrive.peer)});
        } else if (arrive.expected_bytes > 0) {
            run(arrive.arrives ? "mbarrier_arrive_expect" : "mbarrier_expect",
                {barrier, number(arrive.expected_bytes)});
        } else if (arrive.arrives) {
            run("mbarrier_arrive", {barrier});
        }
    }
    void operator()(const MbarrierWait& wait) {
        const Code parity = printer_.print(wait.parity);
        if (wait.watch) {
            run("mbarrier_wait_checked",
                {printer_.array(wait.barrier.buffer), printer_.print(wait.barrier.index), parity,
                 watch_record(), number(*wait.watch)});
        }
        if (!wait.watch || kernel_.orders_cluster) {
            run(kernel_.orders_cluster ? "mbarrier_acquire" : "mbarrier_wait",
                {printer_.pointer(wait.barrier), parity});
        }
    }
    void operator()(const TensorCopy& copy) {
        if (!copy.barrier) {
            printer_.note_write(kernel_.tensor_maps.at(copy.map).tensor);
        }
        run(tensor_copy_call(printer_, copy, kernel_, target_.arch));
    }
    void operator()(const PrefetchMap& prefetch) {
        run("prefetch_map", {{*printer_.names.find(&kernel_.tensor_maps.at(prefetch.map).box)}});
    }
    void operator()(const Prefetch& prefetch) {
        run("prefetch_line", {printer_.pointer({prefetch.tensor, prefetch.index})});
    }
    void operator()(const ClusterBarrier&) { run("sync_cluster"); }
    void operator()(const WaitForPreviousKernel&) { run("await_earlier_kernel"); }
    void operator()(const ForEachTile& loop);
    void operator()(const MemoryFence&) { run("memory_fence"); }
    void operator()(const TensorMemoryControl& control);
    void operator()(const RegisterBudget& budget) {
        run(fmt::format("{}_registers<{}>", budget.grows ? "raise" : "lower", budget.registers));
    }
    void operator()(const Print& print) { run(print_call(printer_, print)); }
    void operator()(const Assert& check);
    void operator()(const ForeignCall& foreign) {
        if (foreign.result) {
            define(foreign.result, foreign_call(printer_, foreign));
        } else {
            run(foreign_call(printer_, foreign));
        }
    }

private:
    void add(std::string_view text) { page_.add(text, line_); }
    void run(const Code& code) { add(code.text + ";"); }
    void run(std::string_view helper, std::initializer_list<Code> arguments = {}) {
        run(printer_.values.helper(helper, arguments));
    }

    void define(const Var& variable, const Code& value) {
        add(fmt::format("const {} {} = {};", printer_.values.type(variable->dtype),
                        printer_.names.bind(variable.get(), variable->name), value.text));
    }

    Code watch_record() { return {*printer_.names.find(&kernel_.watch_sites)}; }

    void statements(const Block& block) {
        const int outer_line = line_;
        for (const Statement& statement : block) {
            line_ = statement.span.line > 0 ? statement.span.line : outer_line;
            head(statement);
            std::visit(*this, statement.node);
        }
        line_ = outer_line;
    }

    // Quotes the user's line where the code turns to it.
    void head(const Statement& statement) {
        const auto* step = std::get_if<Step>(&statement.node);
        const int line = statement.span.line;
        if (step != nullptr && step->body.empty()) {
            return;
        }
        if (line > 0 && line != quoted_line_ && line <= static_cast<int>(source_.size())) {
            page_.add_blank_line();
            add(fmt::format("// line {}: {}", line, comment_text(source_[line - 1])));
            quoted_line_ = line;
        } else if (step != nullptr && !step->title.empty()) {
            page_.add_blank_line();
            add("// " + comment_text(step->title));
        }
    }

    template <typename Prologue>
    void nested(const Block& block, const Prologue& prologue) {
        const size_t mark = printer_.names.mark();
        page_.indent();
        prologue();
        statements(block);
        page_.outdent();
        printer_.names.release_to(mark);
    }

    void nested(const Block& block) {
        nested(block, [] {});
    }

    void pin(const std::vector<BufferRef>& buffers) {
        for (const BufferRef& buffer : buffers) {
            run(fmt::format("pin_{}<{}>", buffer->dtype == DType::float32 ? "floats" : "words",
                            word_count(*buffer)),
                {printer_.array(buffer)});
        }
    }

    // The value under a name, so that it is evaluated once.
    Expr held(const Expr& value, std::string name) {
        if (value->kind == ExprKind::constant || value->kind == ExprKind::variable) {
            return value;
        }
        temporaries_.push_back(make_variable(std::move(name), value->dtype));
        define(temporaries_.back(), printer_.print(value));
        return use(temporaries_.back());
    }

    Expressions& printer_;
    const Kernel& kernel_;
    const Target& target_;
    const std::vector<std::string_view>& source_;
    Page page_{1};
    std::vector<Var> temporaries_;  // kept alive, because a variable is known by its address
    int line_;
    int quoted_line_;
};

void BodyPrinter::operator()(const Atomic& atomic) {
    if (atomic.op != AtomicOp::load) {
        printer_.note_write(atomic.target.buffer);
    }
    std::optional<Code> previous = native_atomic_call(printer_, atomic, target_);
    if (!previous) {
        previous = looping_atomic_call(printer_, atomic, held(atomic.value, "operand"));
    }
    if (atomic.previous) {
        define(atomic.previous, *previous);
    } else {
        run(*previous);
    }
}

void BodyPrinter::operator()(const For& loop) {
    const Code start = printer_.print(loop.start);
    const Code stop = printer_.print(loop.stop);
    const Variable& variable = *loop.variable;
    const bool widened = info(variable.dtype).bits < 64 && counter_may_overflow(loop);
    const size_t mark = printer_.names.mark();
    const std::string counter = widened ? printer_.names.bind(nullptr, variable.name + "_wide")
                                        : printer_.names.bind(&variable, variable.name);
    const std::string advance = loop.step == 1 ? "++" + counter
                                : loop.step > 0
                                    ? fmt::format("{} += {}", counter, loop.step)
                                    : fmt::format("{} -= {}", counter, 0 - static_cast<uint64_t>(loop.step));
    const Code condition = infix({counter}, loop.step > 0 ? "<" : ">", stop);
    if (loop.unrolled) {
        add("#pragma unroll");
    } else if (only_issues_copies(loop.body) && has_a_lean_role(kernel_)) {
        add("#pragma unroll 1");
    }
    add(fmt::format("for ({} {} = {}; {}; {}) {{",
                    printer_.values.type(widened ? DType::int64 : variable.dtype), counter, start.text,
                    condition.text, advance));
    nested(loop.body, [&] {
        if (widened) {
            define(loop.variable, c_cast(printer_.values.type(variable.dtype), {counter}));
        }
    });
    add("}");
    printer_.names.release_to(mark);
}

void BodyPrinter::operator()(const While& loop) {
    std::string since;
    if (loop.watch) {
        since = printer_.names.bind(nullptr, "since");
        add(fmt::format("const u64 {} = {};", since, printer_.values.helper("nanoseconds_now", {}).text));
    }
    add(fmt::format("while ({}) {{", printer_.print(loop.condition).text));
    nested(loop.body, [&] {
        if (loop.watch) {
            run("check_deadline", {{since}, watch_record(), number(*loop.watch), number(0), number(0)});
        }
    });
    add("}");
}

void BodyPrinter::operator()(const ForEachTile& loop) {
    const TileOrder& order = kernel_.tile_order.value();
    std::vector<Var> indices;
    std::vector<Expr> values;
    for (size_t axis = 0; axis < order.indices.size(); ++axis) {
        const Var& index = kernel_.block_indices.at(axis);
        if (index && mentions(loop.body, index)) {
            indices.push_back(index);
            values.push_back(cast(order.indices.at(axis), index->dtype));
        }
    }
    const size_t mark = printer_.names.mark();
    if (order.persistent) {
        const std::string tile = printer_.names.bind(order.tile.get(), order.tile->name);
        add(fmt::format("for (int {0} = blockIdx.x; {1}; {0} += gridDim.x) {{", tile,
                        infix({tile}, "<", printer_.print(order.tiles)).text));
    } else {
        add("{");
    }
    nested(loop.body, [&] {
        if (!order.persistent && (!values.empty() || mentions(loop.body, order.tile))) {
            define(order.tile, {"blockIdx.x"});
        }
        for (const Let& term : name_shared_terms(values)) {
            temporaries_.push_back(term.variable);
            (*this)(term);
        }
        for (size_t at = 0; at < indices.size(); ++at) {
            define(indices[at], printer_.print(values[at]));
        }
    });
    add("}");
    printer_.names.release_to(mark);
}

// The fence that names the shared word follows the allocation, so the buffers get their addresses there.
void BodyPrinter::operator()(const TensorMemoryControl& control) {
    run(tensor_control_call(printer_, control, kernel_));
    pin(control.registers);
    if (control.kind == TensorMemoryControl::Kind::fence_after_sync && control.address) {
        const Expr base = load(control.address->buffer, {control.address->index});
        for (const auto& [buffer, first_column, columns] : kernel_.tensor_memory) {
            add(fmt::format(
                "const unsigned {} = {};  // {} columns of tensor memory",
                printer_.names.bind(buffer.get(), buffer->name),
                printer_.print(operation(Op::add, {base, integer(first_column, base->dtype)})).text,
                columns));
        }
    }
}

void BodyPrinter::operator()(const Assert& check) {
    add(fmt::format("if ({}) {{", prefix("!", printer_.print(check.condition)).text));
    nested({}, [&] {
        if (check.watch) {
            run("stop_kernel", {watch_record(), number(*check.watch)});
        } else {
            run("trap_kernel");
        }
    });
    add("}");
}

}  // namespace

Page print_body(Expressions& printer, const Kernel& kernel, const Target& target,
                const std::vector<std::string_view>& source) {
    printer.atomic_loads = AtomicLoads(kernel);
    return BodyPrinter(printer, kernel, target, source).print();
}

}  // namespace warpglass::emit
