// One compile, with the buffer views and the simulated run that a lesson's formulas ask for, each made once.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "core/estimate/estimate.h"
#include "core/inspect/buffer_view.h"
#include "core/run/run.h"

namespace warpglass::lessons {

// What the report lacks is a UserError.
class Observation {
public:
    explicit Observation(std::shared_ptr<const Report> report, Progress progress = {},
                         Translator translate = {});

    const Report& report() const { return *report_; }
    const thread::Kernel& kernel() const;
    const GemmTiling& gemm() const;   // the first
    const Instruction& atom() const;  // its deepest instruction

    const BufferView& buffer(const std::string& name);
    const RunReport& run();
    const estimate::Estimate& estimate();  // on the target's usual GPU

    // The same kernel, compiled again.
    Observation with_parameter(const std::string& name, const std::string& value) const;

    std::string in_words(const Message& message) const { return render(message, translate_); }

private:
    std::shared_ptr<const Report> report_;
    Progress progress_;
    Translator translate_;
    std::map<std::string, BufferView> buffers_;
    std::optional<RunReport> run_;
    std::optional<estimate::Estimate> estimate_;
};

// `a@` stands for `a@28`, the operand in registers, whatever line its gemm is on. Empty if there is no such
// buffer.
std::string full_buffer_name(const Report& report, const std::string& name);

// The first line that holds the text, or 0.
int line_holding(const std::string& source, const std::string& text);

}  // namespace warpglass::lessons
