// The forms of statements.
#include <algorithm>
#include <numeric>

#include "core/ir/enum_facts.h"
#include "core/ir/index.h"
#include "core/ir/tile_notation.h"
#include "core/ir/tile_walk.h"

namespace warpglass::tile {
namespace {

class Forms {
public:
    Forms(Notation& io, Kernel& kernel) : io_(io), kernel_(kernel) {}

    void operator()(Let& let) {
        Variable fields = declaration(let.variable);
        io_.expr(let.value, fields.dtype);
        fields.bounds = let.value->bounds;
        io_.bind(let.variable, std::move(fields));
    }
    void operator()(Store& store) {
        element(store.buffer, store.indices);
        io_(" = ");
        io_.expr(store.value, store.buffer->dtype);
    }
    void operator()(Atomic& atomic) {
        const std::optional<Variable> previous = result(atomic.previous, "atomic_");
        io_.choice(atomic.op, atomic_names);
        io_("(");
        element(atomic.buffer, atomic.indices);
        if (atomic.op != AtomicOp::load) {
            io_(", ");
            io_.expr(atomic.value, atomic.buffer->dtype);
        } else if (!atomic.value) {
            atomic.value = constant(0, atomic.buffer->dtype);
        }
        if (io_.maybe(atomic.order != MemoryOrder::relaxed, ", ")) {
            io_.choice(atomic.order, memory_order_names);
        }
        close(atomic.previous, previous);
    }
    void operator()(Shuffle& shuffle) {
        const Variable fields = declaration(shuffle.result);
        io_.choice(shuffle.mode, shuffle_names);
        io_("(");
        io_.expr(shuffle.value, fields.dtype);
        io_(", ", shuffle.lane);
        if (io_.maybe(shuffle.mask != nullptr, ", mask=")) {
            io_.expr(shuffle.mask, DType::uint32);
        }
        close(shuffle.result, fields);
    }
    void operator()(For& loop) {
        std::string name = loop.variable ? loop.variable->name : "";
        io_("for ", name, " in ");
        io_.choice(loop.unrolled, std::array{"range(", "unroll("});
        io_(loop.start, ", ", loop.stop);
        io_.option(", ", loop.step, 1);
        io_(")");
        io_.option(" with stages=", loop.stages);
        io_.flag(" carrying multiplies", loop.carries_multiplies);
        io_.flag(" independently", loop.is_independent);
        const Interval up{loop.start->bounds.low,
                          std::max(loop.start->bounds.low, loop.stop->bounds.high - 1)};
        const Interval down{std::min(loop.stop->bounds.low + 1, loop.start->bounds.high),
                            loop.start->bounds.high};
        io_.indented(
            [&] {
                io_.bind(loop.variable, {name, (loop.start + loop.stop)->dtype, loop.step > 0 ? up : down});
                describe(io_, kernel_, loop.body);
            },
            false);
    }
    void operator()(Parallel& loop) {
        std::vector<std::string> names;
        std::ranges::transform(loop.variables, std::back_inserter(names),
                               [](const Var& variable) { return variable->name; });
        io_("for ");
        io_.list(names, " in parallel(");
        io_.list(loop.extents, ")");
        io_.require(names.size() == loop.extents.size(), "an extent for each variable");
        distribution(loop.distribution, names.size());
        loop.variables.resize(names.size());
        io_.indented(
            [&] {
                for (size_t at = 0; at < names.size(); ++at) {
                    io_.bind(loop.variables[at],
                             *make_index(names[at], std::max<int64_t>(loop.extents[at], 1)));
                }
                describe(io_, kernel_, loop.body);
            },
            false);
    }
    void operator()(If& branch) {
        io_("if ", branch.condition);
        body(branch.then_body);
    }
    void operator()(While& loop) {
        io_("while ", loop.condition);
        body(loop.body);
    }
    void operator()(Break& /*leave*/) { io_("break"); }
    void operator()(Role& role) {
        io_("with ", role.threads);
        body(role.body);
    }
    void operator()(Copy& copy) {
        io_.choice(copy.deferred, std::array{"copy(", "async_copy("});
        io_(copy.source, ", ", copy.target);
        io_.option(", barrier=", copy.barrier);
        io_(")");
        plan(copy.plan);
        distribution(copy.distribution, rank_of(copy.target));
    }
    void operator()(PeerCopy& copy) {
        io_("copy_to_peer(", copy.source, ", ", copy.target, ", peer=", copy.peer);
        io_.option(", barrier=", copy.barrier);
        io_(")");
        distribution(copy.distribution, rank_of(copy.target));
    }
    void operator()(Fill& fill) {
        io_("fill(", fill.target, ", ");
        io_.expr(fill.value, fill.target.buffer->dtype);
        io_(")");
        distribution(fill.distribution, rank_of(fill.target));
    }
    void operator()(Gemm& gemm) { multiply("gemm(", gemm); }
    void operator()(WarpMultiply& multiply) {
        std::string opcode = multiply.instruction != nullptr ? multiply.instruction->opcode : "";
        io_("warp_mma(", multiply.a, ", ", multiply.b, ", ", multiply.c, ", \"");
        io_.until(opcode, "\"");
        io_("\")");
        multiply.instruction = find_instruction(opcode);
        io_.require(multiply.instruction != nullptr, "an instruction");
    }
    void operator()(Reduce& reduce) {
        io_.choice(reduce.op, std::array{"reduce_sum", "reduce_max", "reduce_min", "reduce_abssum",
                                         "reduce_absmax", "reduce_bitand", "reduce_bitor", "reduce_bitxor"});
        io_("(", reduce.source, ", ", reduce.target, ", axis=", reduce.axis);
        io_.flag(", clear=False", reduce.clear, true);
        io_.flag(", nan_propagate=True", reduce.keeps_nan);
        io_.option(", exchange=", reduce.exchange);
        io_(")");
    }
    void operator()(Scan& scan) {
        io_("cumsum(", scan.source, ", ", scan.target, ", axis=", scan.axis);
        io_.flag(", reverse=True", scan.reverse);
        io_(")");
    }
    void operator()(SyncThreads& /*sync*/) { io_("sync_threads()"); }
    void operator()(SyncCluster& /*sync*/) { io_("sync_cluster()"); }
    void operator()(SyncWarp& sync) {
        io_("sync_warp(");
        if (!io_.maybe(sync.mask == nullptr, ")")) {
            io_.expr(sync.mask, DType::uint32);
            io_(")");
        }
    }
    void operator()(NamedBarrier& barrier) {
        io_.choice(barrier.waits, std::array{"named_arrive(", "named_sync("});
        io_(barrier.number, ", threads=", barrier.threads, ")");
    }
    void operator()(BarrierArrive& arrive) {
        io_("arrive(", arrive.barrier);
        if (io_.maybe(arrive.peer != nullptr, ", peer=")) {
            io_(arrive.peer);
        }
        io_(")");
    }
    void operator()(BarrierWait& wait) { io_("wait(", wait.barrier, ", parity=", wait.parity, ")"); }
    void operator()(Print& print) {
        io_("print(f\"");
        for (size_t at = 0;; ++at) {
            io_.until(at < print.texts.size() ? print.texts[at] : print.texts.emplace_back(), "{\"");
            if (!io_.maybe(at < print.values.size(), "{")) {
                break;
            }
            io_(at < print.values.size() ? print.values[at] : print.values.emplace_back(), "}");
        }
        io_("\")");
    }
    void operator()(Assert& assertion) {
        io_("assert ", assertion.condition, ", \"");
        io_.until(assertion.message, "\"");
        io_("\"");
    }
    void operator()(ForeignCall& call) {
        const std::optional<Variable> fields = result(call.result, "extern ");
        io_.until(call.callee, "(");
        io_("(");
        io_.list(call.arguments, ")", [&](ForeignArgument& argument) {
            argument.writes = io_.maybe(argument.writes, "&");
            argument.by_address = argument.writes || io_.maybe(argument.by_address, "const &");
            io_(argument.value);
        });
        if (fields) {
            io_.bind(call.result, *fields);
        }
    }
    void operator()(RegisterBudget& budget) {
        io_.choice(budget.grows, std::array{"lower_registers(", "raise_registers("});
        io_(budget.registers, ")");
    }
    void operator()(Directive& directive) {
        using enum Directive::Kind;
        io_.choice(directive.kind,
                   std::array{"commit_copies(", "wait_for_copies(", "wait_for_multiplies(", "proxy_fence("});
        if (directive.kind == wait_for_copies || directive.kind == wait_for_multiplies) {
            io_("pending=", directive.pending);
        }
        io_(")");
    }

