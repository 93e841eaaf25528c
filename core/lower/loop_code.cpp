#include "core/lower/loop_code.h"

#include <algorithm>

#include "core/ir/index.h"
#include "core/lower/addressing.h"
#include "core/lower/loop_partition.h"
#include "core/lower/matrix_move.h"
#include "core/lower/vector_access.h"

namespace warpglass {
namespace {

constexpr int most_unrolled_runs = 32;

// One thread's share of a loop: for each of its runs, wide loads, then the run's iterations, then wide
// stores.
class RunCode {
public:
    RunCode(const Site& site, const tile::Parallel& loop, const Partition& partition, const Expr& thread)
        : site_(site),
          loop_(loop),
          partition_(partition),
          member_(make_index("e", run_of(partition.layout))),
          run_(make_index("run", partition.layout.slot_count() / run_of(partition.layout))),
          iteration_(iteration_of(partition, loop, thread, slot())),
          code_(site, iteration_,
                partition.canonical_only ? boolean(true) : is_canonical(partition.layout, thread)) {}

    thread::Block generate() {
        const bool is_all_or_none = trend_of(iteration_.valid, member_) == Trend::uniform;
        const Expr member_valid = is_all_or_none ? boolean(true) : iteration_.valid;
        const bool uses_registers = redirect_fragments();
        for (const tile::Access& element : movable_accesses(site_.lowering, loop_)) {
            if (std::optional<VectorAccess> access = vectorise(code_, element, member_, member_valid)) {
                vectors_.push_back(std::move(*access));
            }
        }
        thread::Block body;
        const bool is_done_by_moves = is_all_or_none && share_registers(body);
        for (VectorAccess& access : vectors_) {
            if (!is_done_by_moves) {
                access.registers = new_registers(access.element, body);
                code_.redirect(access.element, {access.registers.buffer, use(member_)},
                               access.element.reads && access.element.writes);
            }
            append(body, access.element.reads ? vector_load(site_, access) : thread::Block{});
        }
        if (!is_done_by_moves) {
            append(body, site_.repeat(member_, site_.when(member_valid, code_.statements(loop_.body))));
        }
        for (const VectorAccess& access : vectors_) {
            append(body, access.element.writes ? vector_store(site_, code_, access) : thread::Block{});
        }
        body = site_.when(is_all_or_none ? at_lane(iteration_.valid, member_, 0) : boolean(true),
                          std::move(body));
        return site_.repeat(run_, std::move(body), uses_registers || run_->bounds.high < most_unrolled_runs);
    }

private:
    Expr slot() const { return use(run_) * (member_->bounds.high + 1) + use(member_); }

    bool redirect_fragments() {
        bool any = false;
        for (const tile::Access& access : tile::all_accesses(loop_.body)) {
            const auto storage = site_.lowering.storage.find(access.buffer);
            if (storage == site_.lowering.storage.end() || !storage->second.registers) {
                continue;
            }
            const std::optional<Expr> place =
                fitting_slot(partition_, loop_, access, *storage->second.registers, slot());
            ensure(place.has_value(), "a loop's fragments fit its partition");
            code_.redirect(access, {storage->second.lowered, *place}, true);
            any = true;
        }
        return any;
    }

    thread::Address new_registers(const tile::Access& element, thread::Block& body) const {
        const BufferRef buffer = make_buffer(element.buffer->name + "_run", element.buffer->dtype,
                                             Scope::local, {member_->bounds.high + 1});
        body.push_back(site_.at(thread::Declare{buffer}));
        return {buffer, integer(0)};
    }

    // The first register of the run, if the element is a fragment's and its run is in consecutive slots.
    std::optional<thread::Address> run_in_fragment(const tile::Access& element) const {
        if (is_in_memory(site_.lowering, element.buffer) || !is_constant(code_.is_inside(element), 1)) {
            return std::nullopt;
        }
        const thread::Address place = code_.address(element);
        const Expr first = at_lane(place.index, member_, 0);
        const bool is_run = provably_equal(place.index, first + use(member_)) &&
                            provably_multiple(first, member_->bounds.high + 1);
        return is_run ? std::optional(thread::Address{place.buffer, first}) : std::nullopt;
    }

