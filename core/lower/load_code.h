// Asynchronous copies from global to shared memory: issuing them, and waiting for a group of them.
#pragma once

#include <optional>
#include <vector>

#include "core/lower/load_selection.h"
#include "core/lower/scalar_code.h"

namespace warpglass {

// An offset as TMA takes it, in 32 bits.
Expr as_coordinate(const Expr& offset);

// For use within a Step. `bindings` replace variables that the copy's offsets use.
thread::Block issue_cp_async(const Site& site, const Iteration& bindings, const tile::Copy& copy,
                             const LoadPlan& plan);
thread::Block issue_tma(const Site& site, const Iteration& bindings, const tile::Copy& copy,
                        const LoadPlan& plan, const thread::Address& barrier, bool arrives);

thread::Block issue_multicast(const Site& site, const tile::Copy& copy, const thread::Address& barrier);

// For one thread, which commits it as a group.
thread::Block issue_store(const Site& site, const tile::Copy& copy, const LoadPlan& plan);

// Copies that are issued together and waited for together, in one or more stages.
class LoadGroup {
public:
    LoadGroup(const Site& site, const std::vector<const tile::Statement*>& copies, int stages);

    bool uses_only_tma() const;

    // One Step for each copy, into the given stage of its target.
    thread::Block issue(const Iteration& bindings, const Expr& stage) const;

    // Closes a stage's cp.async group, also where nothing was issued, so that groups can be counted.
    thread::Block commit() const;

    // `uses` counts the earlier uses of the stage in this run of the loop.
    thread::Block wait(const Expr& stage, const Expr& uses) const;

    void record_path() const;

private:
    struct Member {
        const tile::Statement* statement = nullptr;
        LoadPlan plan;
    };

    bool uses(LoadEngine engine) const;

    const Site& site_;
    std::vector<Member> members_;
    int stages_;
    BufferRef barriers_;
    BufferRef phases_;  // a bit for each stage, where the group may run more than once
};

}  // namespace warpglass