    void operator()(Sequence& sequence) {
        io_("in sequence");
        io_.flag(", with its own barriers", sequence.orders_itself);
        io_.indented([&] { describe(io_, kernel_, sequence.body); }, true);
    }
    void operator()(Declare& made) {
        io_("new ");
        describe(io_, &kernel_, made.buffer);
    }
    void operator()(ConvertLayout& conversion) {
        io_("convert_layout(", conversion.source, ", ", conversion.target, ")");
        distribution(conversion.distribution, rank_of(conversion.target));
    }
    void operator()(Transpose& turn) {
        io_("transpose(", turn.source, ", ", turn.target);
        io_.flag(", interleaved", turn.interleaves);
        io_(")");
    }
    void operator()(AsyncCopy& copy) {
        io_("start_load(", copy.source, ", ", copy.target, ", ");
        ring(copy.ring);
        io_.option(", stage=", copy.stage);
        io_.flag(", multicast", copy.multicast);
        io_(")");
        plan(copy.plan);
    }
    void operator()(CommitLoads& commit) { ring_call("commit_loads(", commit.ring); }
    void operator()(WaitForLoads& wait) {
        io_("wait_for_loads(");
        ring(wait.ring);
        io_(", stage=", wait.stage, ", round=", wait.round, ")");
    }
    void operator()(Acquire& acquire) { ring_call("acquire(", acquire.ring); }
    void operator()(Reacquire& again) { ring_call("reacquire(", again.ring); }
    void operator()(Release& release) {
        io_("release(");
        ring(release.ring);
        io_.option(", earlier=", release.earlier);
        io_(")");
    }
    void operator()(AsyncGemm& gemm) { multiply("start_gemm(", gemm); }
    void operator()(WaitForMultiplies& wait) {
        io_("wait_for_gemms(pending=", wait.pending);
        if (io_.maybe(!wait.fragments.empty(), ", frees=(")) {
            io_.list(wait.fragments, ")");
        }
        io_(")");
    }
    void operator()(AsyncStore& store) {
        io_("start_store(", store.source, ", ", store.target, ", through=", store.staging, "[", store.slot,
            "]");
        io_.option(", bands=", store.bands, 1);
        io_.flag(", adding", store.adds);
        io_(")");
        plan(store.plan);
    }
    void operator()(WaitForStores& wait) {
        io_("wait_for_stores(pending=", wait.pending);
        io_.option(", bands=", wait.bands);
        io_(")");
    }
    void operator()(WarpRoles& roles) { role("producer", roles.producer_registers, roles.producer); }
    void operator()(ForEachTile& loop) {
        io_("for each tile");
        body(loop.body);
    }
    void operator()(WaitForPreviousKernel& /*wait*/) { io_("wait_for_previous_kernel()"); }

