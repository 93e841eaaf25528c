#include "core/run/tilelang_comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>
#include <system_error>

#include "core/device/child_process.h"
#include "core/device/launcher.h"
#include "core/device/stopwatch.h"
#include "core/driver/json.h"
#include "core/run/findings.h"
#include "core/run/foreign_run.h"
#include "core/run/judging.h"
#include "core/run/problem.h"
#include "core/run/strided.h"
#include "core/types/npy.h"

namespace warpglass {
namespace {

constexpr double most_quiet_compile_seconds = 1800;
constexpr int status_without_tilelang = 3;

std::string text_of_file(const std::filesystem::path& path) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
}

std::filesystem::path made_folder(const std::filesystem::path& folder) {
    if (std::error_code error; !std::filesystem::create_directories(folder, error) && error) {
        refuse(Code::usage, {}, say("Cannot write `{0}`: {1}.", folder.string(), error.message()));
    }
    return folder;
}

// The user did not write it, so a launch that cannot be made is not their wrong usage.
ptx::Launch launch_of(const RecordedCall& call, size_t index) {
    try {
        return ptx::parse_launch(text_of_file(call.launch_file(index)));
    } catch (const UserError& error) {
        refuse(Code::unsupported, {},
               say("{0} gave no kernel to run: {1}", call.compiler, error.diagnostic().message));
    }
}

class Comparer {
public:
    Comparer(const Report& report, const ComparisonOptions& options)
        : report_(report),
          program_(report.program.value()),
          options_(options),
          run_(simulated(options.run)),
          problem_(pose_problem(report, run_)) {}

    TileLangComparison compare() {
        choose_files();
        result_.call = ask_tilelang();
        result_.ours = run_kernel(report_, run_);
        result_.theirs.judgement.reason = say("The run did not finish.");
        result_.lines = instructions_by_line(report_, {}, source_);
        try {
            run_theirs(result_.call);
        } catch (const UserError& error) {
            result_.theirs.diagnostics.push_back(error.diagnostic());
        }
        return std::move(result_);
    }

private:
    static RunOptions simulated(RunOptions options) {
        options.on = Place::sim;
        options.all_blocks = true;
        return options;
    }

    void announce(const Message& activity) const {
        if (run_.progress.advanced) {
            run_.progress.advanced(activity, 0);
        }
    }

    void choose_files() {
        const std::filesystem::path own =
            std::filesystem::absolute(options_.file.empty() ? "untitled.py" : options_.file)
                .lexically_normal();
        const auto digest = static_cast<uint32_t>(std::hash<std::string>()(own));
        home_ = own.parent_path();
        folder_ =
            made_folder(options_.folder.empty() ? fmt::format("{}/{}-{}-{:08x}", cache_path("comparisons"),
                                                              report_.kernel, name_of(report_.arch), digest)
                                                : options_.folder);
        source_ = own;
        if (options_.file.empty() || text_of_file(own) != report_.text) {
            source_ = std::filesystem::absolute(folder_ / (report_.kernel + ".source.py")).lexically_normal();
            if (!(std::ofstream(source_) << report_.text << std::flush)) {
                refuse(Code::usage, {},
                       say("Cannot write `{0}`: {1}.", source_, std::generic_category().message(errno)));
            }
        }
    }

    Json request() const {
        Json all{{"file", source_},
                 {"home", home_},
                 {"kernel", report_.kernel},
                 {"arch", name_of(report_.arch)},
                 {"folder", folder_.string()},
                 {"values", Json::object()},
                 {"scalars", Json::object()},
                 {"tensors", Json::object()}};
        for (const Parameter& parameter : report_.parameters) {
            if (!parameter.binds_at_launch && !parameter.value.empty() &&
                parameter.source != ParameterSource::default_value) {
                all["values"][parameter.name] = parameter.value;
            }
        }
        for (const Var& scalar : program_.scalars) {
            const Bits bits = problem_.bound.scalars.at(scalar->name);
            all["scalars"][scalar->name] = is_float(scalar->dtype)
                                               ? fmt::format("{:#}", to_double(bits, scalar->dtype))
                                               : std::to_string(static_cast<int64_t>(bits));
        }
        for (size_t index = 0; index < problem_.tensors.size(); ++index) {
            const Tensor& tensor = problem_.tensors[index];
            if (is_passed(index)) {
                all["tensors"][name_of_tensor(index)] = {{"dtype", name_of(tensor.dtype)},
                                                         {"shape", tensor.shape}};
            }
        }
        return all;
    }

    // TileLang's host code allocates its own scratch tensors, perhaps under other names.
    bool is_passed(size_t index) const {
        const std::string& name = program_.tensors[index]->name;
        return std::ranges::count(program_.arguments, name) + std::ranges::count(program_.results, name) > 0;
    }

    std::string name_of_tensor(size_t index) const {
        return declared_form(program_, program_.tensors[index])->name;
    }

