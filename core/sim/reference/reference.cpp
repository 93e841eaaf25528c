#include "core/sim/reference/reference.h"

#include <algorithm>
#include <cmath>

#include "core/ir/tile_walk.h"
#include "core/sim/reference/comparison.h"
#include "core/sim/reference/coverage.h"
#include "core/sim/reference/grid.h"
#include "core/sim/reference/interpreter.h"

namespace warpglass {
namespace {

using reference::Device;
using reference::Flaw;
using reference::FlawKind;

constexpr int64_t work_worth_threads = 20'000'000;
constexpr int64_t blocks_worth_threads = 32;  // even if the first has nothing to do

constexpr uint64_t trial_count = 3;
constexpr int64_t most_trial_work = 2'000'000'000;
constexpr size_t most_trial_bytes = size_t{32} << 20;

std::vector<int64_t> in_whole_clusters(std::vector<int64_t> blocks, const tile::Kernel& kernel) {
    if (!kernel.cluster_rank) {
        return blocks;
    }
    std::set<int64_t> all;
    for (const int64_t block : blocks) {
        for (int rank = 0; rank < kernel.cluster_size; ++rank) {
            all.insert(block - (block % kernel.cluster_size) + rank);
        }
    }
    return {all.begin(), all.end()};
}

}  // namespace

Span last_write(const tile::Program& program, const BufferRef& tensor) {
    Span span = tensor->span;
    for (const tile::Kernel& kernel : program.kernels) {
        tile::for_each_statement(kernel.body, [&](const tile::Statement& statement) {
            for (const tile::Access& access : tile::own_accesses(statement)) {
                span = access.writes && storage_of(access.buffer) == tensor ? statement.span : span;
            }
        });
    }
    return span;
}

Reference::Reference(const tile::Program& program, const ScalarValues& scalars,
                     const std::vector<Tensor>& tensors, const ReferenceOptions& options,
                     std::vector<Tensor> first_values)
    : program_(program),
      options_(options),
      spare_bytes_(options.spare_bytes),
      device_(std::make_unique<Device>()) {
    *device_ = {.arch = options.arch,
                .scalars = scalars,
                .usages = reference::find_usages(program),
                .progress = options.progress,
                .trial_seed = options.trial_seed};
    if (options.dithers) {
        device_->nudge = options.nudge;
        std::set<DType>& undithered = device_->undithered.emplace();
        for (const BufferRef& tensor : program.tensors) {
            if (device_->usages.at(tensor.get()).written && storage_bits(tensor->dtype) <= 8) {
                undithered.insert(tensor->dtype);
            }
        }
    }
    size_t bytes = 0;
    for (const Tensor& tensor : tensors) {
        bytes += tensor.bytes.size();
    }
    for (size_t index = 0; index < tensors.size(); ++index) {
        const Buffer* tensor = program.tensors[index].get();
        const reference::Usage& usage = device_->usages.at(tensor);
        const bool is_given = usage.written && !first_values.empty();
        if (bytes <= most_trial_bytes && !options.trial_seed) {
            inputs_.push_back(is_given ? first_values[index] : tensors[index]);
        }
        if (!usage.written) {
            device_->tensors[tensor] = std::make_unique<reference::Storage>(std::span(tensors[index].bytes));
            continue;
        }
        const Flaw unset =
            options.unset.contains(index) ? Flaw(FlawKind::never_stored, static_cast<int>(index)) : Flaw();
        device_->tensors[tensor] = std::make_unique<reference::Storage>(
            is_given ? std::move(first_values[index].bytes) : std::vector(tensors[index].bytes),
            tensor->dtype, usage, unset, spare_bytes_);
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

int64_t Reference::bytes_taken(const tile::Program& program, const std::vector<Shape>& shapes) {
    const std::map<const Buffer*, reference::Usage> usages = reference::find_usages(program);
    int64_t taken = 0;
    for (size_t index = 0; index < shapes.size(); ++index) {
        const Buffer& tensor = *program.tensors[index];
        const int64_t elements = element_count(shapes[index]);
        if (const reference::Usage& usage = usages.at(&tensor); usage.written) {
            const int64_t doubts =
                reference::Storage::doubt_bytes(padded_bytes(tensor.dtype, elements), tensor.dtype, usage);
            taken = saturating_add(taken, saturating_add(doubts, elements / 4));
        }
    }
    return taken;
}

// The first block runs alone, and shows how long all would take.
void Reference::run_kernel(const tile::Kernel& kernel) {
    const reference::Grid grid(kernel, device_->scalars);
    const std::optional<std::vector<int64_t>> sample =
        options_.sample && &kernel == &program_.kernels.back()
            ? std::optional(in_whole_clusters(*options_.sample, kernel))
            : std::nullopt;
    const int64_t count = sample ? std::ssize(*sample) : grid.blocks();
    const auto block_at = [&](int64_t position) { return sample ? (*sample)[position] : position; };
    const auto finished = [&](int64_t /*block*/, const reference::Tally& tally) {
        ++blocks_run_;
        work_ += tally.work;
        flops_ += tally.flops;
        add_wraps(tally, deciding_wraps_);
    };
    if (count == 0) {
        return;
    }
    const reference::Tally first = reference::run_block(*device_, kernel, grid.coordinates(block_at(0)));
    finished(0, first);
    const int64_t work = saturating_multiply(first.work, count);
    gave_up_ = count > 1 && !sample && options_.give_up_above && work > *options_.give_up_above;
    const bool any_order = options_.blocks_are_independent || !reads_a_tensor_it_writes(kernel, program_);
    const bool is_worth_threads = work > work_worth_threads || count > blocks_worth_threads;
    reference::run_blocks(*device_, kernel,
                          {.count = gave_up_ ? 0 : count - 1,
                           .block_at = [&](int64_t position) { return block_at(position + 1); },
                           .finished = finished,
                           .threads = any_order && is_worth_threads ? options_.threads : 1,
                           .activity = say("Running the reference")});
}

std::optional<std::vector<bool>> Reference::written(size_t tensor, int64_t elements) const {
    const Buffer* buffer = program_.tensors[tensor].get();
    const reference::Storage& storage = *device_->tensors.at(buffer);
    if (!device_->usages.at(buffer).written || storage.lost()) {
        return std::nullopt;
    }
    std::vector<bool> written(elements);
    for (int64_t element = 0; element < elements; ++element) {
        written[element] = storage.is_written(buffer->dtype, element);
    }
    return written;
}

std::vector<FlawCount> Reference::flaws(size_t tensor) const {
    const Buffer* buffer = program_.tensors[tensor].get();
    const reference::Storage& storage = *device_->tensors.at(buffer);
    const int64_t cells = storage_bits(buffer->dtype) / device_->usages.at(buffer).narrowest_bits;
    std::map<std::pair<FlawKind, int>, int64_t> counts;
    storage.tensor_doubts().for_each_flaw([&](int64_t cell, Flaw flaw) {
        const Bits bits = load_element(storage.bytes().data(), buffer->dtype, cell / cells);
        if (cell % cells == 0 && (flaw.kind() != FlawKind::not_a_number || is_integer(buffer->dtype) ||
                                  std::isnan(to_double(bits, buffer->dtype)))) {
            ++counts[{std::min(flaw.kind(), FlawKind::wrapped), flaw.place()}];
        }
    });
    std::vector<FlawCount> flaws;
    for (const auto& [flaw, count] : counts) {
        flaws.push_back({flaw.first, flaw.second, count});
    }
    return flaws;
}

std::vector<uint8_t> Reference::take_result(size_t tensor) {
    return device_->tensors.at(program_.tensors[tensor].get())->take_bytes();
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
        return {.reason = say("The reference would take too long, and a sample cannot stand for all blocks. "
                              "Judge a smaller problem.")};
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
                                       .sample = options_.sample,
                                       .blocks_are_independent = options_.blocks_are_independent,
                                       .threads = options_.threads,
                                       .trial_seed = trial << 48,
                                       .progress = options_.progress};
        if (trials.emplace_back(program_, device_->scalars, inputs_, options).fault()) {
            return judgement;
        }
    }
    return compare(tensors, trials);
}

Judgement Reference::compare(const std::vector<Tensor>& tensors, const std::list<Reference>& trials) const {
    reference::Comparison comparison(options_.sample.has_value());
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
