#include "core/tune/compiled_candidate.h"

#include <algorithm>

#include "core/ir/checked_build.h"
#include "core/tune/scratch.h"

namespace warpglass::tune {
namespace {

// For addresses, counters and operands on their way.
constexpr int64_t spare_registers = 16;

void add_jobs(CompiledCandidate& compiled) {
    const Report& report = compiled.report;
    const LaunchPlan& plan = report.plan.value();
    try {
        const BoundPlan bound = bind_plan(plan, compiled.posed->problem.bound.scalars);
        const LaunchPlan checked = with_bounded_waits(plan);
        compiled.checked = make_job(checked, bound, emit_cuda(checked, report.text));
        compiled.timed = make_job(plan, bound, report.cuda);
        if (bound.launches.empty() || compiled.posed->written.empty()) {
            refuse(Code::shape, {},
                   say("It launches no block or writes no tensor, so there is nothing to time."));
        }
    } catch (const UserError& error) {
        compiled.pruned = error.diagnostic();
    }
}

}  // namespace

// Fragments that are not alive together share registers, and only ptxas knows which. So their sum is held to
// a looser limit than the largest one.
std::optional<Message> register_shortage(const Report& report) {
    const std::vector<tile::Kernel>& kernels = report.program.value().kernels;
    std::vector<int64_t> sums(kernels.size());
    for (const Placement& placement : report.placements) {
        if (!placement.registers) {
            continue;
        }
        const int threads = kernels.at(placement.launch).threads;
        const int64_t limit =
            std::min(max_thread_registers, multiprocessor_registers / placement.registers->thread_count());
        const int64_t needed = registers_taken(*placement.registers, placement.buffer->dtype);
        if (needed + spare_registers > limit) {
            return say("`{0}` alone takes {1} of a thread's {2} registers, so the kernel would spill.",
                       placement.buffer->name, needed, limit);
        }
        int64_t& sum = sums.at(placement.launch);
        sum += placement.registers->thread_count() < threads ? 0 : needed;
        if (sum > 2 * limit) {
            return say(
                "The fragments take {0} registers or more, and a thread has {1}, so the kernel would spill.",
                sum, limit);
        }
    }
    return std::nullopt;
}

CompiledCandidate compile_point(const std::string& source, const CompileOptions& options, const Space& space,
                                const Point& point) {
    CompileOptions own = options;
    own.kernel = space.kernel;
    own.keep_passes = false;
    own.progress.advanced = nullptr;
    for (const auto& [name, value] : space.settings_at(point)) {
        own.settings[name] = value;
    }
    CompiledCandidate compiled{point, compile(source, own)};
    const Report& report = compiled.report;
    if (!report.ok()) {
        const auto error = std::ranges::find(report.diagnostics, Severity::error, &Diagnostic::severity);
        ensure(error != report.diagnostics.end(), "a failed compile has an error");
        compiled.pruned = *error;
    } else if (!space.problem.empty() && signature_of(report.program.value(), false) != space.problem) {
        compiled.pruned = {
            .code = Code::shape,
            .message = say("Its tensors have other shapes or dtypes, so it poses another problem.")};
    } else if (const std::optional<Message> shortage = register_shortage(report);
               shortage && point != space.start()) {
        compiled.pruned = {.code = Code::resources, .message = *shortage};
    }
    return compiled;
}

CompiledCandidate compile_candidate(const std::string& source, const CompileOptions& options,
                                    const Space& space, const Point& point, ResultChecker& checker) {
    CompiledCandidate compiled = compile_point(source, options, space, point);
    if (!compiled.pruned) {
        compiled.posed = checker.pose(compiled.report);
        add_jobs(compiled);
    }
    return compiled;
}

}  // namespace warpglass::tune