    // A statement's second block has a heading of its own.
    void second_part(Statement& statement) {
        if (auto* branch = std::get_if<If>(&statement.node)) {
            io_.line(!branch->else_body.empty(), [&] {
                io_("else");
                body(branch->else_body);
            });
        } else if (auto* roles = std::get_if<WarpRoles>(&statement.node)) {
            io_.line(!roles->transposer.empty(), [&] {
                io_("transposer");
                body(roles->transposer);
            });
            io_.line(true, [&] { role("consumer", roles->consumer_registers, roles->consumer); });
        }
    }

private:
    static size_t rank_of(const Region& region) {
        return region.extents.size() - static_cast<size_t>(std::ranges::count(region.extents, 1));
    }

    void body(Block& block) {
        io_.indented([&] { describe(io_, kernel_, block); }, false);
    }

    void role(const char* name, int& registers, Block& block) {
        io_(name);
        io_.option(" with registers=", registers);
        body(block);
    }

    void element(BufferRef& buffer, std::vector<Expr>& indices) {
        io_(buffer, "[");
        io_.list(indices, "]");
    }

    Variable declaration(const Var& variable) {
        Variable fields = variable ? *variable : Variable{};
        io_(fields.name, ": ", fields.dtype, " = ");
        return *make_variable(fields.name, fields.dtype);
    }

    std::optional<Variable> result(const Var& variable, const char* opening) {
        if (io_.maybe(variable == nullptr, opening)) {
            return std::nullopt;
        }
        Variable fields = declaration(variable);
        io_(opening);
        return fields;
    }

    void close(Var& variable, const std::optional<Variable>& fields) {
        io_(")");
        if (fields) {
            io_.bind(variable, *fields);
        }
    }

    void ring(int& number) {
        std::vector<std::string> names;
        for (size_t at = 0; at < kernel_.rings.size(); ++at) {
            names.push_back(ring_name(kernel_, at));
        }
        io_.require(!names.empty(), "a ring");
        io_.choice(number, names);
    }

    void ring_call(const char* opening, int& number) {
        io_(opening);
        ring(number);
        io_(")");
    }

    void plan(CopyPlan& plan) {
        if (io_.maybe(plan.method == CopyMethod::tma, " by TMA in boxes of ")) {
            plan.method = CopyMethod::tma;
            io_(plan.box_rows, " x ", plan.box_columns);
        } else if (io_.maybe(plan.method == CopyMethod::cp_async, " by cp.async in pieces of ")) {
            plan.method = CopyMethod::cp_async;
            io_(plan.bytes);
        }
    }

