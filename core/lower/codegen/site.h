// Where thread code is being generated, and short ways to write it.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "core/analysis/uniformity.h"
#include "core/ir/index.h"
#include "core/ir/thread_walk.h"
#include "core/lower/storage.h"

namespace warpglass {

// The kernel that is being written.
struct KernelCode {
    const tile::Kernel& source;
    const Context& context;
    Uniformity uniformity;
    std::set<BufferRef> written_tensors;

    thread::Kernel kernel;
    thread::Block declarations;
    std::map<BufferRef, BufferRef> buffers;  // those of tile IR, as thread IR has them
    std::map<BufferRef, BufferRef>
        counters;            // for an array of mbarriers, the register that tracks its phases
    std::set<Var> unrolled;  // the variables of loops, which unrolling makes constant
    Var warpgroup;           // with a producer: the thread's, in a form that is uniform to ptxas
    std::map<int, std::vector<std::string>> opcodes;  // by step of the path
};

struct Site {
    KernelCode& code;
    ThreadRange threads;  // those that reach this place
    Span span;
    int step = 0;  // of the path
    bool in_step = false;
    std::map<BufferRef, Expr> stages;  // the ones in use; the first where absent

    const tile::For* streaming = nullptr;  // the innermost loop, if its threads wait for their own loads

    const tile::Kernel& kernel() const { return code.source; }
    const Target& target() const { return code.context.target; }
    const Rules& rules() const { return code.context.rules; }
    const Storage& storage(const BufferRef& buffer) const { return kernel().storage.at(buffer); }
    const BufferRef& lowered(const BufferRef& buffer) const { return code.buffers.at(buffer); }
    Expr thread_index() const { return use(kernel().thread_index); }
    Expr warpgroup() const { return code.warpgroup ? use(code.warpgroup) : thread_index() / warpgroup_size; }

    Site at_statement(const tile::Statement& statement) const;

    // `position` is within the stage in use.
    thread::Address address(const BufferRef& buffer, const Expr& position) const;

    // It starts at 0, and is made when it is first asked for.
    thread::Address counter(const BufferRef& barriers, const std::string& name) const;

    template <typename Node>
    thread::Statement at(Node node) const {
        return {std::move(node), span};
    }

    // Barriers are derived between Steps. Within one, there are no more. The title is the path step's if
    // empty.
    thread::Block as_step(thread::Block body, const std::string& title = "") const;

    // Nothing for shared memory, which the kernel allocates.
    thread::Block declare(const BufferRef& buffer) const;

    // These leave out what is not needed: a constant condition, a loop of one trip.
    thread::Block when(const Expr& condition, thread::Block body, thread::Block otherwise = {}) const;
    thread::Block repeat(const Var& index, thread::Block body, bool unrolled = true) const;

    // Code for some of the threads, given each one's number among them.
    thread::Block on_threads(ThreadRange some, const std::function<thread::Block(const Expr&)>& body) const;
    thread::Block on_first_thread(thread::Block body) const;

    void note(Message message) const { code.context.remarks.note(step, span, std::move(message)); }
};

Expr is_among(const Expr& thread_index, ThreadRange threads);

}  // namespace warpglass
