// A conversion is a Sequence: it declares an exchange buffer, copies the fragment there, and runs the loop on
// that. In rounds, each iteration first collects its elements in registers, the loop runs on those, and what
// it changed goes back.
#include <algorithm>
#include <bit>

#include "core/ir/index.h"
#include "core/layout/inference.h"
#include "core/lower/layouts/loop_partition.h"
#include "core/lower/layouts/named_elements.h"
#include "core/lower/layouts/passes.h"
#include "core/lower/storage.h"

namespace warpglass {
namespace {

constexpr int64_t least_round_bytes = 512;

const tile::ConvertLayout* exchange_in(const tile::Statement& statement) {
    const auto* sequence = std::get_if<tile::Sequence>(&statement.node);
    if (sequence == nullptr || sequence->body.size() < 3 || sequence->orders_itself) {
        return nullptr;
    }
    const auto* made = std::get_if<tile::Declare>(&sequence->body[0].node);
    const auto* move = std::get_if<tile::ConvertLayout>(&sequence->body[1].node);
    return made != nullptr && move != nullptr && made->buffer == move->target.buffer &&
                   made->buffer->scope == Scope::shared
               ? move
               : nullptr;
}

// A loop that needs several fragments is within the conversions of the later ones.
tile::Statement& user_in(tile::Statement& conversion) {
    return exchange_in(conversion) != nullptr ? user_in(std::get<tile::Sequence>(conversion.node).body[2])
                                              : conversion;
}

Expr position_in(const Shape& shape, const std::vector<Expr>& indices) {
    Expr position = integer(0);
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        position = position * shape[axis] + cast(indices[axis], DType::int32);
    }
    return position;
}

// An element that each iteration names, and the registers that stand for it while the loop runs.
struct Need {
    tile::Access element;
    BufferRef held;
    BufferRef changed;  // whether the iteration stored to it; null if none does
};

// The statements that take the place of one conversion.
class Rounds {
public:
    Rounds(tile::Kernel& kernel, const Context& context, const Uniformity& uniformity, ThreadRange threads,
           const tile::Statement& conversion, int64_t round_bytes)
        : kernel_(kernel),
          context_(context),
          uniformity_(uniformity),
          threads_(threads),
          origin_{.span = conversion.span, .step = conversion.step},
          fragment_(exchange_in(conversion)->source.buffer),
          whole_(exchange_in(conversion)->target.buffer),
          shape_(static_shape(*fragment_)),
          part_(round_bytes * 8 / storage_bits(fragment_->dtype)),
          round_(make_index("round", ceil_div(element_count(shape_), part_))) {}

    // Returns what to tell the user, or nothing if it cannot be done.
    std::optional<Message> replace(tile::Statement& conversion) {
        tile::Statement& user = user_in(conversion);
        auto [loop, distribution] = iterations_of(user);
        if (distribution == nullptr) {
            return std::nullopt;
        }
        loop.distribution = *distribution;
        const Partition partition = partition_of(kernel_, uniformity_, loop, threads_);
        const std::optional<std::vector<tile::Access>> elements = name_elements(loop, whole_);
        if (!elements) {
            return std::nullopt;
        }
        iterations_ = {loop.variables, loop.extents};
        std::ranges::transform(loop.variables, std::back_inserter(own_),
                               [](const Var& variable) { return use(variable); });
        own_ = partition.anchor ? partition.anchor->indices : own_;
        tile::Block parts =
            hold(*elements, partition.anchor ? partition.layout
                                             : blocked_layout(loop.extents, threads_, distribution->run));
        append(parts, rounds(false));
        use_held(loop.body);
        user.node = std::move(loop);
        user = distributed(kernel_, context_, uniformity_, std::move(user), threads_);
        parts.push_back(std::move(std::get<tile::Sequence>(conversion.node).body[2]));
        append(parts, std::ranges::any_of(*elements, &tile::Access::writes) ? rounds(true) : tile::Block{});
        conversion.node = tile::Sequence{std::move(parts)};
        return say(
            "Shared memory has no room for all of `{0}`, so it passes in {1} rounds of {2} bytes, with two "
            "barriers each.",
            fragment_->name, round_->bounds.high + 1, part_ * storage_bits(fragment_->dtype) / 8);
    }

private:
    tile::Block hold(const std::vector<tile::Access>& elements, const RegisterLayout& layout) {
        tile::Block parts;
        const auto zeros = [&](const char* ending, DType dtype) {
            BufferRef buffer = new_fragment(kernel_, fragment_->name + ending, dtype, layout);
            parts.push_back(part_of(origin_, tile::Declare{buffer}));
            parts.push_back(ready(tile::Fill{tile::whole(buffer), constant(0, dtype)}));
            return buffer;
        };
        for (const tile::Access& element : elements) {
            needs_.push_back({element, zeros("_gathered", fragment_->dtype),
                              element.writes ? zeros("_changed", DType::boolean) : nullptr});
        }
        return parts;
    }

    const Need& need_for(const std::vector<Expr>& indices) const {
        return *std::ranges::find_if(
            needs_, [&](const Need& need) { return same_element(need.element, {whole_, indices}); });
    }

