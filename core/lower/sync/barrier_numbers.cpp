// The whole block has barrier 0, and the author's other numbers stay. Each other group of threads gets one of
// the numbers that are left, and so does the author's own barrier 0.
#include <algorithm>

#include "core/lower/sync/passes.h"

namespace warpglass {

thread::Kernel number_barriers(thread::Kernel kernel, const Context& /*context*/) {
    std::vector<int> free;
    for (int number = 1; number < named_barrier_count; ++number) {
        free.push_back(number);
    }
    thread::for_each_statement(kernel.body, [&](const thread::Statement& statement) {
        if (const auto* named = std::get_if<thread::NamedBarrier>(&statement.node)) {
            std::erase(free, named->number);
        }
    });
    std::vector<ThreadRange> groups;
    const auto number_of = [&](ThreadRange threads, Span span) {
        const auto place = static_cast<size_t>(std::ranges::find(groups, threads) - groups.begin());
        if (place == free.size()) {
            refuse(
                Code::resources, span,
                say("More than {0} different groups of threads need a barrier of their own, and the hardware "
                    "has no more. Merge some roles.",
                    named_barrier_count - 1));
        }
        if (place == groups.size()) {
            groups.push_back(threads);
        }
        return free[place];
    };
    thread::change_each_statement(kernel.body, [&](thread::Statement& statement) {
        if (auto* barrier = std::get_if<thread::Barrier>(&statement.node);
            barrier != nullptr && barrier->threads.count < kernel.threads) {
            barrier->number = number_of(barrier->threads, statement.span);
        } else if (auto* named = std::get_if<thread::NamedBarrier>(&statement.node);
                   named != nullptr && named->number == 0) {
            named->number = number_of({}, statement.span);
        }
    });
    return kernel;
}

}  // namespace warpglass
