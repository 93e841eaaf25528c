// Where thread code is being generated, and short ways to write it.
#pragma once

#include <functional>
#include <string>
#include <utility>

#include "core/lower/lowering.h"

namespace warpglass {

// What the kernel does once: before its first statement, and after its last.
struct Prologue {
    thread::Block declarations;
    thread::Block barrier_setup;  // run by one thread
    thread::Block closing;

    // A loop that only keeps wgmmas in flight has time for other work, in each iteration.
    bool has_spare_time = false;
    thread::Block in_spare_time;
};

struct Site {
    Lowering& lowering;
    Prologue& prologue;
    ThreadRange threads;  // those that reach this place
    bool in_loop = false;
    Span span;
    PathStep* step = nullptr;  // of the operation being lowered
    std::string title;

    template <typename Node>
    thread::Statement at(Node node) const {
        return {std::move(node), span};
    }

    Expr thread_index() const { return use(lowering.source.thread_index); }
    Site at_statement(const tile::Statement& statement) const;

    thread::Statement as_step(thread::Block body) const;
    thread::Statement declare(const BufferRef& fragment) const;

    // These leave out what is not needed: a constant condition, a loop of one trip.
    thread::Block when(const Expr& condition, thread::Block body, thread::Block otherwise = {}) const;
    thread::Block repeat(const Var& index, thread::Block body, bool unrolled = true) const;

    // Code for some of the threads, given each one's number among them.
    thread::Block on_threads(ThreadRange some, const std::function<thread::Block(const Expr&)>& body) const;
    thread::Block on_first_thread(thread::Block body) const;

    // With a producer: a barrier within each of so many equal groups of whole warpgroups.
    thread::Block sync_groups(int groups) const;

    // A new array of mbarriers, initialised in the prologue.
    BufferRef new_barriers(std::string name, const std::vector<int>& arrive_counts) const;

    void note(Message message, std::vector<Fix> fixes = {}) const;
    void explain(Message detail, Rule rule) const { warpglass::explain(*step, std::move(detail), rule); }
};

void append(thread::Block& block, thread::Block more);

Expr is_among(const Expr& thread_index, ThreadRange threads);

// bar.sync for exactly these threads; one thread alone needs none.
thread::Block barrier_for(Lowering& lowering, ThreadRange threads, Span span);

// The author's own number, except for 0, which is the whole block's.
int hardware_barrier(Lowering& lowering, int authors_number, Span span);

}  // namespace warpglass
