#include "core/lower/codegen/realigned_load.h"

#include "core/analysis/ranges.h"
#include "core/ir/index.h"
#include "core/layout/partition.h"

namespace warpglass {
namespace {

// Three of these take fewer instructions than two of 16 bytes, which need another round of selects.
constexpr int aligned_bytes = 8;

int element_bytes(const VectorAccess& access) {
    return storage_bits(access.memory->dtype) / 8;
}

// In elements, from the boundary before the run.
Expr overhang(const VectorAccess& access) {
    return simplify(at_lane(access.position, access.lane, 0) % (aligned_bytes / element_bytes(access)));
}

Expr boundary(const VectorAccess& access) {
    return simplify(at_lane(access.position, access.lane, 0) - overhang(access));
}

// The run is whole, and the words around it are the tensor's too.
Expr is_in_words(const Site& site, const VectorAccess& access) {
    Expr elements = integer(1, access.position->dtype);
    for (size_t axis = 0; axis < access.memory->shape.size(); ++axis) {
        elements = elements * cast(extent_of(site.kernel(), access.memory, axis), elements->dtype);
    }
    const Expr is_whole =
        both(at_lane(access.guard, access.lane, 0), at_lane(access.guard, access.lane, access.width() - 1));
    return both(is_whole, simplify(less(boundary(access),
                                        elements + (1 - realigned_words * 4 / element_bytes(access)))));
}

}  // namespace

std::optional<VectorAccess> realigned(const Site& site, const ScalarCode& code, const tile::Access& element,
                                      const Var& member, const Expr& valid) {
    const BufferRef& tensor = element.buffer;
    const int bits = storage_bits(tensor->dtype);
    if (!site.rules().realigned_loads || tensor->scope != Scope::global || tensor->alias_of ||
        tensor->pointee_pitch || tensor->may_overlap || tensor->dtype == DType::boolean ||
        info(tensor->dtype).bits != bits || (bits != 8 && bits != 16) ||
        (member->bounds.high + 1) * bits != widest_access_bytes * 8 ||
        site.code.written_tensors.contains(tensor)) {
        return std::nullopt;
    }
    // Padding would send some lanes of most warps down the slow way.
    if (simplify(element.indices.back())->bounds.low < 0) {
        return std::nullopt;
    }
    const Var lane = make_index("lane", member->bounds.high + 1);
    const auto by_lane = [&](const Expr& expr) { return simplify(substitute(expr, member, use(lane))); };
    const WideAccess wide{make_index("piece", 1), lane, by_lane(code.address(element).index),
                          by_lane(both(valid, code.is_inside(element))), false};
    if (trend_of(wide.guard, lane) == Trend::irregular ||
        !provably_equal(wide.position, at_lane(wide.position, lane, 0) + use(lane))) {
        return std::nullopt;
    }
    return VectorAccess{wide, element, tensor, {}, true};
}

thread::Block load_words(const Site& site, const VectorAccess& access, const thread::Address& words) {
    const Var chunk = make_index("chunk", realigned_words * 4 / aligned_bytes);
    const thread::Move move{
        {words.buffer, simplify(words.index + use(chunk) * (aligned_bytes / 4))},
        {access.memory, simplify(boundary(access) + use(chunk) * (aligned_bytes / element_bytes(access)))},
        aligned_bytes};
    site.code.context.remarks.explain(site.step,
                                      say("The rows of `{0}` are not aligned, so each thread loads the "
                                          "aligned words around its values, and shifts them into place.",
                                          access.memory->name),
                                      &Rules::realigned_loads);
    return site.when(is_in_words(site, access), site.repeat(chunk, {site.at(move)}));
}

thread::Block shift_words(const Site& site, const VectorAccess& access, const thread::Address& words) {
    const int size = element_bytes(access);
    const Var bytes = make_index("overhang", aligned_bytes);
    const auto word_at = [&](const Expr& number) {
        return thread::Address{words.buffer, simplify(words.index + number)};
    };
    const auto value_at = [&](const Expr& number) { return load(words.buffer, {word_at(number).index}); };
    const Var word = make_index("word", realigned_words - 1);
    thread::Block code{site.at(thread::Let{bytes, simplify(cast(overhang(access), DType::int32) * size)})};
    append(code, site.repeat(word, {site.at(thread::Store{word_at(use(word)),
                                                          select(less(use(bytes), 4), value_at(use(word)),
                                                                 value_at(use(word) + 1))})}));

    const Var kept = make_index("word", widest_access_bytes / 4);
    const Expr selector = cast(use(bytes) % 4 * 0x1111 + 0x3210, DType::uint32);
    const Expr shifted =
        operation(Op::permute_bytes, {value_at(use(kept)), value_at(use(kept) + 1), selector});
    append(code, site.repeat(kept, {site.at(thread::Store{word_at(use(kept)), shifted})}));

    const Expr single = select(access.guard, load(access.memory, {access.position}),
                               safe_value(site.kernel(), access.memory));
    const Expr bits = cast(reinterpret(single, size == 1 ? DType::uint8 : DType::uint16), DType::uint32);
    Expr joined = constant(0, DType::uint32);
    for (int byte = 0; byte < 4; byte += size) {
        const Expr part = simplify(substitute(bits, access.lane, use(kept) * (4 / size) + byte / size));
        joined =
            operation(Op::bit_or,
                      {joined, operation(Op::shift_left, {part, integer(int64_t{8} * byte, DType::uint32)})});
    }
    code = site.when(is_in_words(site, access), std::move(code),
                     site.repeat(kept, {site.at(thread::Store{word_at(use(kept)), joined})}));
    const thread::Address target{access.registers.buffer,
                                 simplify(access.registers.index + use(kept) * (4 / size))};
    append(code, site.repeat(kept, {site.at(thread::Move{target, word_at(use(kept)), 4})}));
    return code;
}

}  // namespace warpglass