    // A copy with no conversion needs no iterations: what is loaded is what is stored.
    bool share_registers(thread::Block& body) {
        const auto* store =
            loop_.body.size() == 1 ? std::get_if<tile::Store>(&loop_.body.front().node) : nullptr;
        if (store == nullptr || store->value->kind != ExprKind::load || vectors_.empty() ||
            tile::all_accesses(loop_.body).size() != 2) {
            return false;
        }
        const tile::Access source{store->value->buffer, store->value->arguments};
        const tile::Access target{store->buffer, store->indices};
        const std::optional<thread::Address> registers =
            vectors_.size() == 2 ? new_registers(source, body)
                                 : run_in_fragment(vectors_.front().element.writes ? source : target);
        for (VectorAccess& access : vectors_) {
            access.registers = registers.value_or(thread::Address{});
        }
        return registers.has_value();
    }

    const Site& site_;
    const tile::Parallel& loop_;
    const Partition& partition_;
    Var member_;
    Var run_;
    Iteration iteration_;
    ScalarCode code_;
    std::vector<VectorAccess> vectors_;
};

thread::Block partitioned_code(const Site& site, const tile::Parallel& loop, const Partition& partition) {
    return site.on_threads(
        {partition.layout.first_thread, partition.layout.thread_count()}, [&](const Expr& thread) {
            std::optional<thread::Block> matrices = try_matrix_move(site, loop, partition, thread);
            return matrices ? std::move(*matrices) : RunCode(site, loop, partition, thread).generate();
        });
}

// While the loop is lowered, the fragment's name stands for a copy of it in shared memory.
thread::Block lower_with_conversion(const Site& site, const tile::Parallel& loop, const BufferRef& fragment) {
    Lowering& lowering = site.lowering;
    const BufferRef copy =
        new_scratch(lowering, fragment->name + "_exchange", fragment->dtype, static_shape(*fragment));
    const bool is_written = tile::writes(loop.body, fragment);
    const int64_t bytes = size_bytes(*lowering.storage.at(copy).memory);
    site.note(is_written ? say("`{0}` is held by other threads than those that write it here, so it passes "
                               "through {1} bytes of shared memory and back, with two barriers.",
                               fragment->name, bytes)
                         : say("`{0}` is held by other threads than those that need it here, so it passes "
                               "through {1} bytes of shared memory, with a barrier.",
                               fragment->name, bytes));
    Site converting = site;
    converting.title = "layout conversion: " + fragment->name;
    thread::Block code = lower_plain_copy(converting, tile::whole(fragment), tile::whole(copy));
    const Storage own = std::exchange(lowering.storage.at(fragment), lowering.storage.at(copy));
    append(code, lower_loop(site, loop));
    lowering.storage.at(fragment) = own;
    if (is_written) {
        append(code, lower_plain_copy(converting, tile::whole(copy), tile::whole(fragment)));
    }
    return code;
}

}  // namespace

thread::Block lower_loop(const Site& site, const tile::Parallel& loop) {
    const int64_t iterations = element_count(loop.extents);
    if (std::any_of(loop.extents.begin(), loop.extents.end(), [](int64_t extent) { return extent <= 0; })) {
        return {};
    }
    if (iterations > max_dynamic_size) {
        refuse(Code::limit, site.span,
               say("This parallel loop has {0} iterations in one block, and the limit is {1}. Split it over "
                   "the grid.",
                   iterations, max_dynamic_size));
    }
    const LoopChoice choice = choose_partition(site, loop);
    if (!choice.misfits.empty()) {
        return lower_with_conversion(site, loop, choice.misfits.front());
    }
    return {site.as_step(partitioned_code(site, loop, choice.partition))};
}

thread::Block lower_fitting_loop(const Site& site, const tile::Parallel& loop) {
    return partitioned_code(site, loop, choose_partition(site, loop).partition);
}

thread::Block lower_plain_copy(const Site& site, const tile::Region& source, const tile::Region& target) {
    return lower_loop(site, loop_of(tile::Copy{source, target}));
}

}  // namespace warpglass
