#include "core/ir/enum_facts.h"
#include "core/ir/index.h"
#include "core/layout/inference.h"
#include "core/layout/partition.h"
#include "core/layout/reduction_peers.h"
#include "core/lower/layouts/gemm_operands.h"
#include "core/lower/layouts/passes.h"
#include "core/lower/layouts/tensor_memory_layouts.h"
#include "core/lower/storage.h"

namespace warpglass {
namespace {

bool may_overlap(const tile::Copy& copy) {
    if (copy.source.buffer != copy.target.buffer) {
        return storage_of(copy.source.buffer) == storage_of(copy.target.buffer);
    }
    for (size_t axis = 0; axis < copy.source.offsets.size(); ++axis) {
        const Interval gap = simplify(copy.target.offsets[axis] - copy.source.offsets[axis])->bounds;
        if (gap.low >= copy.source.extents[axis] || gap.high <= -copy.target.extents[axis]) {
            return false;
        }
    }
    return true;
}

// The statements that carry out one operation.
class Decomposition {
public:
    Decomposition(tile::Kernel& kernel, const Context& context, const tile::Statement& origin,
                  ThreadRange threads)
        : kernel_(kernel), context_(context), origin_(origin), threads_(threads) {}

    // Empty if the statement needs no others.
    tile::Block parts() && {
        std::visit([&](const auto& node) { decompose(node); }, origin_.node);
        return std::move(parts_);
    }

private:
    template <typename Node>
    void decompose(const Node& /*node*/) {}

    void decompose(const tile::Copy& copy) {
        if (in_tensor_memory(copy.source)) {
            load_columns(copy.source, copy.target);
        } else if (in_tensor_memory(copy.target)) {
            store_columns(copy.source, copy.target);
        } else if (!copy.barrier && may_overlap(copy)) {
            const BufferRef& source = copy.source.buffer;
            const tile::Region held = scratch(source->name + "_held", source->dtype, copy.source.extents);
            context_.remarks.note(origin_.step, origin_.span,
                                  say("The two parts of `{0}` may overlap, so all values are read into "
                                      "shared memory before any is "
                                      "written.",
                                      source->name));
            add(tile::Copy{copy.source, held});
            add(tile::Copy{held, copy.target});
        }
    }

    void decompose(const tile::Fill& fill) {
        if (in_tensor_memory(fill.target)) {
            const tile::Region moved =
                beside(fill.target, plan_column_move(Family::tcgen05_store, fill.target, threads_));
            add(tile::Fill{moved, fill.value});
            add(tile::Copy{moved, fill.target});
        }
    }

    void decompose(tile::Gemm gemm) {
        if (in_tensor_memory(gemm.c)) {
            commit_to_a_barrier(std::move(gemm));
            return;
        }
        const tile::Region own = gemm.c;
        const RegisterLayout layout = accumulator_layout(*gemm.plan);
        const bool is_in_place = is_whole(own) && kernel_.storage.at(own.buffer).registers == layout &&
                                 own.buffer != gemm.a.buffer && own.buffer != gemm.b.buffer;
        if (!is_in_place) {
            gemm.c = fragment(own.buffer->name + "_sum", own.buffer->dtype, layout);
            explain(say("`{0}` is not held as this instruction's accumulator is, so it is copied in and out.",
                        own.buffer->name));
            if (!is_constant(gemm.clear, 1)) {
                add(tile::Copy{own, gemm.c});
            }
        }
        append(parts_, gather_operands(kernel_, origin_, gemm));
        add(gemm);
        if (!is_in_place) {
            add(tile::Copy{gemm.c, own});
        }
    }

    // The lowered Reduce leaves its result in the threads that computed it.
    void decompose(const tile::Reduce& reduce) {
        refuse_private(reduce.source, reduce.target);
        tile::Reduce folding = reduce;
        const BufferRef& source = reduce.source.buffer;
        if (!kernel_.in_registers(source) || !is_whole(reduce.source)) {
            const int run =
                preferred_run(reduce.source.extents, threads_.count, storage_bits(source->dtype), true);
            folding.source = fragment(source->name + "_values", source->dtype,
                                      blocked_layout(reduce.source.extents, threads_, run));
            add(tile::Copy{reduce.source, folding.source});
        }
        const RegisterLayout& from = *kernel_.storage.at(folding.source.buffer).registers;
        const BufferRef& target = reduce.target.buffer;
        folding.target =
            fragment(target->name + "_partial", target->dtype, reduced_layout(from, reduce.axis));
        folding.clear = true;
        if (const int parts = peers_along(from, reduce.axis).far_count; parts > 1) {
            folding.exchange = scratch(folding.target.buffer->name + "_exchange", target->dtype,
                                       {parts * element_count(folding.target.extents)})
                                   .buffer;
            explain(say("{0} partial results of each value are combined through shared memory.", parts));
        }
        add(folding);

        tile::Parallel loop = loop_over(reduce.target);
        const std::vector<Expr> indices = indices_in(reduce.target, loop);
        const Expr result = load(folding.target.buffer, indices_in(folding.target, loop));
        loop.body.push_back({tile::Store{target, indices,
                                         reduce.clear ? result
                                                      : operation(operation_of(reduce.op, reduce.keeps_nan),
                                                                  {load(target, indices), result})}});
        add(std::move(loop));
    }

