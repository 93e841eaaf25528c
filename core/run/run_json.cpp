#include "core/run/run_json.h"

#include "core/driver/json_list.h"

namespace warpglass {
namespace {

Json timing_to_json(const Timing& timing) {
    Json object{{"seconds", timing.seconds},
                {"spread", timing.spread},
                {"bytes", timing.bytes},
                {"flops", timing.flops}};
    if (timing.seconds > 0) {
        object["tflops"] = timing.flops / timing.seconds / 1e12;
    }
    if (!timing.baseline.empty()) {
        object["baseline"] = timing.baseline;
        object["baseline_seconds"] = timing.baseline_seconds;
        object["baseline_tflops"] = timing.flops / timing.baseline_seconds / 1e12;
        object["ratio"] = timing.baseline_seconds / timing.seconds;
    }
    if (const std::string note = render(timing.baseline_note); !note.empty()) {
        object["baseline_note"] = note;
    }
    object["peak_flops"] = timing.peak_flops;
    object["peak_bytes_per_second"] = timing.peak_bytes_per_second;
    return object;
}

}  // namespace

Json run_to_json(const RunReport& run) {
    const auto tensor_to_json = [&](const TensorJudgement& tensor) {
        Json object{{"name", run.tensor_names.at(tensor.tensor)},
                    {"judged", tensor.judged},
                    {"wrong", tensor.wrong},
                    {"largest_error", tensor.largest_error},
                    {"bound", tensor.bound}};
        if (!tensor.pattern.id.empty()) {
            object["pattern"] = render(tensor.pattern);
        }
        return object;
    };
    Json object{{"on", place_names.at(static_cast<size_t>(run.on))},
                {"verdict", name_of(run.judgement.verdict)},
                {"blocks_run", run.blocks_run},
                {"blocks", run.blocks},
                {"blocks_computed", run.blocks_computed},
                {"blocks_judged", run.judgement.blocks_judged},
                {"variants", run.variants},
                {"tensors", list_of(run.judgement.tensors, tensor_to_json)},
                {"wall_seconds", run.wall_seconds}};
    if (const std::string reason = render(run.judgement.reason); !reason.empty()) {
        object["reason"] = reason;
    }
    if (run.expected) {
        object["expected"] = run.expected->verdict == Verdict::mismatch ? "differs" : "agrees";
        object["expected_tensors"] = list_of(run.expected->tensors, tensor_to_json);
    }
    if (!run.device.empty()) {
        object["device"] = run.device;
    }
    if (!run.printed.empty()) {
        object["printed"] = run.printed;
    }
    if (run.why_not_gpu) {
        object["why_not_gpu"] = render(*run.why_not_gpu);
    }
    if (run.timing) {
        object["timing"] = timing_to_json(*run.timing);
    }
    return object;
}

}  // namespace warpglass
