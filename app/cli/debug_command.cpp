// `debug`: the debugger's questions, for scripts.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/cli/commands.h"
#include "app/cli/report_text.h"
#include "app/cli/running.h"
#include "core/debug/hunt.h"
#include "core/debug/watch.h"
#include "core/driver/open_values.h"
#include "core/xray/examine.h"

namespace warpglass::cli {
namespace {

// With no question, it is the first fault of a run that has a moment.
debug::Finding find(Report& report, const Options& options) {
    RunOptions run = run_options_from(options);
    run.on = Place::sim;
    run.inputs = read_inputs_for(report, options);
    const auto shared = std::make_shared<const Report>(report);
    if (options.question) {
        return debug::ask(shared, run, *options.question, options.block, nullptr);
    }
    if (options.block) {
        refuse(Code::usage, {},
               say("`--block` is for a question, such as `--nan`. A fault has its own block."));
    }
    run.record_writers = true;
    const RunReport ran = run_kernel(report, run);
    xray::drop_foreseen(report.diagnostics, ran);
    report.diagnostics.insert(report.diagnostics.end(), ran.diagnostics.begin(), ran.diagnostics.end());
    const auto fault = std::ranges::find(ran.diagnostics, Severity::error, &Diagnostic::severity);
    return fault != ran.diagnostics.end() && debug::has_moment(fault->code)
               ? debug::find_moment(shared, run, *fault, &ran)
               : debug::Finding();
}

Json steps_to_json(const debug::Fault& fault) {
    Json steps = Json::array();
    for (const debug::Witness& witness : fault.witnesses) {
        Json& step = steps.emplace_back(
            Json{{"line", witness.line}, {"depth", witness.depth}, {"message", render(witness.what)}});
        if (witness.thread) {
            step["thread"] = *witness.thread;
        }
        if (witness.moment) {
            step["tick"] = witness.moment->tick;
        }
        if (witness.other_block) {
            step["block"] = *witness.other_block;
        }
    }
    return steps;
}

Json warps_to_json(const debug::Snapshot& snapshot) {
    constexpr std::array states{"ready", "running", "waiting", "ended"};
    Json warps = Json::array();
    for (int warp = 0; warp < snapshot.warp_count(); ++warp) {
        const debug::WarpStatus status = snapshot.status(warp);
        warps.push_back(
            {{"warp", warp}, {"state", states.at(static_cast<size_t>(status.kind))}, {"line", status.line}});
        if (status.kind == debug::WarpStatus::Kind::waiting) {
            warps.back()["waits_for"] = render(status.wait);
        }
    }
    return warps;
}

Json answer_to_json(const debug::Finding& found, const Options& options) {
    if (!found.fault) {
        return {{"found", false},
                {"message", render(options.question ? no_answer_to(*options.question)
                                                    : say("The run meets no fault to go to."))}};
    }
    const debug::Fault& fault = *found.fault;
    const debug::Snapshot snapshot =
        found.replay->at(fault.moment, fault.warp, debug::Stride::instruction, {});
    const auto witness = std::ranges::find(fault.witnesses, fault.moment, &debug::Witness::moment);
    const int lane = witness != fault.witnesses.end() ? witness->thread.value_or(0) % warp_size : 0;
    Json watches = Json::array();
    for (const std::string& text : options.watches) {
        try {
            watches.push_back({{"expression", text}, {"value", debug::Watch(text).text(snapshot, lane)}});
        } catch (const UserError& error) {
            watches.push_back({{"expression", text}, {"error", render(error.diagnostic().message)}});
        }
    }
    return {{"found", true},
            {"message", fault.title ? render(*fault.title) : std::string(name_of(fault.diagnostic.code))},
            {"launch", found.replay->setting()->launch},
            {"block", found.replay->course().block},
            {"line", fault.diagnostic.span.line},
            {"steps", steps_to_json(fault)},
            {"warps", warps_to_json(snapshot)},
            {"watches", watches}};
}

std::string answer_text(const Json& answer, const Painter& paint) {
    std::string text = paint(answer["message"].get<std::string>(), Ink::bold);
    if (answer["found"] == false) {
        return text + '\n';
    }
    text += ", in block " + answer["block"].dump() + "\n";
    for (const Json& step : answer["steps"]) {
        text += std::string(2 + (2 * step["depth"].get<size_t>()), ' ') +
                paint(step["message"].get<std::string>()) + '\n';
    }
    for (const Json& watch : answer["watches"]) {
        text += paint(watch["expression"].get<std::string>(), Ink::cyan) + "  " +
                paint(watch.value("value", watch.value("error", ""))) + '\n';
    }
    return text;
}

}  // namespace

Status debug_command(const Options& options) {
    Report report = compile_file(options.files[0], options.compile);
    Json answer;
    if (report.ok()) {
        if (!options.compile.strict && options.input_files.empty()) {
            assume_launch_values(report, Severity::warning);
        }
        answer = answer_to_json(find(report, options), options);
    }
    if (options.json) {
        Json reply = reply_for(report, options);
        if (!answer.is_null()) {
            reply["debug"] = answer;
        }
        print_json(reply);
    } else {
        print_diagnostics(options.files[0], report, options);
        print_output(answer.is_null() ? "" : answer_text(answer, output_painter()));
    }
    return status_of(report.diagnostics);
}

}  // namespace warpglass::cli