    // Doubling steps over two copies in shared memory.
    void decompose(const tile::Scan& scan) {
        refuse_private(scan.source, scan.target);
        const Shape& shape = scan.source.extents;
        const Buffer& target = *scan.target.buffer;
        tile::Region from = scratch(target.name + "_sums", target.dtype, shape);
        tile::Region to = scratch(target.name + "_next_sums", target.dtype, shape);
        add(tile::Copy{scan.source, from});
        for (int64_t distance = 1; distance < shape[scan.axis]; distance *= 2) {
            tile::Parallel loop = loop_over(from);
            const std::vector<Expr> here = indices_in(from, loop);
            std::vector<Expr> earlier = here;
            earlier[scan.axis] = here[scan.axis] + (scan.reverse ? distance : -distance);
            // A load beyond the end is masked, and gives zero.
            loop.body.push_back({tile::Store{
                to.buffer, here, operation(Op::add, {load(from.buffer, earlier), load(from.buffer, here)})}});
            add(std::move(loop));
            std::swap(from, to);
        }
        add(tile::Copy{from, scan.target});
    }

    void commit_to_a_barrier(tile::Gemm gemm) {
        explain(say("One thread issues it, and it accumulates in tensor memory."));
        explain(say("tcgen05 has only been assembled and simulated, never run on a GPU."));
        if (gemm.deferred) {
            explain(say("It stays in flight until your wait for the barrier that it commits to."));
            return;
        }
        explain(
            say("It commits to an mbarrier of its own, and all the threads wait for that: only wgmma is "
                "overlapped with other work."));
        gemm.completion = new_barriers(kernel_, "multiplied", {1}, origin_.span);
        add(std::move(gemm));
    }

    bool is_held_for(const tile::Region& other, const tile::Region& columns, const ColumnMove& move) const {
        return other.buffer->dtype == columns.buffer->dtype && kernel_.in_registers(other.buffer) &&
               is_whole(other) && kernel_.storage.at(other.buffer).registers == move.layout;
    }

    tile::Region beside(const tile::Region& columns, const ColumnMove& move) {
        return fragment(columns.buffer->name + "_moved", columns.buffer->dtype, move.layout);
    }

    void store_columns(tile::Region source, const tile::Region& columns) {
        const ColumnMove move = plan_column_move(Family::tcgen05_store, columns, threads_);
        if (!is_held_for(source, columns, move)) {
            const tile::Region moved = beside(columns, move);
            add(tile::Copy{std::exchange(source, moved), moved});
        }
        add(tile::Copy{source, columns});
    }

    void load_columns(const tile::Region& columns, const tile::Region& target) {
        const ColumnMove move = plan_column_move(Family::tcgen05_load, columns, threads_);
        if (is_held_for(target, columns, move)) {
            return;
        }
        const tile::Region moved = beside(columns, move);
        add(tile::Copy{columns, moved});
        in_tensor_memory(target) ? store_columns(moved, target) : add(tile::Copy{moved, target});
    }

    void refuse_private(const tile::Region& source, const tile::Region& target) const {
        for (const tile::Region* region : {&source, &target}) {
            if (region->buffer->scope == Scope::local) {
                refuse(Code::unsupported, origin_.span,
                       say("`{0}` is private to each thread, and this operation works on a whole tile. Use a "
                           "fragment, or a serial loop.",
                           region->buffer->name));
            }
        }
    }

    tile::Region declared(const BufferRef& buffer) {
        add(tile::Declare{buffer});
        return tile::whole(buffer);
    }
    tile::Region fragment(std::string name, DType dtype, const RegisterLayout& layout) {
        return declared(new_fragment(kernel_, std::move(name), dtype, layout));
    }
    tile::Region scratch(std::string name, DType dtype, const Shape& shape) {
        return declared(new_scratch(kernel_, context_.rules, std::move(name), dtype, shape));
    }

    void add(tile::Node node) { parts_.push_back(part_of(origin_, std::move(node))); }
    void explain(Message detail) const { context_.remarks.explain(origin_.step, std::move(detail)); }

    tile::Kernel& kernel_;
    const Context& context_;
    const tile::Statement& origin_;
    ThreadRange threads_;
    tile::Block parts_;
};

}  // namespace

tile::Kernel decompose_operations(tile::Kernel kernel, const Context& context) {
    tile::replace_each_collective(
        kernel.body, kernel.whole_block(), [&](tile::Statement statement, ThreadRange threads) {
            tile::Block parts = Decomposition(kernel, context, statement, threads).parts();
            if (!parts.empty()) {
                statement.node =
                    parts.size() == 1 ? std::move(parts.front().node) : tile::Sequence{std::move(parts)};
            }
            return statement;
        });
    return kernel;
}

}  // namespace warpglass
