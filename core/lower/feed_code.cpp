#include "core/lower/feed_code.h"

#include <algorithm>
#include <utility>

#include "core/ir/index.h"
#include "core/ir/thread_walk.h"
#include "core/lower/addressing.h"
#include "core/lower/block_code.h"
#include "core/lower/load_code.h"
#include "core/lower/path_record.h"

namespace warpglass {
namespace {

int blocks_sharing(const Lowering& lowering, const Feed& feed) {
    return feed.multicast.empty() ? 1 : lowering.kernel.cluster_size;
}

const std::string& name_of(const Feed& feed) {
    return copy_of(feed.copies.front()).target.buffer->name;
}

// Names the count, so that its bounds are known.
Expr read_count(const Site& site, const Feed& feed, thread::Block& code) {
    const Var count = make_index(name_of(feed) + "_taken", int64_t{2} * feed.stages);
    code.push_back(site.at(thread::Let{count, load(feed.count, {integer(0)})}));
    return use(count);
}

struct Turn {
    Expr stage;
    Expr parity;
};

// Moves on to the next stage, which the code generated from here on uses.
Turn advance(const Site& site, const Feed& feed, thread::Block& code) {
    const Expr count = read_count(site, feed, code);
    const Var stage = make_index(name_of(feed) + "_stage", feed.stages);
    code.push_back(site.at(thread::Let{stage, simplify(count % feed.stages)}));
    code.push_back(
        site.at(thread::Store{{feed.count, integer(0)}, simplify((count + 1) % (int64_t{2} * feed.stages))}));
    for (const tile::Statement* copy : feed.copies) {
        site.lowering.storage.at(copy_of(copy).target.buffer).stage = use(stage);
    }
    return {simplify(use(stage)), simplify(count / feed.stages)};
}

thread::Statement issue(const Site& outer, const Feed& feed, const tile::Statement& statement,
                        const Expr& stage) {
    Site site = outer.at_statement(statement);
    site.title = title_of(statement);
    const tile::Copy& copy = copy_of(&statement);
    const thread::Address barrier{feed.full, stage};
    return site.as_step(feed.multicast.contains(&statement)
                            ? issue_multicast(site, copy, barrier)
                            : issue_tma(site, {}, copy, plan_load(site.lowering, statement), barrier, true));
}

// A new barrier lets a wait for parity 1 pass, so the first round finds every stage empty.
thread::Block fill_stage(const Site& site, const Feed& feed) {
    thread::Block code;
    const Turn turn = advance(site, feed, code);
    code.push_back(site.at(thread::Step{
        "wait for an empty stage",
        {site.at(thread::MbarrierWait{{feed.empty, turn.stage}, simplify(integer(1) - turn.parity)})}}));
    for (const tile::Statement* copy : feed.copies) {
        code.push_back(issue(site, feed, *copy, turn.stage));
    }
    return code;
}

bool mentions(const thread::Block& code, const Var& variable) {
    bool found = false;
    thread::for_each_statement(code, [&](const thread::Statement& statement) {
        thread::for_each_expr(statement,
                              [&](const Expr& expr) { found = found || depends_on(expr, variable); });
    });
    return found;
}

thread::Block loads_of(const Site& outer, const tile::Block& block);

thread::Block loads_of(const Site& site, const tile::Statement& statement) {
    thread::Block code;
    if (const auto* loop = std::get_if<tile::For>(&statement.node)) {
        const Expr start = settled(site, loop->variable->name + "_start", loop->start, code);
        const Expr stop = settled(site, loop->variable->name + "_stop", loop->stop, code);
        code.push_back(
            site.at(thread::For{loop->variable, start, stop, loop->step, false, loads_of(site, loop->body)}));
    } else if (const auto* branch = std::get_if<tile::If>(&statement.node)) {
        code = site.when(ScalarCode(site).value(branch->condition), loads_of(site, branch->then_body),
                         loads_of(site, branch->else_body));
    } else if (const Feed& feed = *site.lowering.feed_of(statement); feed.copies.back() == &statement) {
        code = fill_stage(site, feed);
    }
    return code;
}

// Backwards, so that a named value is kept only if a load needs it.
thread::Block loads_of(const Site& outer, const tile::Block& block) {
    thread::Block code;
    for (auto statement = block.rbegin(); statement != block.rend(); ++statement) {
        const Site site = outer.at_statement(*statement);
        const auto* let = std::get_if<tile::Let>(&statement->node);
        thread::Block own;
        if (let != nullptr && mentions(code, let->variable)) {
            own = ScalarCode(site).statement(*statement);
        } else if (site.lowering.holds_feed(*statement)) {
            own = loads_of(site, *statement);
        }
        append(own, std::move(code));
        code = std::move(own);
    }
    return code;
}

int threads_an_arrival(const Feed& feed) {
    return feed.only_wgmma_reads ? warp_size : 1;
}

thread::Block arrivals(const Site& site, const Feed& feed, const Expr& stage) {
    const int blocks = blocks_sharing(site.lowering, feed);
    const Expr member = simplify(site.thread_index() % threads_an_arrival(feed));
    const thread::MbarrierArrive arrive{.barrier = {feed.empty, stage},
                                        .peer = blocks > 1 ? member : nullptr};
    return site.when(simplify(less(member, blocks)), {site.at(arrive)});
}

}  // namespace

void open_feeds(const Site& site) {
    Lowering& lowering = site.lowering;
    for (Feed& feed : lowering.feeds) {
        const int readers = lowering.source.threads / threads_an_arrival(feed);
        feed.full = site.new_barriers(name_of(feed) + "_full",
                                      std::vector(feed.stages, static_cast<int>(feed.copies.size())));
        feed.empty = site.new_barriers(name_of(feed) + "_empty",
                                       std::vector(feed.stages, readers * blocks_sharing(lowering, feed)));
        feed.count = make_buffer(name_of(feed) + "_count", DType::int32, Scope::local, {1});
        lowering.self_ordered.insert({feed.full, feed.empty});
        site.prologue.declarations.push_back(site.at(thread::Declare{feed.count}));
        site.prologue.declarations.push_back(site.at(thread::Store{{feed.count, integer(0)}, integer(0)}));
    }
}

thread::Block producer_code(const Site& site) {
    Site producer = site;
    producer.threads = {site.lowering.source.threads, 1};
    return loads_of(producer, site.lowering.source.body);
}

void record_fed_load(const Site& site, const tile::Statement& copy) {
    const Feed& feed = *site.lowering.feed_of(copy);
    record_operation(site, copy, [&](const Site& at) {
        record_load(at, copy, plan_load(at.lowering, copy), feed.stages);
        at.explain(
            say("The producer issues it as soon as `{0}` is free.", copy_of(&copy).target.buffer->name),
            &Rules::producer);
        if (feed.multicast.contains(&copy)) {
            at.explain(say("Each block of the cluster loads half of it, for both."), &Rules::multicast);
        }
        return thread::Block{issue(at, feed, copy, integer(0))};
    });
}

thread::Block take_stages(const Site& outer, const tile::Statement& statement) {
    thread::Block code;
    for (const Feed& feed : outer.lowering.feeds) {
        if (feed.first_use == &statement) {
            const Site site = outer.at_statement(*feed.copies.back());
            const Turn turn = advance(site, feed, code);
            code.push_back(
                site.at(thread::Step{"wait for the loads",
                                     {site.at(thread::MbarrierWait{{feed.full, turn.stage}, turn.parity})}}));
        }
    }
    return code;
}

thread::Block wait_again(const Site& site, const tile::Statement& statement) {
    thread::Block code;
    for (const Feed& feed : site.lowering.feeds) {
        if (feed.last_use == &statement && code.empty()) {
            const Expr count =
                (read_count(site, feed, code) + (2 * feed.stages - 1)) % (int64_t{2} * feed.stages);
            const thread::MbarrierWait wait{{feed.full, simplify(count % feed.stages)},
                                            simplify(count / feed.stages)};
            code.push_back(site.at(
                thread::Step{"keep the work above from sinking past the next wait", {site.at(wait)}}));
        }
    }
    return code;
}

thread::Block release_stages(const Site& outer, const tile::Statement& statement, int earlier) {
    const Site site = outer.at_statement(statement);
    thread::Block code;
    for (const Feed& feed : site.lowering.feeds) {
        if (feed.last_use == &statement) {
            const Expr stage =
                simplify((read_count(site, feed, code) + (feed.stages - 1 - earlier)) % feed.stages);
            code.push_back(site.at(thread::Step{"release the stage", arrivals(site, feed, stage)}));
        }
    }
    return code;
}

}  // namespace warpglass