    void distribution(Distribution& distribution, size_t rank) {
        io_.option(" following ", distribution.follows);
        if (io_.maybe(!distribution.order.empty(), " in runs of ")) {
            io_(distribution.run);
            if (io_.maybe(!std::ranges::is_sorted(distribution.order), " nested (")) {
                io_.list(distribution.order, ")");
            } else {
                distribution.order.resize(rank);
                std::iota(distribution.order.begin(), distribution.order.end(), 0);
            }
        }
    }

    void multiply(const char* opening, Gemm& gemm) {
        io_(opening, gemm.a);
        io_.flag(".T", gemm.transpose_a);
        io_(", ", gemm.b);
        io_.flag(".T", gemm.transpose_b);
        io_(", ", gemm.c);
        gemm.clear = gemm.clear ? gemm.clear : boolean(false);
        if (io_.maybe(!is_constant(gemm.clear, 0), ", clear=")) {
            io_(gemm.clear);
        }
        io_.option(", metadata=", gemm.metadata);
        if (io_.maybe(gemm.scales.has_value(), ", scales=(")) {
            GemmScales& scales = gemm.scales ? *gemm.scales : gemm.scales.emplace();
            io_(scales.a, ", ", scales.b, "), scale_dtype=", scales.dtype, ", block=", scales.block,
                ", first_block=", scales.first_block);
        }
        io_.option(", barrier=", gemm.barrier);
        io_.flag(", deferred=True", gemm.deferred);
        if (io_.maybe(gemm.policy != WarpPolicy::square, ", policy=")) {
            io_.choice(gemm.policy, std::array{"square", "full_row", "full_column"});
        }
        io_.option(", completion=", gemm.completion);
        io_.flag(", interleaved", gemm.interleaved);
        io_(")");
        if (io_.maybe(gemm.plan != nullptr, " by ")) {
            tiling(gemm);
        }
    }

    // "4 x ROW on threads 0 to 255 as 2 x 1": four instructions along K, and two units down the rows.
    void tiling(Gemm& gemm) {
        GemmPlan plan = gemm.plan ? *gemm.plan : GemmPlan{};
        io_.list(plan.depth, " on ", [&](DepthSegment& segment) {
            std::string opcode = segment.instruction != nullptr ? segment.instruction->opcode : "";
            io_(segment.count, " x ");
            io_.until(opcode, ", ");
            segment.instruction = find_instruction(opcode);
            io_.require(segment.instruction != nullptr, "an instruction");
            const auto at = static_cast<size_t>(&segment - plan.depth.data());
            gemm.registers.resize(std::max(gemm.registers.size(), at + 1));
            GemmRegisters& held = gemm.registers[at];
            io_.option(" a=", held.a);
            io_.option(" b=", held.b);
            io_.option(" metadata=", held.metadata);
            io_.option(" scale_a=", held.scale_a);
            io_.option(" scale_b=", held.scale_b);
        });
        io_(plan.threads, " as ", plan.units_m, " x ", plan.units_n);
        if (io_.maybe(plan.repeats_m * plan.repeats_n > 1, ", each ")) {
            io_(plan.repeats_m, " x ", plan.repeats_n);
        }
        io_.require(gemm.b.extents.size() >= 2 && gemm.c.extents.size() >= 2, "matrices");
        plan.m = gemm.c.extents.end()[-2];
        plan.n = gemm.c.extents.back();
        plan.interleaved = gemm.interleaved;
        plan.k = gemm.b.extents.end()[gemm.transpose_b ? -1 : -2];
        gemm.plan = std::make_shared<const GemmPlan>(std::move(plan));
    }

    Notation& io_;
    Kernel& kernel_;
};

bool describe_statement(Notation& io, Kernel& kernel, Statement& statement) {
    Forms forms(io, kernel);
    const bool is_there = io.line(true, [&] {
        io.place(statement.span);
        if (io.maybe(statement.lag != 0, "@lag(")) {
            io(statement.lag, ") ");
        }
        std::visit(forms, statement.node);
    });
    if (is_there) {
        forms.second_part(statement);
    }
    return is_there;
}

template <typename... Kind>
std::vector<Node> one_of_each(const std::variant<Kind...>& /*kinds*/) {
    return {Node(Kind{})...};
}

// The first kind whose form fits the line. A tile operation gets a name, so that the path has a step for it.
bool read_statement(Notation& io, Kernel& kernel, Block& block) {
    for (Node& blank : one_of_each(Kinds{})) {
        if (Statement statement{std::move(blank)}; describe_statement(io, kernel, statement)) {
            statement.operation = is_collective(statement) ? "tile_operation" : "";
            block.push_back(std::move(statement));
            return true;
        }
    }
    return false;
}

}  // namespace

void describe(Notation& io, Kernel& kernel, Block& block) {
    for (Statement& statement : block) {
        describe_statement(io, kernel, statement);
    }
    while (io.reads() && read_statement(io, kernel, block)) {
    }
}

}  // namespace warpglass::tile