    RecordedCall ask_tilelang() const {
        announce(say("Compiling with TileLang"));
        const std::filesystem::path script = install_python_scripts() / "warpglass_compare.py";
        ProgramResult ended;
        try {
            ended = run_program({options_.python, script},
                                request().dump(-1, ' ', false, Json::error_handler_t::replace),
                                most_quiet_compile_seconds, run_.progress);
        } catch (const std::system_error& error) {
            refuse(Code::missing_tool, {},
                   say("`{0}` cannot be started: {1}. Choose the Python that has your TileLang.",
                       options_.python, error.code().message()));
        }
        if (ended.status == status_without_tilelang) {
            refuse(
                Code::missing_tool, {},
                say("`{0}` cannot import TileLang ({1}). Install it there, or choose the Python that has it.",
                    options_.python, last_line_of(ended.errors)));
        }
        std::optional<RecordedCall> call = ended.status == 0 ? read_recorded_call(folder_) : std::nullopt;
        if (!call) {
            refuse(Code::missing_tool, {},
                   say("Python ended with status {0}: {1}", ended.status, last_line_of(ended.errors)));
        }
        return std::move(*call);
    }

    // Where the launch's file says, so that it can be run again by itself.
    void save_inputs(const ptx::Launch& launch, const std::string& path, RunOptions& state) const {
        for (const ptx::TensorSpec& tensor : launch.tensors) {
            if (!state.inputs.contains(tensor.name)) {
                state.inputs[tensor.name] = zeros(tensor.dtype, tensor.shape);
            }
        }
        for (const ptx::TensorSpec& tensor : launch.tensors) {
            if (!tensor.values.empty()) {
                const std::filesystem::path file = std::filesystem::path(path).parent_path() / tensor.values;
                made_folder(file.parent_path());
                write_npy(file, state.inputs.at(tensor.name));
            }
        }
    }

    void run_theirs(const RecordedCall& call) {
        if (call.failure) {
            refuse(Code::unsupported, {},
                   say("{0} gave no kernel to run: {1}", call.compiler, *call.failure));
        }
        announce(say("Simulating TileLang's code"));
        const Stopwatch stopwatch;
        RunReport& run = result_.theirs;
        ForeignKernel kernel;
        RunOptions state{.progress = run_.progress};
        for (size_t index = 0; index < problem_.tensors.size(); ++index) {
            if (is_passed(index)) {
                state.inputs[name_of_tensor(index)] = problem_.tensors[index];
            }
            run.tensor_names.push_back(program_.tensors[index]->name);
        }
        for (size_t index = 0; index < call.launches.size(); ++index) {
            kernel.path = call.ptx_file(index);
            if (index == 0) {
                kernel.text = text_of_file(kernel.path);
                result_.their_file = kernel.path;
                result_.lines = instructions_by_line(report_, ptx::parse(kernel.text), source_);
            }
            kernel.launch = launch_of(call, index);
            save_inputs(kernel.launch, call.launch_file(index), state);
            if (!run.ok()) {
                continue;
            }
            ForeignRun launched = run_foreign(kernel, state);
            result_.their_file = launched.file == source_ ? "" : launched.file;
            run.blocks += launched.run.blocks;
            run.blocks_computed = run.blocks_run += launched.run.blocks_run;
            std::ranges::move(launched.run.diagnostics, std::back_inserter(run.diagnostics));
            for (size_t tensor = 0; tensor < launched.run.tensors.size(); ++tensor) {
                state.inputs[launched.run.tensor_names[tensor]] = std::move(launched.run.tensors[tensor]);
            }
        }
        run.wall_seconds = stopwatch.seconds();
        if (run.ok()) {
            judge(std::move(state.inputs));
        }
    }

    void judge(std::map<std::string, Tensor> results) {
        announce(say("Checking against the source"));
        RunReport& run = result_.theirs;
        for (size_t index = 0; index < problem_.tensors.size(); ++index) {
            const auto theirs = results.find(name_of_tensor(index));
            const std::vector<Tensor>& ours =
                result_.ours.tensors.empty() ? problem_.tensors : result_.ours.tensors;
            run.tensors.push_back(is_passed(index) ? std::move(theirs->second) : Tensor(ours[index]));
        }
        const Reference reference(program_, problem_.bound.scalars, problem_.tensors,
                                  {.arch = report_.arch,
                                   .unset = Findings(report_, problem_).unset_tensors(),
                                   .threads = problem_.threads,
                                   .progress = run_.progress});
        add_judgement(reference, run.tensors, run);
        result_.their_file = run.ok() ? result_.their_file : "";
    }

    const Report& report_;
    const tile::Program& program_;
    const ComparisonOptions& options_;
    std::filesystem::path folder_;
    std::string source_;  // the file that TileLang reads
    std::string home_;    // the folder of the user's file
    RunOptions run_;
    Problem problem_;
    TileLangComparison result_;
};

}  // namespace

TileLangComparison compare_with_tilelang(const Report& report, const ComparisonOptions& options) {
    return Comparer(report, options).compare();
}

}  // namespace warpglass
