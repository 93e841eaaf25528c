#include "core/debug/setting.h"

#include <algorithm>
#include <limits>

#include "core/debug/schedule.h"
#include "core/driver/foreign.h"
#include "core/ir/tile_walk.h"
#include "core/run/problem.h"
#include "core/sim/machine/naming.h"

namespace warpglass::debug {
namespace {

namespace op = machine::op;

template <typename... Kinds>
bool is_among(const auto& action) {
    return (std::holds_alternative<Kinds>(action) || ...);
}

bool is_instruction(const machine::Program& program, const machine::Action& action) {
    if (const auto* load = std::get_if<op::Load>(&action)) {
        return program.arrays[load->source.array].buffer->scope != Scope::local;
    }
    if (const auto* other = std::get_if<op::Flat>(&action)) {
        return !is_among<flat::Calculate, flat::ReadClock, flat::Jump, flat::JumpByIndex, flat::Exit,
                         flat::Gather, flat::Part, flat::ReadVotes, flat::UseResults>(
            other->instruction->action);
    }
    return !is_among<op::Compute, op::Branch, op::Otherwise, op::Join, op::Break, op::EnterLoop, op::TestLoop,
                     op::Repeat, op::Assign, op::Declare, op::Leave, op::EnterWorkItems, op::TakeWorkItem>(
        action);
}

std::map<int, int> first_lines_of(const tile::Kernel& kernel) {
    std::map<int, int> lines;
    tile::for_each_statement(kernel.body, [&](const tile::Statement& statement) {
        if (const auto* loop = std::get_if<tile::Parallel>(&statement.node)) {
            tile::for_each_statement(loop->body, [&](const tile::Statement& inner) {
                lines.emplace(inner.span.line, statement.span.line);
            });
        }
    });
    tile::for_each_statement(kernel.body, [&](const tile::Statement& statement) {
        const Span& span = statement.span;
        for (int line = span.line + 1; line <= span.end_line && tile::child_blocks(statement).empty();
             ++line) {
            lines.emplace(line, lines.contains(span.line) ? lines[span.line] : span.line);
        }
    });
    lines.erase(0);
    return lines;
}

// The report has none for a thread's own buffers, which keep their names and their order.
std::vector<Placement> placements_in(const Setting& setting) {
    const BoundLaunch& launch = setting.bound_launch();
    std::vector<Placement> placements;
    for (const Placement& first : setting.report->placements) {
        if (first.launch == launch.launch && launch.variant <= first.later_variants.size()) {
            placements.push_back(launch.variant == 0 ? first : first.later_variants[launch.variant - 1]);
        }
    }
    for (const BufferRef& buffer : setting.source().buffers) {
        const auto array = std::ranges::find_if(setting.program->arrays, [&](const machine::Array& one) {
            return one.buffer->scope == Scope::local && one.buffer->name == buffer->name &&
                   one.buffer->dtype == buffer->dtype &&
                   std::ranges::count(placements, one.buffer, &Placement::lowered) == 0;
        });
        if (buffer->scope == Scope::local && array != setting.program->arrays.end()) {
            placements.push_back({.buffer = buffer, .lowered = array->buffer, .launch = launch.launch});
        }
    }
    return placements;
}

// A block is stepped through alone, not among the turns of a persistent one.
std::shared_ptr<const LaunchPlan> without_persistence(LaunchPlan plan) {
    for (Launch& launch : plan.launches) {
        for (Variant& variant : launch.variants) {
            if (variant.kernel.tile_order) {
                variant.kernel.tile_order->persistent = false;
            }
        }
    }
    return std::make_shared<const LaunchPlan>(std::move(plan));
}

SettingPtr with_landmarks(Setting setting) {
    const machine::Program* const program = setting.program.get();
    setting.landmarks.clear();
    for (const machine::Operation& operation : program->operations) {
        // The end of a branch is no place to stop at.
        const bool continues = is_among<op::Otherwise, op::Join, op::Leave>(operation.action);
        setting.landmarks.push_back({.line = continues ? 0 : setting.statement_line(operation.span.line),
                                     .role = operation.role ? operation.role->first : -1,
                                     .is_instruction = is_instruction(*program, operation.action)});
    }
    return std::make_shared<const Setting>(std::move(setting));
}

SettingPtr translated(Setting setting) {
    setting.program = std::make_shared<const machine::Program>(
        machine::translate(*setting.plan, setting.bound, setting.bound_launch()));
    setting.first_lines = first_lines_of(setting.source());
    setting.placements = placements_in(setting);
    return with_landmarks(std::move(setting));
}

SettingPtr prepare_foreign(const std::shared_ptr<const Report>& report, const RunOptions& options) {
    const ForeignCode& code = *report->foreign->code;
    const machine::Program& program = code.translation->program;
    if (constexpr int most = std::numeric_limits<WarpSet>::digits; program.warp_count() > most) {
        refuse(Code::limit, program.kernel->span,
               say("The debugger follows up to {0} warps, and this cluster has {1}. Use a smaller cluster, "
                   "or run it.",
                   most, program.warp_count()));
    }
    Setting setting{.report = report,
                    .tensors = code.all_tensors(options.inputs),
                    .program = {report, &program},
                    .foreign = &code,
                    .registers = registers_in(code)};
    setting.bound.launches.emplace_back().grid = program.grid;
    return with_landmarks(std::move(setting));
}

}  // namespace

std::array<int64_t, 3> Setting::indices_of(int64_t block) const {
    return machine::block_indices(*program, block);
}

int64_t Setting::block_at(const std::array<int64_t, 3>& indices) const {
    return indices[0] + (grid()[0] * (indices[1] + (grid()[1] * indices[2])));
}

std::string Setting::block_name(int64_t block) const {
    return machine::name_block(*program, block);
}

int Setting::statement_line(int line) const {
    const auto found = first_lines.find(line);
    return found == first_lines.end() ? line : found->second;
}

bool Setting::has_statement(int line) const {
    return std::ranges::find(landmarks, statement_line(line), &Landmark::line) != landmarks.end();
}

bool Setting::blocks_may_depend() const {
    if (foreign != nullptr) {
        return program->has_global_atomics() || program->has_ordered_atomics();
    }
    return std::ranges::any_of(report->program->tensors, [&](const BufferRef& tensor) {
        return tile::writes(source().body, tensor) && tile::reads(source().body, tensor);
    });
}

const Placement* Setting::placement_of(const BufferRef& buffer) const {
    const auto found = std::ranges::find(placements, buffer, &Placement::buffer);
    return found == placements.end() ? nullptr : &*found;
}

SettingPtr prepare(const std::shared_ptr<const Report>& report, const RunOptions& options, size_t launch) {
    if (report && report->foreign && report->foreign->code) {
        return prepare_foreign(report, options);
    }
    if (!report || !report->program || !report->plan) {
        refuse(Code::usage, {}, say("The kernel did not compile, so it cannot run. Fix its errors first."));
    }
    if (report->plan->has_own_grid) {
        return prepare(std::make_shared<const Report>(with_source_grid(*report)), options, launch);
    }
    Problem problem = pose_problem(*report, options);
    if (problem.bound.launches.empty()) {
        refuse(Code::usage, {},
               say("At these sizes the grid is empty, so there is no block to step through."));
    }
    SettingPtr setting = translated({.report = report,
                                     .plan = without_persistence(*report->plan),
                                     .bound = std::move(problem.bound),
                                     .tensors = std::move(problem.tensors)});
    while (setting->launch < std::min(launch, setting->bound.launches.size() - 1)) {
        setting = next_launch(*setting, options.progress);
    }
    return setting;
}

SettingPtr next_launch(const Setting& setting, const Progress& progress) {
    Setting next = setting;
    BoundPlan alone = setting.bound;
    alone.launches = {setting.bound_launch()};
    if (!simulate(setting.report->plan.value(), alone, next.tensors, {.progress = progress}).finished) {
        refuse(Code::usage, setting.source().span,
               say("The kernel on line {0} stops at a fault, so the one after it cannot start. Step through "
                   "that one first.",
                   setting.source().span.line));
    }
    ++next.launch;
    return translated(std::move(next));
}

}  // namespace warpglass::debug
