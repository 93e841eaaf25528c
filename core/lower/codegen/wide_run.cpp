#include "core/lower/codegen/wide_run.h"

#include <algorithm>

#include "core/ir/index.h"
#include "core/lower/codegen/realigned_load.h"
#include "core/lower/codegen/vector_access.h"

namespace warpglass {
namespace {

class RunCode {
public:
    RunCode(const Site& site, ScalarCode code, const tile::Block& body, Var which, Var member,
            const Expr& valid)
        : site_(site),
          code_(std::move(code)),
          body_(body),
          run_(std::move(which)),
          member_(std::move(member)),
          is_all_or_none_(trend_of(valid, member_) == Trend::uniform),
          run_valid_(is_all_or_none_ ? at_lane(valid, member_, 0) : boolean(true)),
          member_valid_(is_all_or_none_ ? boolean(true) : valid) {
        for (const tile::Access& element : movable_accesses(site_.kernel(), body_)) {
            std::optional<VectorAccess> access = vectorise(code_, element, member_, member_valid_);
            access = access ? access : realigned(site_, code_, element, member_, member_valid_);
            if (access) {
                vectors_.push_back(std::move(*access));
            }
        }
    }

    WideRun generate() {
        WideRun run{.narrow = narrow_buffers()};
        const bool is_done_by_moves = is_all_or_none_ && share_registers(run.code);
        thread::Block loads;
        thread::Block rest;
        for (VectorAccess& access : vectors_) {
            if (!is_done_by_moves) {
                access.registers = new_registers(access.element, run.code);
                code_.redirect(access.element,
                               {access.registers.buffer, simplify(access.registers.index + use(member_))},
                               access.element.reads && access.element.writes);
            }
            if (access.is_realigned) {
                const BufferRef words =
                    make_buffer(access.memory->name + "_words", DType::uint32, Scope::local,
                                {(run_->bounds.high + 1) * realigned_words});
                run.code.push_back(site_.at(thread::Declare{words}));
                append(loads, load_words(site_, access, {words, simplify(use(run_) * realigned_words)}));
                append(rest, shift_words(site_, access, {words, simplify(use(run_) * realigned_words)}));
            } else if (access.element.reads) {
                append(loads, vector_load(site_, access));
            }
            append(loads, prefetch_next(site_, access));
        }
        if (!is_done_by_moves) {
            append(rest, site_.repeat(member_, site_.when(member_valid_, code_.statements(body_))));
        }
        for (const VectorAccess& access : vectors_) {
            append(rest, access.element.writes ? vector_store(site_, code_, access) : thread::Block{});
        }
        if (run_->bounds.high == 0) {
            append(run.code, std::move(loads));
            append(run.code, std::move(rest));
            run.code = site_.when(run_valid_, std::move(run.code));
        } else {
            append(run.code, site_.repeat(run_, site_.when(run_valid_, std::move(loads))));
            append(run.code, site_.repeat(run_, site_.when(run_valid_, std::move(rest))));
        }
        return run;
    }

    // The bytes that one run loads from global memory, if a branch or a store keeps the next run's behind
    // them.
    int held_back_bytes() const {
        int bytes = 0;
        bool is_held_back = false;
        for (const VectorAccess& access : vectors_) {
            const BufferRef& buffer = access.element.buffer;
            if (access.element.reads && buffer->scope == Scope::global) {
                bytes += static_cast<int>(member_->bounds.high + 1) * storage_bits(buffer->dtype) / 8;
                is_held_back = is_held_back || access.is_realigned ||
                               !is_constant(both(run_valid_, access.guard), 1) ||
                               site_.code.written_tensors.contains(storage_of(buffer));
            }
        }
        const bool is_one_move = copied_element() != nullptr && vectors_.size() == 1 &&
                                 !vectors_.front().is_realigned && is_all_or_none_;
        return is_held_back && !is_one_move ? bytes : 0;
    }

private:
    std::vector<BufferRef> narrow_buffers() const {
        std::vector<BufferRef> narrow;
        for (const tile::Access& access : tile::all_accesses(body_)) {
            const auto is_this = [&](const VectorAccess& wide) { return same_element(wide.element, access); };
            const auto walks = [&](const Expr& index) { return depends_on(index, member_); };
            if (is_in_memory(site_.kernel(), access.buffer) && std::ranges::any_of(access.indices, walks) &&
                std::ranges::none_of(vectors_, is_this)) {
                narrow.push_back(access.buffer);
            }
        }
        return narrow;
    }

    thread::Address new_registers(const tile::Access& element, thread::Block& code) const {
        const int64_t length = member_->bounds.high + 1;
        const BufferRef buffer = make_buffer(element.buffer->name + "_run", element.buffer->dtype,
                                             Scope::local, {(run_->bounds.high + 1) * length});
        code.push_back(site_.at(thread::Declare{buffer}));
        return {buffer, simplify(use(run_) * length)};
    }

    // The first register of the run, if the element is a fragment's and its run is in consecutive slots.
    std::optional<thread::Address> run_in_fragment(const tile::Access& element) const {
        if (is_in_memory(site_.kernel(), element.buffer) || !is_constant(code_.is_inside(element), 1)) {
            return std::nullopt;
        }
        const thread::Address place = code_.address(element);
        const Expr first = at_lane(place.index, member_, 0);
        const bool is_run = provably_equal(place.index, first + use(member_)) &&
                            provably_multiple(first, member_->bounds.high + 1);
        return is_run ? std::optional(thread::Address{place.buffer, first}) : std::nullopt;
    }

    // The body's one statement, if it is a copy with no conversion.
    const tile::Store* copied_element() const {
        const auto* store = body_.size() == 1 ? std::get_if<tile::Store>(&body_.front().node) : nullptr;
        const bool copies =
            store != nullptr && store->value->kind == ExprKind::load && tile::all_accesses(body_).size() == 2;
        return copies ? store : nullptr;
    }

    // Such a copy needs no iterations: what is loaded is what is stored.
    bool share_registers(thread::Block& code) {
        const tile::Store* store = copied_element();
        if (store == nullptr || vectors_.empty()) {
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
    Var run_;
    Var member_;
    bool is_all_or_none_;
    Expr run_valid_;
    Expr member_valid_;
    std::vector<VectorAccess> vectors_;
};

}  // namespace

WideRun lower_run(const Site& site, ScalarCode code, const tile::Block& body, const Var& member,
                  const Expr& valid) {
    return RunCode(site, std::move(code), body, make_index("run", 1), member, valid).generate();
}

thread::Block lower_runs(const Site& site, ScalarCode code, const tile::Block& body, const Var& which,
                         const Var& member, const Expr& valid) {
    return RunCode(site, std::move(code), body, which, member, valid).generate().code;
}

int runs_in_flight(const Site& site, const ScalarCode& code, const tile::Block& body, const Var& member,
                   const Expr& valid, int runs) {
    constexpr int most_bytes = 64;  // of one thread: 16 registers
    constexpr int most_runs = 8;
    const auto loads_global = [](const tile::Access& access) {
        return access.reads && access.buffer->scope == Scope::global;
    };
    if (runs == 1 || std::ranges::none_of(tile::all_accesses(body), loads_global)) {
        return 1;
    }
    const int bytes = RunCode(site, code, body, make_index("run", 1), member, valid).held_back_bytes();
    int together = bytes == 0 ? 1 : std::clamp(most_bytes / bytes, 1, most_runs);
    while (runs % together != 0) {
        --together;
    }
    return together;
}

}  // namespace warpglass
