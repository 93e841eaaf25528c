#include "core/tune/prediction.h"

#include <algorithm>
#include <atomic>
#include <random>
#include <set>

#include <mutex>
#include "core/estimate/estimate.h"
#include "core/support/parallel.h"
#include "core/tune/compiled_candidate.h"

namespace warpglass::tune {
namespace {

constexpr size_t most_sampled = 600;
constexpr size_t climbing_rounds = 3;
constexpr size_t climbers = 6;

// Two candidates with the same one have the same code and launch.
size_t digest_of(const Report& report) {
    std::string program = report.cuda.text;
    for (const Launch& launch : report.plan.value().launches) {
        for (const Expr& extent : launch.grid) {
            program += ' ' + to_text(extent);
        }
    }
    return std::hash<std::string>{}(program);
}

class Prediction {
public:
    Prediction(const std::string& source, const TuneOptions& options, const Space& space, Arch arch,
               const estimate::Gpu& gpu)
        : source_(source),
          options_(options),
          compile_(options.compile),
          space_(space),
          gpu_(gpu),
          run_{.inputs = options.inputs, .seed = options.seed} {
        compile_.arch = arch;
        compile_.progress = options.progress;
    }

    std::vector<Candidate> run() && {
        std::mt19937_64 random(0);  // NOLINT(cert-msc32-c, cert-msc51-cpp): a search must be repeatable
        const size_t size = space_.size();
        const size_t most = std::max(most_sampled, options_.budget.value_or(0));
        add(space_.start());
        for (size_t index = 0; index < std::min(size, most); ++index) {
            add(space_.at(size <= most ? index : random() % size));
        }
        decide();
        for (size_t round = 0; size > most && round < climbing_rounds; ++round) {
            add_neighbours_of_the_best();
            decide();
        }
        return std::move(candidates_);
    }

private:
    void add(const Point& point) {
        if (known_.insert(point).second) {
            candidates_.push_back({point, space_.settings_at(point)});
        }
    }

    void add_neighbours_of_the_best() {
        std::vector<Candidate> best = candidates_;
        std::ranges::stable_sort(best, {}, [](const Candidate& each) {
            return std::pair(each.reason.has_value(), each.estimated_seconds);
        });
        best.resize(std::min(best.size(), climbers));
        for (const Candidate& each : best) {
            for (size_t knob = 0; knob < each.point.size(); ++knob) {
                const Knob& turned = space_.knobs[knob];
                Point neighbour = each.point;
                for (neighbour[knob] = 0;
                     turned.source != ValueSource::configurations && neighbour[knob] < turned.values.size();
                     ++neighbour[knob]) {
                    add(neighbour);
                }
            }
        }
    }

    void decide() {
        const size_t first = digests_.size();
        digests_.resize(candidates_.size());
        std::atomic<size_t> done = first;
        in_parallel(candidates_.size() - first, usable_cores(), [&](size_t offset) {
            Candidate& candidate = candidates_[first + offset];
            const CompiledCandidate compiled = compile_point(source_, compile_, space_, candidate.point);
            candidate.reason = compiled.pruned;
            if (!candidate.reason) {
                const auto found = try_estimate(compiled.report, gpu_, estimate::Detail::time, run_);
                candidate.standing = Standing::estimated;
                candidate.estimated_seconds = found ? found->seconds : 0;
                digests_[first + offset] = digest_of(compiled.report);
            }
            if (const std::scoped_lock lock(mutex_); options_.progress.advanced) {
                options_.progress.advanced(
                    say("Estimating the candidates"),
                    static_cast<double>(++done) / static_cast<double>(candidates_.size()));
            }
        });
        for (size_t index = first; index < candidates_.size(); ++index) {
            Candidate& candidate = candidates_[index];
            const size_t original =
                candidate.reason ? index : originals_.emplace(digests_[index], index).first->second;
            if (original != index) {
                candidate.standing = Standing::pruned;
                candidate.reason = {.code = Code::suspicious,
                                    .message = say("Its code is the same as with {0}.",
                                                   settings_text(space_, candidates_[original].values))};
            }
        }
    }

    const std::string& source_;
    const TuneOptions& options_;
    CompileOptions compile_;
    const Space& space_;
    const estimate::Gpu& gpu_;
    RunOptions run_;
    std::set<Point> known_;
    std::vector<Candidate> candidates_;
    std::vector<size_t> digests_;  // of those that are decided
    std::map<size_t, size_t> originals_;
    std::mutex mutex_;
};

}  // namespace

std::vector<Candidate> predict_candidates(const std::string& source, const TuneOptions& options,
                                          const Space& space, Arch arch, const estimate::Gpu& gpu) {
    return Prediction(source, options, space, arch, gpu).run();
}

}  // namespace warpglass::tune
