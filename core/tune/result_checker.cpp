#include "core/tune/result_checker.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "core/ir/tile_text.h"
#include "core/ir/tile_walk.h"
#include "core/sim/reference/coverage.h"
#include "core/sim/reference/reference.h"
#include "core/tune/scratch.h"

namespace warpglass::tune {
namespace {

// In the reference's units of work.
constexpr int64_t sample_work = 600'000'000;
constexpr int64_t most_reference_work = 30'000'000'000;

constexpr size_t most_problems = 4;
constexpr int64_t most_compared = int64_t{1} << 21;

int coarsest_float_bits(const tile::Program& program) {
    int coarsest = 0;
    const auto note = [&](const BufferRef& buffer) {
        if (is_float(buffer->dtype)) {
            coarsest = std::min(coarsest == 0 ? 64 : coarsest, storage_bits(buffer->dtype));
        }
    };
    std::ranges::for_each(program.tensors, note);
    for (const tile::Kernel& kernel : program.kernels) {
        std::ranges::for_each(kernel.buffers, note);
    }
    return coarsest;
}

// As a share of the tensor's largest value. The references are the fine test; this one finds another job.
double allowed_difference(int coarsest_bits) {
    if (coarsest_bits == 0) {
        return 0;
    }
    return coarsest_bits <= 8 ? 0.25 : (coarsest_bits <= 16 ? 0.03 : 0.002);
}

std::optional<Diagnostic> first_error(const Judgement& judgement) {
    const auto error = std::ranges::find(judgement.diagnostics, Severity::error, &Diagnostic::severity);
    return error != judgement.diagnostics.end() ? std::optional(*error) : std::nullopt;
}

}  // namespace

std::optional<Message> difference_between(const std::string& name, const Tensor& found,
                                          const Tensor& standard, int coarsest_bits) {
    if (found.shape != standard.shape) {
        return say("`{0}` has another shape than the first right candidate gave it.", name);
    }
    const int64_t count = element_count(found.shape);
    double largest = 0;
    double worst = 0;
    int64_t worst_at = 0;
    for (int64_t index = 0; index < count; index += (count / most_compared) | 1) {
        const double ours = value_of(found, index);
        const double theirs = value_of(standard, index);
        largest = std::isfinite(theirs) ? std::max(largest, std::abs(theirs)) : largest;
        if (ours != theirs && !(std::isnan(ours) && std::isnan(theirs)) && !std::isnan(worst) &&
            !(std::abs(ours - theirs) <= worst)) {
            worst = std::abs(ours - theirs);
            worst_at = index;
        }
    }
    // An integer that is rounded from a float may go either way.
    const double one_step = !is_float(found.dtype) && coarsest_bits > 0 ? 1 : 0;
    if (worst <= std::max(one_step, allowed_difference(coarsest_bits) * largest)) {
        return std::nullopt;
    }
    return say(
        "Element {0} of `{1}` is {2}, and the first right candidate made it {3}. These values change the "
        "result.",
        worst_at, name, value_of(found, worst_at), value_of(standard, worst_at));
}

ResultChecker::ResultChecker(RunOptions options) : options_(std::move(options)) {
    options_.progress.advanced = nullptr;
}

std::shared_ptr<const Reference> ResultChecker::reference_for(const tile::Program& program,
                                                              const Problem& problem, Arch arch) const {
    const Coverage coverage = choose_coverage(
        program, problem.bound.scalars, problem.tensors,
        {.surveying = {.arch = arch, .threads = problem.threads, .progress = options_.progress},
         .sample_above = sample_work,
         .sample_work = sample_work,
         .seed = options_.seed});
    return std::make_shared<Reference>(
        program, problem.bound.scalars, problem.tensors,
        ReferenceOptions{.arch = arch,
                         .sample = coverage.sample,
                         .blocks_are_independent = coverage.blocks_are_independent(),
                         .give_up_above = most_reference_work,
                         .threads = problem.threads,
                         .progress = options_.progress});
}

std::shared_ptr<const Posed> ResultChecker::pose(const Report& report) {
    const tile::Program& program = report.program.value();
    const std::vector<std::string> signature = signature_of(program, true);
    const std::scoped_lock lock(posing_);
    if (const auto found = problems_.find(signature); found != problems_.end()) {
        return found->second;
    }
    if (problems_.size() == most_problems) {
        problems_.erase(problems_.begin());
    }
    // A worker outlives a search, so the name must not be that of an earlier one's problem.
    std::random_device entropy;
    auto posed = std::make_shared<Posed>(Posed{(uint64_t{entropy()} << 32) | entropy(), program,
                                               pose_problem(report, options_), written_tensors(program)});
    posed->reference = std::async(std::launch::async, [this, &own = *posed, arch = report.arch] {
        return reference_for(own.program, own.problem, arch);
    });
    return problems_[signature] = posed;
}

std::vector<uint64_t> ResultChecker::known_digests() const {
    const std::scoped_lock lock(mutex_);
    std::vector<uint64_t> digests;
    for (const auto& finding : findings_) {
        digests.push_back(finding.first);
    }
    return digests;
}

Finding ResultChecker::check(const Report& report, const Posed& posed, TrialRun run) {
    std::packaged_task<Finding()> finder([&] { return find(report, posed, std::move(run.written)); });
    std::unique_lock lock(mutex_);
    const auto [entry, is_new] = findings_.emplace(run.digest, finder.get_future());
    const std::shared_future<Finding> finding = entry->second;
    lock.unlock();
    if (is_new) {
        finder();
    }
    return finding.get();
}

Finding ResultChecker::find(const Report& report, const Posed& posed, std::vector<Tensor> written) {
    ensure(written.size() == posed.written.size(), "a result that is not known comes with its tensors");
    const tile::Program& program = report.program.value();
    std::unique_lock lock(mutex_);
    const std::shared_ptr<const Standard> standard = standard_;
    lock.unlock();

    // A reference looks only at the tensors that are written.
    std::vector<Tensor> tensors(program.tensors.size());
    for (size_t index = 0; index < written.size(); ++index) {
        tensors.at(posed.written[index]) = std::move(written[index]);
    }
    for (const size_t index :
         standard && standard->verdict != Verdict::order_dependent ? posed.written : std::vector<size_t>()) {
        const std::string& name = program.tensors[index]->name;
        const auto theirs = standard->results.find(name);
        if (theirs == standard->results.end()) {
            continue;
        }
        if (const auto difference =
                difference_between(name, tensors[index], theirs->second, coarsest_float_bits(program))) {
            return {Verdict::mismatch, Diagnostic{.code = Code::evaluation, .message = *difference}};
        }
    }

    Judgement judgement = posed.reference.get()->judge(tensors);
    const bool is_cleared = !first_error(judgement) && (judgement.verdict != Verdict::unjudged ||
                                                        (standard && standard->verdict == Verdict::unjudged));
    if (!is_cleared && tile::to_text(program) != tile::to_text(posed.program)) {
        judgement = reference_for(program, posed.problem, report.arch)->judge(tensors);
    }
    if (const std::optional<Diagnostic> error = first_error(judgement)) {
        return {Verdict::mismatch, error};
    }
    if (judgement.verdict == Verdict::unjudged && standard && standard->verdict != Verdict::unjudged) {
        return {Verdict::unjudged, Diagnostic{.code = Code::limit, .message = judgement.reason}};
    }
    if (!standard) {
        auto first = std::make_shared<Standard>(Standard{.verdict = judgement.verdict});
        for (const size_t index : posed.written) {
            if (!is_scratch(program, program.tensors[index])) {
                first->results[program.tensors[index]->name] = std::move(tensors[index]);
            }
        }
        lock.lock();
        standard_ = standard_ ? standard_ : first;
    }
    return {judgement.verdict};
}

}  // namespace warpglass::tune
