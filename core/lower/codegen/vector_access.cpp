#include "core/lower/codegen/vector_access.h"

#include "core/analysis/iterations.h"
#include "core/ir/index.h"

namespace warpglass {
namespace {

Expr whole_piece(const VectorAccess& access) {
    const Expr first = at_lane(access.guard, access.lane, 0);
    return access.is_uniform ? first : both(first, at_lane(access.guard, access.lane, access.width() - 1));
}

thread::Address register_at(const VectorAccess& access, const Expr& lane) {
    return {access.registers.buffer,
            simplify(access.registers.index + use(access.piece) * access.width() + lane)};
}

thread::Move move_of(const VectorAccess& access, bool loads) {
    const thread::Address memory{access.memory, at_lane(access.position, access.lane, 0)};
    const thread::Address registers = register_at(access, integer(0));
    return {loads ? registers : memory, loads ? memory : registers,
            access.width() * storage_bits(memory.buffer->dtype) / 8};
}

}  // namespace

std::optional<VectorAccess> vectorise(const ScalarCode& code, const tile::Access& element, const Var& member,
                                      const Expr& valid) {
    const thread::Address address = code.address(element);
    const std::optional<WideAccess> wide = widest_access(
        element, [&](const Expr& index) { return code.value(index); }, address.index,
        both(valid, code.is_inside(element)), member);
    return wide ? std::optional(VectorAccess{*wide, element, address.buffer}) : std::nullopt;
}

thread::Block vector_load(const Site& site, const VectorAccess& access) {
    const Expr safe = safe_value(site.kernel(), access.element.buffer);
    const Expr single =
        access.is_uniform ? safe : select(access.guard, load(access.memory, {access.position}), safe);
    thread::Block one_by_one =
        site.repeat(access.lane, {site.at(thread::Store{register_at(access, use(access.lane)), single})});
    return site.repeat(access.piece, site.when(whole_piece(access), {site.at(move_of(access, true))},
                                               std::move(one_by_one)));
}

// A loop that waits at barriers keeps the compiler from issuing its next loads early.
thread::Block prefetch_next(const Site& site, const VectorAccess& access) {
    const tile::For* loop = site.streaming;
    if (loop == nullptr || !site.rules().prefetch || access.memory->scope != Scope::global ||
        access.memory->pointee_pitch || access.element.writes ||
        access.width() * storage_bits(access.memory->dtype) < widest_access_bytes * 8 ||
        !depends_on(access.position, loop->variable) || access.position->reads_memory ||
        access.guard->reads_memory || !tile::any_statement(loop->body, is_one_of<tile::Reduce>) ||
        depends_on_any(access.position, variables_bound_in(loop->body)) ||
        depends_on_any(access.guard, variables_bound_in(loop->body))) {
        return {};
    }
    const Expr next = use(loop->variable) + 1;
    const auto later = [&](const Expr& expr) {
        return simplify(substitute(at_lane(expr, access.lane, 0), loop->variable, next));
    };
    site.code.context.remarks.explain(
        site.step, say("L2 is asked for the next iteration's part of `{0}` meanwhile.", access.memory->name),
        &Rules::prefetch);
    return site.repeat(access.piece,
                       site.when(both(simplify(less(next, loop->stop)), later(access.guard)),
                                 {site.at(thread::Prefetch{access.memory, later(access.position)})}));
}

thread::Block vector_store(const Site& site, const ScalarCode& code, const VectorAccess& access) {
    thread::Block one_by_one;
    if (!access.is_uniform) {
        const thread::Address source = register_at(access, use(access.lane));
        one_by_one = site.repeat(
            access.lane, site.when(access.guard, {code.store({access.memory, access.position},
                                                             load(source.buffer, {source.index}), site)}));
    }
    thread::Block piece =
        site.when(whole_piece(access), {site.at(move_of(access, false))}, std::move(one_by_one));
    return site.when(code.performs_effects(), site.repeat(access.piece, std::move(piece)));
}

}  // namespace warpglass
