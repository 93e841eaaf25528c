#include "core/sim/reference/reference.h"

#include <algorithm>
#include <set>

#include "core/ir/tile_walk.h"
#include "core/sim/random.h"
#include "core/sim/reference/comparison.h"
#include "core/sim/reference/grid.h"
#include "core/sim/reference/interpreter.h"
#include "core/sim/reference/survey.h"

namespace warpglass {
namespace {

using reference::Device;

constexpr int64_t fewest_sampled_blocks = 4;
constexpr int64_t work_worth_threads = 20'000'000;

constexpr uint64_t trial_count = 3;
constexpr int64_t most_trial_work = 2'000'000'000;
constexpr size_t most_trial_bytes = size_t{32} << 20;

std::map<const Buffer*, reference::Usage> find_usages(const tile::Program& program) {
    std::map<const Buffer*, reference::Usage> usages;
    const auto note = [&](const BufferRef& buffer, bool writes) {
        const BufferRef& owner = storage_of(buffer);
        reference::Usage& usage = usages[owner.get()];
        usage.narrowest_bits =
            std::min({usage.narrowest_bits, storage_bits(buffer->dtype), storage_bits(owner->dtype)});
        usage.mixes_dtypes = usage.mixes_dtypes || buffer->dtype != owner->dtype;
        usage.written = usage.written || writes;
    };
    for (const BufferRef& tensor : program.tensors) {
        note(tensor, false);
    }
    for (const tile::Kernel& kernel : program.kernels) {
        for (const tile::Access& access : tile::all_accesses(kernel.body)) {
            note(access.buffer, access.writes);
        }
    }
    return usages;
}

bool reads_a_tensor_it_writes(const tile::Kernel& kernel, const tile::Program& program) {
    return std::ranges::any_of(program.tensors, [&](const BufferRef& tensor) {
        return tile::writes(kernel.body, tensor) && tile::reads(kernel.body, tensor);
    });
}

// The first and the last block, then the ragged ones, then any.
std::vector<int64_t> choose_sample(int64_t wanted, int64_t blocks, std::vector<int64_t> ragged,
                                   uint64_t seed) {
    ragged.insert(ragged.begin(), {0, blocks - 1});
    std::set<int64_t> chosen(ragged.begin(), ragged.begin() + std::min(wanted, std::ssize(ragged)));
    Random random(seed, "sample");
    while (std::ssize(chosen) < wanted) {
        chosen.insert(random.below(blocks));
    }
    return {chosen.begin(), chosen.end()};
}

Span last_write(const tile::Program& program, const BufferRef& tensor) {
    Span span;
    for (const tile::Kernel& kernel : program.kernels) {
        tile::for_each_statement(kernel.body, [&](const tile::Statement& statement) {
            for (const tile::Access& access : tile::own_accesses(statement)) {
                span = access.writes && storage_of(access.buffer) == tensor ? statement.span : span;
            }
        });
    }
    return span;
}

}  // namespace

Reference::Reference(const tile::Program& program, const ScalarValues& scalars,
                     const std::vector<Tensor>& tensors, const ReferenceOptions& options)
    : program_(program), options_(options), device_(std::make_unique<Device>()) {
    *device_ = {.arch = options.arch,
                .scalars = scalars,
                .usages = find_usages(program),
                .progress = options.progress,
                .trial_seed = options.trial_seed};
    size_t bytes = 0;
    for (size_t index = 0; index < tensors.size(); ++index) {
        const Buffer* tensor = program.tensors[index].get();
        device_->tensors[tensor] =
            std::make_unique<reference::Storage>(tensors[index].bytes, device_->usages.at(tensor));
        bytes += tensors[index].bytes.size();
    }
    if (bytes <= most_trial_bytes && !options.trial_seed) {
        inputs_ = tensors;
    }
    try {
        for (const tile::Kernel& kernel : program.kernels) {
            if (const auto& observer = options.observer;
                observer && &kernel == &program.kernels.at(observer->kernel)) {
                reference::run_block(*device_, kernel, observer->block, &*observer);
                break;
            }
            if (!gave_up_) {
                run_kernel(kernel);
            }
        }
    } catch (const UserError& error) {
        fault_ = error.diagnostic();
    }
}

Reference::~Reference() = default;

// The first block runs alone, and shows how long all would take.
void Reference::run_kernel(const tile::Kernel& kernel) {
    const int64_t blocks = reference::Grid(kernel, device_->scalars).blocks();
    if (blocks == 0) {
        return;
    }
    const reference::Tally first = reference::run_block(*device_, kernel, {0, 0, 0});
    ++blocks_run_;
    work_ += first.work;
    int64_t block_work = first.work;
    const auto takes_more_than = [&](std::optional<int64_t> work) {
        return work && saturating_multiply(block_work, blocks) > *work;
    };
    reference::Survey survey{.dependence = say("the program launches more than one kernel")};
    const bool wants_sample =
        options_.blocks ? *options_.blocks < blocks : takes_more_than(options_.sample_above);
    if (wants_sample && program_.kernels.size() == 1) {
        survey = reference::survey(*device_, kernel);
        if (first.flops > 0 && survey.flops > 0) {
            block_work = static_cast<int64_t>(survey.flops / static_cast<double>(blocks) / first.flops *
                                              static_cast<double>(first.work)) +
                         1;
        }
    }
    if (wants_sample && !survey.dependence) {
        const int64_t fewest = fewest_sampled_blocks + std::ssize(survey.ragged_blocks);
        const int64_t wanted =
            options_.blocks.value_or(std::max(fewest, options_.sample_above.value_or(0) / block_work));
        if (wanted < blocks) {
            sample_ =
                choose_sample(std::max<int64_t>(wanted, 1), blocks, survey.ragged_blocks, options_.seed);
        }
    } else if (wants_sample) {
        why_no_sample_ = survey.dependence;
        gave_up_ = takes_more_than(options_.give_up_above);
    }
    double flops = first.flops;
    const auto finished = [&](int64_t /*block*/, const reference::Tally& tally) {
        ++blocks_run_;
        work_ += tally.work;
        flops += tally.flops;
    };
    const bool any_order = !survey.dependence || !reads_a_tensor_it_writes(kernel, program_);
    const int64_t count = sample_ ? std::ssize(*sample_) : blocks;
    reference::run_blocks(
        *device_, kernel,
        {.count = gave_up_ ? 0 : count - 1,
         .block_at = [&](int64_t turn) { return sample_ ? (*sample_)[turn + 1] : turn + 1; },
         .finished = finished,
         .in_parallel = any_order && takes_more_than(work_worth_threads),
         .activity = say("Running the reference")});
    flops_ = sample_ || gave_up_ ? survey.flops : flops_ + flops;
}

void Reference::copy_results(std::vector<Tensor>& tensors) const {
    for (size_t index = 0; index < tensors.size(); ++index) {
        const Buffer* tensor = program_.tensors[index].get();
        if (device_->usages.at(tensor).written) {
            const std::span<const uint8_t> bytes = device_->tensors.at(tensor)->bytes();
            tensors[index].bytes.assign(bytes.begin(), bytes.end());
        }
    }
}

Judgement Reference::judge(const std::vector<Tensor>& tensors) const {
    if (gave_up_) {
        return {.reason =
                    say("The reference would take too long, and a sample cannot stand for all blocks: {0}. "
                        "Judge a smaller problem.",
                        why_no_sample_.value_or(Message{}))};
    }
    if (fault_ && fault_->code == Code::timeout) {
        return {.reason =
                    say("The reference, which runs blocks one after another, did not get past line {0}.",
                        fault_->span.line)};
    }
    if (fault_) {
        return {.reason = say("The reference stopped at a fault on line {0}.", fault_->span.line),
                .diagnostics = {*fault_}};
    }
    Judgement judgement = compare(tensors, {});
    if (judgement.verdict != Verdict::unjudged || inputs_.empty() || work_ > most_trial_work) {
        return judgement;
    }
    std::list<Reference> trials;
    for (uint64_t trial = 0; trial < trial_count; ++trial) {
        const ReferenceOptions options{.arch = options_.arch,
                                       .blocks = sample_ ? std::optional(std::ssize(*sample_)) : std::nullopt,
                                       .seed = options_.seed,
                                       .trial_seed = trial << 48,
                                       .progress = options_.progress};
        if (trials.emplace_back(program_, device_->scalars, inputs_, options).fault()) {
            return judgement;
        }
    }
    return compare(tensors, trials);
}

Judgement Reference::compare(const std::vector<Tensor>& tensors, const std::list<Reference>& trials) const {
    reference::Comparison comparison(sample_.has_value());
    for (size_t index = 0; index < tensors.size(); ++index) {
        const BufferRef& tensor = program_.tensors[index];
        if (!device_->usages.at(tensor.get()).written) {
            continue;
        }
        reference::Expectation expectation{.tensor = index,
                                           .name = tensor->name,
                                           .span = last_write(program_, tensor),
                                           .storage = *device_->tensors.at(tensor.get())};
        for (const Reference& trial : trials) {
            expectation.trials.push_back(trial.device_->tensors.at(tensor.get()).get());
        }
        comparison.add(expectation, tensors[index]);
    }
    Judgement judgement = std::move(comparison).conclude();
    judgement.blocks_judged = blocks_run_;
    return judgement;
}

}  // namespace warpglass
