#include "core/debug/hunt.h"

#include <algorithm>
#include <sstream>

#include "core/debug/watch.h"
#include "core/debug/wording.h"
#include "core/inspect/element_flow.h"

namespace warpglass::debug {
namespace {

bool is_in_grid(const Setting& setting, const std::array<int64_t, 3>& indices) {
    return std::ranges::equal(indices, setting.grid(), std::less());
}

// A message names a block as "3" or "(3, 1)". In a race, that of the earlier access comes first.
std::vector<int64_t> blocks_named_in(const Setting& setting, const Message& message) {
    std::vector<int64_t> blocks;
    for (std::string name : arguments_of(message, "{0} in block {1}", 1)) {
        std::ranges::replace_if(name, [](char letter) { return letter < '0' || letter > '9'; }, ' ');
        std::istringstream numbers(name);
        std::array<int64_t, 3> indices{};
        numbers >> indices[0] >> indices[1] >> indices[2];
        if (is_in_grid(setting, indices)) {
            blocks.push_back(setting.block_at(indices));
        }
    }
    return blocks;
}

std::optional<int64_t> block_writing(const Setting& setting, const RunReport* run, const std::string& name,
                                     const Shape& coordinates) {
    const std::vector<BufferRef>& tensors = setting.report->program.value().tensors;
    const auto tensor =
        static_cast<size_t>(std::ranges::find(tensors, name, &Buffer::name) - tensors.begin());
    if (tensor == tensors.size() ||
        !std::ranges::equal(coordinates, setting.tensors[tensor].shape, std::less())) {
        return std::nullopt;
    }
    int64_t position = 0;
    for (size_t axis = 0; axis < coordinates.size(); ++axis) {
        position = (position * setting.tensors[tensor].shape[axis]) + coordinates[axis];
    }
    if (run != nullptr && tensor < run->writers.size() && position < std::ssize(run->writers[tensor])) {
        const int64_t writer = run->writers[tensor][position].block;
        if (writer >= 0 && writer < setting.block_count()) {
            return writer;
        }
    }
    const auto indices = block_storing(*setting.report, name, coordinates);
    return indices && is_in_grid(setting, *indices) ? std::optional(setting.block_at(*indices))
                                                    : std::nullopt;
}

std::vector<int64_t> blocks_that_erred(const Setting& setting, const RunReport& run) {
    for (const TensorJudgement& tensor : run.judgement.tensors) {
        const int64_t count = tensor.wrong > 0 ? element_count(tensor.expected.shape) : 0;
        int64_t position = 0;
        while (position < count && tensor.elements[position] != ElementVerdict::wrong) {
            ++position;
        }
        if (position == count) {
            continue;
        }
        if (const auto block = block_writing(setting, &run, run.tensor_names.at(tensor.tensor),
                                             unflatten(position, tensor.expected.shape))) {
            return {*block};
        }
    }
    return {};
}

// 0 for another fault altogether.
int likeness(const Fault& fault, const Diagnostic& diagnostic) {
    if (fault.diagnostic.code != diagnostic.code) {
        return 0;
    }
    if (fault.diagnostic.span.line == diagnostic.span.line) {
        return fault.diagnostic.message == diagnostic.message ? 3 : 2;
    }
    return std::ranges::count(fault.witnesses, diagnostic.span.line, &Witness::line) > 0 ? 1 : 0;
}

Finding look_in(const SettingPtr& setting, const Course& course, const Diagnostic& diagnostic,
                const Progress& progress) {
    Finding finding{.replay = std::make_shared<Replay>(setting, course, progress)};
    if (diagnostic.code == Code::mismatch) {
        finding.fault = finding.replay->first_difference(progress);
        return finding;
    }
    int best = 0;
    for (const Fault& fault : finding.replay->faults()) {
        if (likeness(fault, diagnostic) > best) {
            best = likeness(fault, diagnostic);
            finding.fault = fault;
        }
    }
    return finding;
}

using Look = std::function<Finding(const Course&, const Progress&)>;

// With no block named, the first and the last are the likeliest.
Finding search(const SettingPtr& setting, const Look& look, std::vector<int64_t> named,
               const Progress& progress) {
    Course course{.order = Order::one_by_one};
    if (!named.empty()) {
        course.block = named.back();
        named.pop_back();
        std::erase(named, course.block);
        course.blocks_before = std::move(named);
        return look(course, progress);
    }
    Finding first = look(course, progress);
    const int64_t count = setting->block_count();
    for (int64_t tried = 1; !first.fault && tried < count; ++tried) {
        course.block = tried == 1 ? count - 1 : tried - 1;
        if (progress.advanced) {
            progress.advanced(say("Looking in block {0}", setting->block_name(course.block)),
                              static_cast<double>(tried) / static_cast<double>(count));
        }
        if (Finding next = look(course, {.cancelled = progress.cancelled}); next.fault) {
            return next;
        }
    }
    return first;
}

}  // namespace

Finding find_moment(const std::shared_ptr<const Report>& report, const RunOptions& options,
                    const Diagnostic& diagnostic, const RunReport* run) {
    Finding finding;
    for (SettingPtr setting = prepare(report, options);; setting = next_launch(*setting, options.progress)) {
        const bool is_last = setting->launch + 1 == setting->bound.launches.size();
        const bool has_line = setting->has_statement(diagnostic.span.line);
        if (has_line || diagnostic.code == Code::mismatch || (is_last && !finding.replay)) {
            std::vector<int64_t> named = blocks_named_in(*setting, diagnostic.message);
            if (diagnostic.code == Code::mismatch && run != nullptr && has_line) {
                named = blocks_that_erred(*setting, *run);
            }
            const Look look = [&](const Course& course, const Progress& progress) {
                return look_in(setting, course, diagnostic, progress);
            };
            finding = search(setting, look, std::move(named), options.progress);
        }
        if (finding.fault || is_last) {
            return finding;
        }
    }
}

Finding ask(const std::shared_ptr<const Report>& report, const RunOptions& options, const Question& question,
            std::optional<int64_t> block, const RunReport* run) {
    const bool is_history = question.kind == Question::Kind::history;
    // Only a run tells which block wrote last.
    std::optional<RunReport> own_run;
    if (is_history && !block && (run == nullptr || run->writers.empty())) {
        own_run = run_kernel(*report, {.on = Place::sim,
                                       .inputs = options.inputs,
                                       .seed = options.seed,
                                       .record_writers = true,
                                       .progress = options.progress});
        run = &*own_run;
    }
    Finding finding;
    for (SettingPtr setting = prepare(report, options);; setting = next_launch(*setting, options.progress)) {
        const Look look = [&](const Course& course, const Progress& progress) {
            Finding found{.replay = std::make_shared<Replay>(setting, course, progress)};
            found.fault = found.replay->answer(question, 0, progress);
            return found;
        };
        if (block && *block >= setting->block_count()) {
            refuse(Code::usage, {}, say("The grid has {0} blocks, numbered from 0.", setting->block_count()));
        }
        std::optional<int64_t> likeliest = block;
        if (!block && (is_history || question.kind == Question::Kind::write)) {
            const auto [name, coordinates] = Watch(question.subject).element();
            likeliest = block_writing(*setting, run, name, coordinates);
        }
        Finding found = likeliest ? search(setting, look, {*likeliest}, options.progress) : Finding();
        found = found.fault || block ? found : search(setting, look, {}, options.progress);
        finding = found.fault || !finding.fault ? found : finding;
        if ((finding.fault && !is_history) || setting->launch + 1 == setting->bound.launches.size()) {
            return finding;
        }
    }
}

Message no_answer_to(const Question& question) {
    switch (question.kind) {
    case Question::Kind::not_a_number:
        return say("No NaN is stored.");
    case Question::Kind::infinity:
        return say(
            "No infinity reaches a tensor. On chip, those of a sign that the kernel spells out were passed "
            "over.");
    case Question::Kind::condition:
        return say("`{0}` holds at the start of no statement.", question.subject);
    default:
        return say("Nothing writes to `{0}`.", question.subject);
    }
}

}  // namespace warpglass::debug
