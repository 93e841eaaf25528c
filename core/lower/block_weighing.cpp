// Whether a planned producer stays, and whether blocks are persistent. How much shared memory a choice takes
// is known only from its code, so each is generated and then weighed.
#include <algorithm>
#include <utility>

#include "core/ir/index.h"
#include "core/ir/tile_walk.h"
#include "core/lower/block_code.h"
#include "core/lower/block_order.h"
#include "core/lower/kernel_code.h"
#include "core/lower/occupancy.h"

namespace warpglass {
namespace {

// Plans point into the source's statements, so those stay where they are.
Lowering snapshot(Lowering& lowering) {
    tile::Block body = std::move(lowering.source.body);
    lowering.source.body = {};
    Lowering copy = lowering;
    lowering.source.body = std::move(body);
    return copy;
}

void restore(Lowering& lowering, Lowering earlier) {
    earlier.source.body = std::move(lowering.source.body);
    lowering = std::move(earlier);
}

bool has_only_short_loops(const Lowering& lowering) {
    constexpr int64_t most_trips = 8;
    bool is_short = true;
    tile::for_each_statement(lowering.source.body, [&](const tile::Statement& statement) {
        const auto* loop = std::get_if<tile::For>(&statement.node);
        is_short = is_short && (loop == nullptr || !lowering.holds_feed(statement) ||
                                simplify(loop->stop - loop->start)->bounds.high <= most_trips * loop->step);
    });
    return is_short;
}

bool threads_load_too(const Lowering& lowering) {
    return std::ranges::any_of(lowering.pipelines, [&](const auto& pipeline) {
        return !own_staged_copies(lowering, *pipeline.first).empty();
    });
}

class Choices {
public:
    explicit Choices(Lowering& lowering) : lowering_(lowering), planned_(snapshot(lowering)) {}

    void choose() {
        order_blocks(lowering_);
        generate_kernel(lowering_);
        const int resident = resident_blocks(lowering_, shared_bytes_needed(lowering_));
        if (resident == 0) {
            without_producer(say("its stages would not fit in shared memory beside the other buffers"));
            return;
        }
        lowering_.kernel.resident_blocks = resident;
        if (threads_load_too(lowering_) && try_more_blocks(resident, say("the threads issue loads too"))) {
            return;
        }
        if (try_persistent(resident) || !has_only_short_loops(lowering_) ||
            !try_more_blocks(resident, say("the loops are short"))) {
            const RegisterSplit registers = split_registers(lowering_, resident);
            lowering_.explain(say("A producer warpgroup after the kernel's {0} threads issues the loads. It "
                                  "keeps {1} registers a thread, and the others get {2}.",
                                  lowering_.source.threads, registers.producer, registers.consumer),
                              &Rules::producer);
            std::ranges::rotate(lowering_.kernel_step.details, lowering_.kernel_step.details.end() - 1);
        }
    }

private:
    bool fits_at_once(int resident) const {
        return lowering_.kernel.schedule.value().turns->bounds.high <=
               int64_t{resident} * lowering_.target->multiprocessors;
    }

    void without_producer(const Message& reason) {
        restore(lowering_, planned_);
        lowering_.feeds.clear();
        lowering_.explain(say("No producer warpgroup is added: {0}.", reason));
        order_blocks(lowering_);
        generate_kernel(lowering_);
    }

    bool try_persistent(int resident) {
        if (!lowering_.rules.persistent || fits_at_once(resident)) {
            return false;
        }
        Lowering before = snapshot(lowering_);
        restore(lowering_, planned_);
        lowering_.kernel.resident_blocks = resident;
        if (!order_blocks(lowering_, resident)) {
            restore(lowering_, std::move(before));
            lowering_.explain(say(
                "Blocks are not persistent: their work may differ, and the GPU deals it out more evenly."));
            return false;
        }
        generate_kernel(lowering_);
        const int64_t bytes = shared_bytes_needed(lowering_);
        if (resident_blocks(lowering_, bytes) >= resident) {
            return true;
        }
        restore(lowering_, std::move(before));
        lowering_.explain(
            say("Blocks are not persistent: the stages could then not share memory with other buffers, and "
                "{0} bytes are more than the {1} that a block has here.",
                bytes, shared_bytes_for(*lowering_.target, resident)));
        return false;
    }

    // For waits that a producer cannot hide, and other blocks can.
    bool try_more_blocks(int resident, const Message& why) {
        if (fits_at_once(resident)) {
            return false;
        }
        Lowering before = snapshot(lowering_);
        without_producer(say("{0}, and more blocks fit a multiprocessor without one", why));
        if (resident_blocks_alone(lowering_, shared_bytes_needed(lowering_)) > resident) {
            return true;
        }
        restore(lowering_, std::move(before));
        return false;
    }

    Lowering& lowering_;
    const Lowering planned_;
};

}  // namespace

void generate_thread_code(Lowering& lowering) {
    if (lowering.feeds.empty()) {
        order_blocks(lowering);
        generate_kernel(lowering);
    } else {
        Choices(lowering).choose();
    }
}

}  // namespace warpglass
