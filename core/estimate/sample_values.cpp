#include "core/estimate/sample_values.h"

#include <algorithm>
#include <utility>

#include "core/ir/index.h"

namespace warpglass::estimate {

void SampleValues::set(const Var& variable, int64_t value) {
    entries_[variable.get()] = {.value = static_cast<Bits>(value)};
    ++moment_;
}

// The end of a long chain stands for itself, so that no value takes long to find.
void SampleValues::define(const Var& variable, const Expr& value) {
    constexpr int deepest = 16;
    Entry entry{.is_from_data = is_from_data(value), .varies_by_thread = varies_by_thread(value)};
    if (!is_float(value->dtype)) {
        entry.definition = without_loads(value);
        for_each_node(entry.definition, [&](const Expr& node) {
            const auto source = entries_.find(node->variable.get());
            entry.depth = std::max(entry.depth, source != entries_.end() ? source->second.depth + 1 : 0);
        });
    }
    if (entry.depth > deepest) {
        const int64_t first = at(entry.definition, 0);
        const auto apart =
            static_cast<int64_t>(static_cast<Bits>(at(entry.definition, 1)) - static_cast<Bits>(first));
        entry.definition = cast(cast(use(thread_index_), DType::int64) * integer(apart, DType::int64) +
                                    integer(first, DType::int64),
                                value->dtype);
        entry.depth = 0;
    }
    entries_[variable.get()] = entry;
    ++moment_;
}

void SampleValues::assign(const BufferRef& scalar, const Expr& value) {
    const Var& name = made_.emplace_back(make_variable(scalar->name, scalar->dtype));
    define(name, value);
    scalars_[scalar.get()] = name;
}

Expr SampleValues::without_loads(const Expr& expr) const {
    if (!expr->reads_memory) {
        return expr;
    }
    return rewrite(expr, [&](const Expr& node) {
        constexpr int64_t scattering = 40503;
        constexpr int64_t prime = 65521;
        if (node->kind != ExprKind::load) {
            return node;
        }
        if (const auto scalar = scalars_.find(node->buffer.get()); scalar != scalars_.end()) {
            return use(scalar->second);
        }
        return is_float(node->dtype) || node->buffer->scope == Scope::local
                   ? constant(0, node->dtype)
                   : cast(cast(node->arguments[0], DType::int64) % prime * scattering % prime, node->dtype);
    });
}

bool SampleValues::any_source(const Expr& expr, bool Entry::* property) const {
    bool found = false;
    for_each_node(expr, [&](const Expr& node) {
        const auto scalar = scalars_.find(node->buffer.get());
        const Var& name = scalar != scalars_.end() ? scalar->second : node->variable;
        const auto entry = entries_.find(name.get());
        const bool is_origin =
            property == &Entry::is_from_data ? node->buffer && !name : name == thread_index_;
        found = found || is_origin || (entry != entries_.end() && entry->second.*property);
    });
    return found;
}

bool SampleValues::is_from_data(const Expr& expr) const {
    return any_source(expr, &Entry::is_from_data);
}

bool SampleValues::varies_by_thread(const Expr& expr) const {
    return any_source(expr, &Entry::varies_by_thread);
}

Bits SampleValues::value_of(const Expr& expr) {
    return evaluate(expr,
                    [&](const Variable& variable) -> std::optional<Bits> {
                        const auto found = entries_.find(&variable);
                        if (&variable == thread_index_.get() || found == entries_.end()) {
                            return &variable == thread_index_.get() ? thread_ : 0;
                        }
                        Entry& entry = found->second;
                        if (entry.definition && std::exchange(entry.moment, moment_) != moment_) {
                            entry.value = value_of(entry.definition);
                        }
                        return entry.value;
                    })
        .value_or(0);
}

int64_t SampleValues::at(const Expr& expr, int thread) {
    moment_ += std::exchange(thread_, thread) != thread ? 1 : 0;
    return static_cast<int64_t>(value_of(expr));
}

}  // namespace warpglass::estimate
