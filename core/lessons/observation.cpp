#include "core/lessons/observation.h"

#include <algorithm>
#include <utility>

#include "core/lessons/formula.h"

namespace warpglass::lessons {
namespace {

// The compiler's own error says most, where there is one.
[[noreturn]] void refuse_lack(const Report& report, Message lack) {
    for (const Diagnostic& diagnostic : report.diagnostics) {
        if (diagnostic.severity == Severity::error) {
            refuse_line(
                0, say("The kernel is refused at line {0}. {1}", diagnostic.span.line, diagnostic.message));
        }
    }
    refuse_line(0, std::move(lack));
}

}  // namespace

Observation::Observation(std::shared_ptr<const Report> report, Progress progress, Translator translate)
    : report_(std::move(report)), progress_(std::move(progress)), translate_(std::move(translate)) {}

const thread::Kernel& Observation::kernel() const {
    if (!report_->ok() || report_->plan->launches.empty()) {
        refuse_lack(*report_, say("The file launches no kernel."));
    }
    return report_->plan->launches.front().variants.front().kernel;
}

const GemmTiling& Observation::gemm() const {
    for (const PathStep& step : report_->path) {
        if (step.tiling) {
            return *step.tiling;
        }
    }
    refuse_lack(*report_, say("The kernel has no gemm."));
}

const Instruction& Observation::atom() const {
    if (gemm().depth.empty()) {
        refuse_lack(*report_, say("The kernel has no gemm."));
    }
    return *gemm().depth.front().instruction;
}

const BufferView& Observation::buffer(const std::string& name) {
    if (!buffers_.contains(name)) {
        kernel();
        const std::string full = full_buffer_name(*report_, name);
        buffers_[name] = view_buffer(*report_, full.empty() ? name : full);
    }
    return buffers_.at(name);
}

const estimate::Estimate& Observation::estimate() {
    if (!estimate_) {
        kernel();  // refuses a report that has none
        estimate_ = estimate::estimate(*report_, estimate::usual_gpu(report_->arch));
    }
    return *estimate_;
}

const RunReport& Observation::run() {
    if (!run_) {
        kernel();
        run_ = run_kernel(*report_, {.on = Place::sim, .progress = progress_});
    }
    return *run_;
}

Observation Observation::with_parameter(const std::string& name, const std::string& value) const {
    CompileOptions options{
        .kernel = report_->kernel, .arch = report_->arch, .rules = report_->rules, .progress = progress_};
    for (const Parameter& parameter : report_->parameters) {
        if (parameter.source == ParameterSource::set) {
            options.settings[parameter.name] = parameter.value;
        }
    }
    options.settings[name] = value;
    return Observation(std::make_shared<const Report>(compile(report_->text, options)), progress_,
                       translate_);
}

std::string full_buffer_name(const Report& report, const std::string& name) {
    for (const BufferEntry& entry : list_buffers(report)) {
        if (entry.name == name || (name.ends_with('@') && entry.name.starts_with(name))) {
            return entry.name;
        }
    }
    return {};
}

int line_holding(const std::string& source, const std::string& text) {
    const size_t found = source.find(text);
    return found == std::string::npos
               ? 0
               : 1 + static_cast<int>(
                         std::count(source.begin(), source.begin() + static_cast<ptrdiff_t>(found), '\n'));
}

}  // namespace warpglass::lessons
