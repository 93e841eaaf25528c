#include "core/lower/codegen/site.h"

#include "core/ir/index.h"

namespace warpglass {

Expr is_among(const Expr& thread_index, ThreadRange threads) {
    return simplify(both(binary(Op::less_equal, integer(threads.first), thread_index),
                         less(thread_index, threads.first + threads.count)));
}

Site Site::at_statement(const tile::Statement& statement) const {
    Site inner = *this;
    inner.span = statement.span.line != 0 ? statement.span : span;
    return inner;
}

thread::Address Site::address(const BufferRef& buffer, const Expr& position) const {
    if (buffer->scope == Scope::global) {
        return {storage_of(buffer), position};
    }
    const auto stage = stages.find(buffer);
    if (stage == stages.end()) {
        return {lowered(buffer), position};
    }
    const MemoryLayout& layout = storage(buffer).memory.value();
    return {lowered(buffer), stage->second * (size_bytes(layout) * 8 / layout.element_bits) + position};
}

thread::Address Site::counter(const BufferRef& barriers, const std::string& name) const {
    BufferRef& known = code.counters[barriers];
    if (!known) {
        known = make_buffer(name, DType::int32, Scope::local, {1});
        append(code.declarations, {{thread::Declare{known}, kernel().span},
                                   {thread::Store{{known, integer(0)}, integer(0)}, kernel().span}});
    }
    return {known, integer(0)};
}

thread::Block Site::as_step(thread::Block body, const std::string& title) const {
    if (in_step) {
        return body;
    }
    thread::Block block;
    block.push_back(
        at(thread::Step{title.empty() ? code.context.remarks.title(step) : title, std::move(body)}));
    return block;
}

thread::Block Site::declare(const BufferRef& buffer) const {
    return storage(buffer).memory ? thread::Block{} : thread::Block{at(thread::Declare{lowered(buffer)})};
}

thread::Block Site::when(const Expr& condition, thread::Block body, thread::Block otherwise) const {
    if (condition->kind == ExprKind::constant) {
        return condition->bits != 0 ? std::move(body) : std::move(otherwise);
    }
    thread::Block block;
    block.push_back(at(thread::If{condition, std::move(body), std::move(otherwise)}));
    return block;
}

// An index of one value is a constant to the simplifier, so the body does not mention it.
thread::Block Site::repeat(const Var& index, thread::Block body, bool unrolled) const {
    if (index->bounds.high == 0) {
        return body;
    }
    thread::Block block;
    block.push_back(
        at(thread::For{index, integer(0), integer(index->bounds.high + 1), 1, unrolled, std::move(body)}));
    return block;
}

thread::Block Site::on_threads(ThreadRange some,
                               const std::function<thread::Block(const Expr&)>& body) const {
    if (some == kernel().whole_block()) {
        return body(thread_index());
    }
    const Var rank = make_index("rank", some.count);
    thread::Block block{at(thread::Let{rank, thread_index() - some.first})};
    append(block, body(use(rank)));
    return when(some == threads ? boolean(true) : is_among(thread_index(), some), std::move(block));
}

thread::Block Site::on_first_thread(thread::Block body) const {
    return when(threads.count == 1 ? boolean(true) : simplify(equal(thread_index(), threads.first)),
                std::move(body));
}

}  // namespace warpglass
