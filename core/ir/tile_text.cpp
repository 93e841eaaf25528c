// Tile IR in a notation close to Python's.
#include <fmt/core.h>

#include <set>

#include "core/ir/listing.h"
#include "core/ir/tile_walk.h"

namespace warpglass::tile {
namespace {

std::string element_text(const BufferRef& buffer, const std::vector<Expr>& indices) {
    return buffer->name + "[" + exprs_text(indices) + "]";
}

// "A[i * 64 :+ 64, 0 :+ 32]" gives each axis's offset and extent. A whole buffer is its name.
std::string region_text(const Region& region) {
    std::vector<std::string> axes;
    bool is_whole = region.offsets.size() == region.buffer->shape.size();
    for (size_t axis = 0; axis < region.offsets.size(); ++axis) {
        const int64_t extent = region.extents.at(axis);
        axes.push_back(warpglass::to_text(region.offsets[axis]) +
                       (extent == 1 ? "" : fmt::format(" :+ {}", extent)));
        is_whole = is_whole && is_constant(region.offsets[axis], 0) &&
                   is_constant(region.buffer->shape[axis], extent);
    }
    return is_whole ? region.buffer->name : region.buffer->name + "[" + join(axes) + "]";
}

std::string slot_text(const BarrierSlot& slot) {
    return element_text(slot.barriers, {slot.index});
}

std::string gemm_text(const Gemm& gemm) {
    constexpr std::array policies{"", ", policy=full_row", ", policy=full_column"};
    std::string text = fmt::format("gemm({}{}, {}{}, {}", region_text(gemm.a), gemm.transpose_a ? ".T" : "",
                                   region_text(gemm.b), gemm.transpose_b ? ".T" : "", region_text(gemm.c));
    if (gemm.clear && !is_constant(gemm.clear, 0)) {
        text += ", clear=" + warpglass::to_text(gemm.clear);
    }
    if (gemm.metadata) {
        text += ", metadata=" + region_text(*gemm.metadata);
    }
    if (const auto& scales = gemm.scales) {
        text +=
            fmt::format(", scales=({}, {}), scale_dtype={}, block={}, first_block={}", region_text(scales->a),
                        region_text(scales->b), name_of(scales->dtype), scales->block,
                        scales->first_block ? warpglass::to_text(scales->first_block) : "0");
    }
    if (gemm.barrier) {
        text += ", barrier=" + slot_text(*gemm.barrier);
    }
    if (gemm.deferred) {
        text += ", deferred=True";
    }
    return text + policies.at(static_cast<size_t>(gemm.policy)) + ")";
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
    void operator()(const Store& store) {
        out_.line(element_text(store.buffer, store.indices) + " = " + text(store.value));
    }
    void operator()(const Atomic& atomic) {
        out_.line(atomic_text(atomic, element_text(atomic.buffer, atomic.indices)));
    }
    void operator()(const Shuffle& shuffle) { out_.line(shuffle_text(shuffle)); }
    void operator()(const For& loop) {
        nest(loop_text(loop) + (loop.stages > 0 ? fmt::format(" with stages={}", loop.stages) : ""),
             loop.body);
    }
    void operator()(const Parallel& loop) {
        const std::string names =
            list_text(loop.variables, [](const Var& variable) { return variable->name; });
        nest(fmt::format("for {} in parallel({})", names, shape_text(loop.extents)), loop.body);
    }
    void operator()(const If& branch) {
        nest("if " + text(branch.condition), branch.then_body);
        if (!branch.else_body.empty()) {
            nest("else", branch.else_body);
        }
    }
    void operator()(const While& loop) { nest("while " + text(loop.condition), loop.body); }
    void operator()(const Break&) { out_.line("break"); }
    void operator()(const Role& role) { nest("with " + threads_text(role.threads), role.body); }
    void operator()(const Copy& copy) {
        out_.line(fmt::format("{}copy({}, {}{})", copy.deferred ? "async_" : "", region_text(copy.source),
                              region_text(copy.target),
                              copy.barrier ? ", barrier=" + slot_text(*copy.barrier) : ""));
    }
    void operator()(const Fill& fill) {
        out_.line(fmt::format("fill({}, {})", region_text(fill.target), text(fill.value)));
    }
    void operator()(const Gemm& gemm) { out_.line(gemm_text(gemm)); }
    void operator()(const Reduce& reduce) {
        constexpr std::array names{"sum", "max", "min", "abssum", "absmax", "bitand", "bitor", "bitxor"};
        out_.line(fmt::format("reduce_{}({}, {}, axis={}{}{})", names.at(static_cast<size_t>(reduce.op)),
                              region_text(reduce.source), region_text(reduce.target), reduce.axis,
                              reduce.clear ? "" : ", clear=False",
                              reduce.keeps_nan ? ", nan_propagate=True" : ""));
    }
    void operator()(const Scan& scan) {
        out_.line(fmt::format("cumsum({}, {}, axis={}{})", region_text(scan.source), region_text(scan.target),
                              scan.axis, scan.reverse ? ", reverse=True" : ""));
    }
    void operator()(const SyncThreads&) { out_.line("sync_threads()"); }
    void operator()(const SyncWarp& sync) { out_.line(sync_warp_text(sync)); }
    void operator()(const NamedBarrier& barrier) {
        out_.line(named_barrier_text(text(barrier.number), barrier.threads, barrier.waits));
    }
    void operator()(const BarrierArrive& arrive) { out_.line("arrive(" + slot_text(arrive.barrier) + ")"); }
    void operator()(const BarrierWait& wait) {
        out_.line(fmt::format("wait({}, parity={})", slot_text(wait.barrier), text(wait.parity)));
    }
    void operator()(const Print& print) { out_.line(print_text(print)); }
    void operator()(const Assert& assertion) { out_.line(assert_text(assertion)); }
    void operator()(const ForeignCall& call) { out_.line(foreign_call_text(call)); }
    void operator()(const RegisterBudget& budget) { out_.line(budget_text(budget)); }
    void operator()(const Directive& directive) {
        constexpr std::array forms{"commit_copies()", "wait_for_copies(pending={})",
                                   "wait_for_multiplies(pending={})", "proxy_fence()"};
        out_.line(
            fmt::format(fmt::runtime(forms.at(static_cast<size_t>(directive.kind))), directive.pending));
    }

private:
    static std::string text(const Expr& expr) { return warpglass::to_text(expr); }

    void nest(const std::string& heading, const Block& body) {
        out_.nest(heading, [&] { statements(body); });
    }

    Listing& out_;
};

void print_buffer(Listing& out, const BufferRef& buffer) {
    const std::string counts =
        list_text(buffer->arrive_counts, [](int count) { return std::to_string(count); });
    out.line(buffer_text(buffer) + (counts.empty() ? "" : " after " + counts + " arrivals") +
             (buffer->strides.empty() ? "" : " with strides " + exprs_text(buffer->strides)) +
             (buffer->may_overlap ? ", may overlap" : ""));
}

std::string wish_text(const LayoutWish& wish) {
    return fmt::format("layout of {}[{}]:{}{}{}", wish.buffer->name,
                       list_text(wish.coordinates, [](const Var& axis) { return axis->name; }),
                       wish.thread ? " thread " + warpglass::to_text(wish.thread) : "",
                       wish.index ? " index " + warpglass::to_text(wish.index) : "",
                       wish.swizzle_bytes >= 0 ? fmt::format(" swizzle {}", wish.swizzle_bytes) : "");
}

void print_kernel(Listing& out, const Kernel& kernel) {
    const std::string indices =
        list_text(kernel.block_indices, [](const Var& index) { return index ? index->name : "_"; });
    const std::string options =
        (kernel.panel_size > 0 ? fmt::format(", panel_size={}", kernel.panel_size) : "") +
        (kernel.cluster_size > 1 ? fmt::format(", cluster={}", kernel.cluster_size) : "") +
        (kernel.fast_math ? ", fast_math=True" : "");
    std::set<std::string> safe_values;
    for (const auto& [buffer, value] : kernel.safe_values) {
        safe_values.insert("outside " + buffer->name + ": " + warpglass::to_text(value));
    }
    out.nest(fmt::format("with kernel({}, threads={}{}) as ({})", exprs_text(kernel.grid), kernel.threads,
                         options, indices),
             [&] {
                 for (const BufferRef& buffer : kernel.buffers) {
                     print_buffer(out, buffer);
                 }
                 for (const LayoutWish& wish : kernel.layouts) {
                     out.line(wish_text(wish));
                 }
                 for (const std::string& line : safe_values) {
                     out.line(line);
                 }
                 Printer(out).statements(kernel.body);
             });
}

}  // namespace

std::string to_text(const Program& program) {
    Listing out;
    out.nest("program " + program.name, [&] {
        for (const BufferRef& tensor : program.tensors) {
            print_buffer(out, tensor);
        }
        for (const ForeignSource& source : program.foreign_sources) {
            out.line(fmt::format("{} bytes of C from line {}", source.text.size(), source.span.line));
        }
        for (const Var& scalar : program.scalars) {
            out.line(declaration_text(scalar));
        }
        for (const Kernel& kernel : program.kernels) {
            print_kernel(out, kernel);
        }
    });
    return out.text();
}

}  // namespace warpglass::tile
