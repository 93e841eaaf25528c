#include "core/lower/site.h"

#include <algorithm>

#include "core/ir/index.h"
#include "core/lower/addressing.h"

namespace warpglass {
namespace {

// The number that these threads have, or the first that neither the author nor other threads use.
int free_barrier(Lowering& lowering, ThreadRange threads, Span span) {
    auto& ranges = lowering.barrier_ranges;
    auto earlier = std::ranges::find(ranges, threads) - ranges.begin();
    if (earlier == std::ssize(ranges)) {
        ranges.push_back(threads);
    }
    for (int number = 1; number < named_barrier_count; ++number) {
        if (!lowering.authors_barriers.contains(number) && earlier-- == 0) {
            return number;
        }
    }
    refuse(Code::resources, span,
           say("More than {0} different groups of threads need a barrier of their own, and the hardware "
               "has no more. Merge some roles.",
               named_barrier_count - 1));
}

}  // namespace

void append(thread::Block& block, thread::Block more) {
    block.insert(block.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

Expr is_among(const Expr& thread_index, ThreadRange threads) {
    return simplify(both(binary(Op::less_equal, integer(threads.first), thread_index),
                         less(thread_index, threads.first + threads.count)));
}

thread::Block barrier_for(Lowering& lowering, ThreadRange threads, Span span) {
    if (threads.count == 1) {
        return {};
    }
    if (threads == ThreadRange{0, lowering.kernel.threads}) {
        return {{thread::Barrier{0, threads}, span}};
    }
    return {{thread::Barrier{free_barrier(lowering, threads, span), threads}, span}};
}

int hardware_barrier(Lowering& lowering, int authors_number, Span span) {
    return authors_number != 0 ? authors_number : free_barrier(lowering, {}, span);
}

Site Site::at_statement(const tile::Statement& statement) const {
    Site inner = *this;
    inner.span = statement.span.line != 0 ? statement.span : span;
    return inner;
}

thread::Statement Site::as_step(thread::Block body) const {
    return at(thread::Step{title, std::move(body)});
}

thread::Statement Site::declare(const BufferRef& fragment) const {
    return at(thread::Declare{lowering.storage.at(fragment).lowered});
}

thread::Block Site::when(const Expr& condition, thread::Block body, thread::Block otherwise) const {
    if (condition->kind == ExprKind::constant) {
        return condition->bits != 0 ? std::move(body) : std::move(otherwise);
    }
    thread::Block code;
    code.push_back(at(thread::If{condition, std::move(body), std::move(otherwise)}));
    return code;
}

// An index of one value is a constant to the simplifier, so the body does not mention it.
thread::Block Site::repeat(const Var& index, thread::Block body, bool unrolled) const {
    if (index->bounds.high == 0) {
        return body;
    }
    thread::Block code;
    code.push_back(
        at(thread::For{index, integer(0), integer(index->bounds.high + 1), 1, unrolled, std::move(body)}));
    return code;
}

thread::Block Site::on_threads(ThreadRange some,
                               const std::function<thread::Block(const Expr&)>& body) const {
    if (some == lowering.whole_block()) {
        return body(thread_index());
    }
    const Var rank = make_index("rank", some.count);
    thread::Block code{at(thread::Let{rank, thread_index() - some.first})};
    append(code, body(use(rank)));
    return when(some == threads ? boolean(true) : is_among(thread_index(), some), std::move(code));
}

thread::Block Site::on_first_thread(thread::Block body) const {
    return when(threads.count == 1 ? boolean(true) : simplify(equal(thread_index(), threads.first)),
                std::move(body));
}

// A barrier under a branch on the thread's number would make ptxas give up its uniform registers.
thread::Block Site::sync_groups(int groups) const {
    const int size = threads.count / groups;
    thread::Block code;
    for (int first = threads.count - size; first >= 0; first -= size) {
        code = when(simplify(less(use(lowering.warpgroup), (first + size) / warpgroup_size)),
                    barrier_for(lowering, {first, size}, span), std::move(code));
    }
    return code;
}

BufferRef Site::new_barriers(std::string name, const std::vector<int>& arrive_counts) const {
    const auto count = static_cast<int64_t>(arrive_counts.size());
    BufferRef barriers =
        make_buffer(std::move(name), DType::uint64, Scope::barrier, {count}, lowering.rules.barriers);
    for (int64_t index = 0; index < count; ++index) {
        prologue.barrier_setup.push_back(
            at(thread::MbarrierInit{{barriers, integer(index)}, arrive_counts[index]}));
    }
    return barriers;
}

void Site::note(Message message, std::vector<Fix> fixes) const {
    if (step != nullptr &&
        std::find(step->details.begin(), step->details.end(), message) == step->details.end()) {
        step->details.push_back(message);
    }
    lowering.diagnostics.push_back(
        {Severity::note, Code::slow_path, span, std::move(message), std::move(fixes)});
}

}  // namespace warpglass
