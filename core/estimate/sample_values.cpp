#include "core/estimate/sample_values.h"

#include <algorithm>
#include <utility>

#include "core/ir/index.h"

namespace warpglass::estimate {

bool is_integer_scalar(const Buffer& buffer) {
    return buffer.scope == Scope::local && !is_float(buffer.dtype) && buffer.shape.size() == 1 &&
           is_constant(buffer.shape[0], 1);
}

void SampleValues::set(const Var& variable, int64_t value) {
    entries_[variable.get()] = {.value = static_cast<Bits>(value)};
    ++moment_;
}

// A value that memory gave is fixed where it is the same in every thread, since the memory may change. The
// end of a long chain stands for itself, so that no value takes long to find.
void SampleValues::define(const Var& variable, const Expr& value) {
    constexpr int deepest = 16;
    const auto known = entries_.find(variable.get());
    if (known != entries_.end() && known->second.given == value && !value->reads_memory) {
        return;
    }
    Entry entry{.given = value, .sources = sources_of(value)};
    if (!is_float(value->dtype) && value->reads_memory && !entry.sources.thread) {
        entry.value = static_cast<Bits>(at(value, thread_));
    } else if (!is_float(value->dtype)) {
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
    const Var name = made_.emplace_back(make_variable(scalar->name, scalar->dtype));
    if (const Sources sources = sources_of(value); sources.thread) {
        define(name, value);
    } else {
        const auto fixed = static_cast<Bits>(at(value, thread_));
        entries_[name.get()] = {.value = fixed, .sources = sources};
    }
    scalars_[scalar.get()] = name;
}

Expr SampleValues::without_loads(const Expr& expr) {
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
        if (const auto tensor = tensors_->find(node->buffer); tensor != tensors_->end()) {
            const Var& name = made_.emplace_back(make_variable(node->buffer->name, node->dtype));
            entries_[name.get()] = {.definition = node->arguments[0], .table = &tensor->second};
            return use(name);
        }
        return is_float(node->dtype) || node->buffer->scope == Scope::local
                   ? constant(0, node->dtype)
                   : cast(cast(node->arguments[0], DType::int64) % prime * scattering % prime, node->dtype);
    });
}

Sources SampleValues::sources_of(const Expr& expr) const {
    Sources found;
    for_each_node(expr, [&](const Expr& node) {
        const auto scalar = node->buffer ? scalars_.find(node->buffer.get()) : scalars_.end();
        const Var& name = scalar != scalars_.end() ? scalar->second : node->variable;
        Sources own;
        if (node->buffer && !name) {
            own = {!tensors_->contains(node->buffer), false,
                   node->buffer->scope == Scope::global ? batch_ : 0};
        } else if (name == thread_index_) {
            own.thread = true;
        } else if (const auto entry = name ? entries_.find(name.get()) : entries_.end();
                   entry != entries_.end()) {
            own = entry->second.sources;
        }
        found = {found.unknown || own.unknown, found.thread || own.thread, std::max(found.batch, own.batch),
                 found.memory || own.memory || node->buffer};
    });
    return found;
}

Bits SampleValues::value_of(const Expr& expr) {
    const auto of_variable = [&](const Variable& variable) -> std::optional<Bits> {
        const auto found = entries_.find(&variable);
        if (&variable == thread_index_.get() || found == entries_.end()) {
            return &variable == thread_index_.get() ? thread_ : 0;
        }
        Entry& entry = found->second;
        if (entry.definition && std::exchange(entry.moment, moment_) != moment_) {
            entry.value = value_of(entry.definition);
            if (entry.table != nullptr) {
                const bool is_inside = entry.value < static_cast<Bits>(element_count(entry.table->shape));
                entry.value = is_inside ? element_of(*entry.table, static_cast<int64_t>(entry.value)) : 0;
            }
        }
        return entry.value;
    };
    return evaluate(expr, of_variable).value_or(0);
}

int64_t SampleValues::at(const Expr& expr, int thread) {
    moment_ += std::exchange(thread_, thread) != thread ? 1 : 0;
    return static_cast<int64_t>(value_of(without_loads(expr)));
}

}  // namespace warpglass::estimate
