// Statements and expressions that each thread runs for itself: outside a parallel loop, or as one iteration
// of it. Every access that is not proven in range is masked here.
#pragma once

#include <vector>

#include "core/layout/partition.h"
#include "core/lower/codegen/site.h"

namespace warpglass {

class ScalarCode {
public:
    explicit ScalarCode(const Site& site, Iteration iteration = {}, Expr performs_effects = boolean(true));

    // From now on, this element is found in registers.
    void redirect(tile::Access element, thread::Address registers, bool is_masked);

    Expr value(const Expr& expr) const;
    thread::Address address(const tile::Access& element) const;
    Expr is_inside(const tile::Access& element) const;
    const Expr& performs_effects() const { return performs_effects_; }

    thread::Block statements(const tile::Block& block) const;
    thread::Block statement(const tile::Statement& statement) const;

    // A plain store, or for a part of a byte in memory an atomic one.
    thread::Statement store(const thread::Address& target, const Expr& value, const Site& site) const;

    thread::Address barrier(const tile::BarrierSlot& slot) const;

private:
    struct Redirection {
        tile::Access element;
        thread::Address registers;
        bool is_masked = false;
    };

    const Redirection* redirection_of(const tile::Access& element) const;
    Expr lower_loads(const Expr& expr) const;
    Expr may_change(const tile::Access& element) const;
    thread::Block atomic(const tile::Atomic& atomic, const Site& site) const;
    thread::Block foreign_call(const ForeignCall& call, const Site& site) const;
    thread::Block vector_loop(const tile::For& loop, const Site& site) const;
    thread::Block serial_loop(const tile::For& loop, const Site& site) const;

    const Site& site_;
    Iteration iteration_;
    Expr performs_effects_;
    std::vector<Redirection> redirections_;
};

// A T.vectorized loop that can be one run: it counts from 0 to a power of two, and holds only assignments.
bool is_one_run(const tile::Statement& statement);

}  // namespace warpglass
