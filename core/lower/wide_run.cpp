#include "core/lower/wide_run.h"

#include <algorithm>

#include "core/ir/index.h"
#include "core/lower/addressing.h"
#include "core/lower/vector_access.h"

namespace warpglass {
namespace {

class RunCode {
public:
    RunCode(const Site& site, ScalarCode code, const tile::Block& body, Var member)
        : site_(site), code_(std::move(code)), body_(body), member_(std::move(member)) {}

    WideRun generate(const Expr& valid) {
        const bool is_all_or_none = trend_of(valid, member_) == Trend::uniform;
        const Expr member_valid = is_all_or_none ? boolean(true) : valid;
        for (const tile::Access& element : movable_accesses(site_.lowering, body_)) {
            if (std::optional<VectorAccess> access = vectorise(code_, element, member_, member_valid)) {
                vectors_.push_back(std::move(*access));
            }
        }
        WideRun run{.narrow = narrow_buffers()};
        const bool is_done_by_moves = is_all_or_none && share_registers(run.code);
        for (VectorAccess& access : vectors_) {
            if (!is_done_by_moves) {
                access.registers = new_registers(access.element, run.code);
                code_.redirect(access.element, {access.registers.buffer, use(member_)},
                               access.element.reads && access.element.writes);
            }
            append(run.code, access.element.reads ? vector_load(site_, access) : thread::Block{});
        }
        if (!is_done_by_moves) {
            append(run.code, site_.repeat(member_, site_.when(member_valid, code_.statements(body_))));
        }
        for (const VectorAccess& access : vectors_) {
            append(run.code, access.element.writes ? vector_store(site_, code_, access) : thread::Block{});
        }
        run.code =
            site_.when(is_all_or_none ? at_lane(valid, member_, 0) : boolean(true), std::move(run.code));
        return run;
    }

private:
    std::vector<BufferRef> narrow_buffers() const {
        std::vector<BufferRef> narrow;
        for (const tile::Access& access : tile::all_accesses(body_)) {
            const auto is_this = [&](const VectorAccess& wide) { return same_element(wide.element, access); };
            const auto walks = [&](const Expr& index) { return depends_on(index, member_); };
            if (is_in_memory(site_.lowering, access.buffer) &&
                std::any_of(access.indices.begin(), access.indices.end(), walks) &&
                std::none_of(vectors_.begin(), vectors_.end(), is_this)) {
                narrow.push_back(access.buffer);
            }
        }
        return narrow;
    }

    thread::Address new_registers(const tile::Access& element, thread::Block& code) const {
        const BufferRef buffer = make_buffer(element.buffer->name + "_run", element.buffer->dtype,
                                             Scope::local, {member_->bounds.high + 1});
        code.push_back(site_.at(thread::Declare{buffer}));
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
    bool share_registers(thread::Block& code) {
        const auto* store = body_.size() == 1 ? std::get_if<tile::Store>(&body_.front().node) : nullptr;
        if (store == nullptr || store->value->kind != ExprKind::load || vectors_.empty() ||
            tile::all_accesses(body_).size() != 2) {
            return false;
        }
        const tile::Access source{store->value->buffer, store->value->arguments};
        const tile::Access target{store->buffer, store->indices};
        const std::optional<thread::Address> registers =
            vectors_.size() == 2 ? new_registers(source, code)
                                 : run_in_fragment(vectors_.front().element.writes ? source : target);
        for (VectorAccess& access : vectors_) {
            access.registers = registers.value_or(thread::Address{});
        }
        return registers.has_value();
    }

    const Site& site_;
    ScalarCode code_;
    const tile::Block& body_;
    Var member_;
    std::vector<VectorAccess> vectors_;
};

}  // namespace

WideRun lower_run(const Site& site, ScalarCode code, const tile::Block& body, const Var& member,
                  const Expr& valid) {
    return RunCode(site, std::move(code), body, member).generate(valid);
}

}  // namespace warpglass