    void use_held(tile::Block& body) const {
        rewrite_statements(body, [&](tile::Statement statement, tile::Block& result) {
            if (auto* store = std::get_if<tile::Store>(&statement.node);
                store != nullptr && store->buffer == whole_) {
                const Need& need = need_for(store->indices);
                *store = {need.held, own_, store->value};
                result.push_back({tile::Store{need.changed, own_, boolean(true)}, statement.span});
            }
            tile::for_each_expr(statement, [&](Expr& expr) {
                expr = rewrite(expr, [&](const Expr& node) {
                    return node->buffer == whole_ ? load(need_for(node->arguments).held, own_) : node;
                });
            });
            result.push_back(std::move(statement));
        });
    }

    // On the way back too, each round starts from the fragment's own values, since not all may have changed.
    tile::Block rounds(bool back) {
        const BufferRef exchange =
            new_scratch(kernel_, context_.rules, whole_->name, fragment_->dtype, {part_});
        const auto place_of = [&](const std::vector<Expr>& indices) {
            return std::vector{simplify(position_in(shape_, indices) % part_)};
        };
        tile::Parallel sending = loop_over(tile::whole(fragment_));
        tile::Parallel receiving = sending;
        const std::vector<Expr> sent = indices_in(tile::whole(fragment_), sending);
        sending.body = {in_its_round(sent, {exchange, place_of(sent), load(fragment_, sent)})};
        receiving.body = {in_its_round(sent, {fragment_, sent, load(exchange, place_of(sent))})};
        tile::Parallel each = iterations_;
        for (const auto& [element, held, changed] : needs_) {
            const std::vector<Expr> place = place_of(element.indices);
            if (!back) {
                each.body.push_back(in_its_round(element.indices, {held, own_, load(exchange, place)}));
            } else if (changed) {
                each.body.push_back(
                    in_its_round(element.indices, {exchange, place, load(held, own_)}, load(changed, own_)));
            }
        }
        tile::For loop{.variable = round_,
                       .start = integer(0),
                       .stop = integer(round_->bounds.high + 1),
                       .body = {ready(std::move(sending)), ready(std::move(each))}};
        append(loop.body, back ? tile::Block{ready(std::move(receiving))} : tile::Block{});
        return {part_of(origin_, tile::Declare{exchange}), part_of(origin_, std::move(loop))};
    }

    tile::Statement in_its_round(const std::vector<Expr>& indices, tile::Store store,
                                 const Expr& also = boolean(true)) const {
        const Expr is_due = binary(Op::equal, position_in(shape_, indices) / part_, use(round_));
        return {tile::If{both(simplify(both(in_range(kernel_, fragment_, indices), is_due)), also),
                         {{std::move(store), origin_.span}}},
                origin_.span};
    }

    tile::Statement ready(tile::Node node) {
        return distributed(kernel_, context_, uniformity_, part_of(origin_, std::move(node)), threads_);
    }

    tile::Kernel& kernel_;
    const Context& context_;
    const Uniformity& uniformity_;
    ThreadRange threads_;
    tile::Statement origin_;
    BufferRef fragment_;
    BufferRef whole_;  // the exchange that had room for all of it
    Shape shape_;
    int64_t part_;  // the elements of one round
    Var round_;
    tile::Parallel iterations_;
    std::vector<Expr> own_;  // an iteration's place in the registers that it holds
    std::vector<Need> needs_;
};

// Returns what to tell of each step.
std::vector<std::pair<int, Message>> split_conversions(tile::Kernel& kernel, const Context& context,
                                                       int64_t round_bytes) {
    const Uniformity uniformity(kernel);
    std::vector<std::pair<int, Message>> details;
    tile::change_each_block_statement(
        kernel.body, kernel.whole_block(), [&](tile::Statement& statement, ThreadRange threads) {
            const tile::ConvertLayout* move = exchange_in(statement);
            if (move == nullptr || shared_bytes_of(kernel.storage.at(move->target.buffer)) <= round_bytes) {
                return;
            }
            if (std::optional<Message> detail =
                    Rounds(kernel, context, uniformity, threads, statement, round_bytes).replace(statement)) {
                details.emplace_back(statement.step, std::move(*detail));
            }
        });
    return details;
}

}  // namespace

tile::Kernel convert_in_rounds(tile::Kernel kernel, const Context& context,
                               const std::function<bool(const tile::Kernel&)>& fits) {
    int64_t largest = 0;
    tile::for_each_statement(kernel.body, [&](const tile::Statement& statement) {
        const tile::ConvertLayout* move = exchange_in(statement);
        largest =
            std::max(largest, move != nullptr ? shared_bytes_of(kernel.storage.at(move->target.buffer)) : 0);
    });
    if (largest <= least_round_bytes || fits(kernel)) {
        return kernel;
    }
    for (auto bytes = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(largest - 1)));; bytes /= 2) {
        tile::Kernel smaller = kernel;
        const std::vector<std::pair<int, Message>> details = split_conversions(smaller, context, bytes);
        if (bytes <= least_round_bytes || fits(smaller)) {
            for (const auto& [step, detail] : details) {
                context.remarks.note(step, context.remarks.step(step).span, detail);
            }
            return smaller;
        }
    }
}

}  // namespace warpglass
