#include "core/run/tilelang_comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>
#include <system_error>

#include "core/device/child_process.h"
#include "core/device/launcher.h"
#include "core/device/stopwatch.h"
#include "core/driver/json.h"
#include "core/driver/recorded_call.h"
#include "core/run/findings.h"
#include "core/run/foreign_run.h"
#include "core/run/judging.h"
#include "core/run/problem.h"
#include "core/run/strided.h"

namespace warpglass {
namespace {

constexpr double most_quiet_compile_seconds = 1800;
constexpr int status_without_tilelang = 3;

// The starts of the opcodes that multiply or move tiles, and the words of those that only wait for them.
constexpr auto tile_opcodes = std::to_array<std::string_view>(
    {"mma.", "wmma.", "wgmma.mma_async", "tcgen05.mma", "tcgen05.ld", "tcgen05.st", "tcgen05.cp", "ldmatrix",
     "stmatrix", "cp.", "ld.global", "ld.shared", "st.global", "st.shared", "st.bulk", "atom.", "red."});
constexpr auto waiting_words = std::to_array<std::string_view>({".commit", ".wait", ".arrive", ".prefetch"});

bool is_tile_opcode(std::string_view opcode) {
    return std::ranges::any_of(tile_opcodes, [&](std::string_view start) { return opcode.starts_with(start); }) &&
           std::ranges::none_of(waiting_words, [&](std::string_view word) {
               return opcode.find(word) != std::string_view::npos;
           });
}

void add_once(std::vector<std::string>& words, const std::string& word) {
    if (std::ranges::count(words, word) == 0) {
        words.push_back(word);
    }
}

std::string text_of_file(const std::filesystem::path& path) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
}

class Comparer {
public:
    Comparer(const Report& report, const ComparisonOptions& options)
        : report_(report),
          program_(report.program.value()),
          options_(options),
          file_(std::filesystem::absolute(options.file).lexically_normal()),
          run_(simulated(options.run)),
          problem_(pose_problem(report, run_)) {}

    TileLangComparison compare() {
        const RecordedCall call = ask_tilelang();
        result_.compiler = call.compiler;
        result_.folder = call.folder;
        result_.their_file = options_.file;
        add_our_instructions();
        result_.ours = run_kernel(report_, run_);
        result_.theirs.judgement.reason = say("The run did not finish.");
        try {
            run_theirs(call);
        } catch (const UserError& error) {
            result_.theirs.diagnostics.push_back(error.diagnostic());
        }
        for (auto& [line, row] : lines_) {
            row.line = line;
            result_.lines.push_back(std::move(row));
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

    Json request(const std::string& folder) const {
        Json all{{"file", file_},
                 {"kernel", report_.kernel},
                 {"arch", name_of(report_.arch)},
                 {"folder", folder},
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
            all["tensors"][name_of_tensor(index)] = {{"dtype", name_of(tensor.dtype)}, {"shape", tensor.shape}};
        }
        return all;
    }

    std::string name_of_tensor(size_t index) const {
        return declared_form(program_, program_.tensors[index])->name;
    }

    RecordedCall ask_tilelang() const {
        announce(say("Compiling with TileLang"));
        const std::filesystem::path script = install_python_scripts() / "warpglass_compare.py";
        const std::string folder =
            options_.folder.empty()
                ? fmt::format("{}/{}-{}-{:08x}", cache_path("comparisons"), report_.kernel,
                              name_of(report_.arch), static_cast<uint32_t>(std::hash<std::string>()(file_)))
                : options_.folder;
        ProgramResult ended;
        try {
            ended = run_program({options_.python, script},
                                request(folder).dump(-1, ' ', false, Json::error_handler_t::replace),
                                most_quiet_compile_seconds, run_.progress);
        } catch (const std::system_error& error) {
            refuse(Code::missing_tool, {},
                   say("`{0}` cannot be started: {1}. Choose the Python that has your TileLang.",
                       options_.python, error.code().message()));
        }
        if (ended.status == status_without_tilelang) {
            refuse(Code::missing_tool, {},
                   say("`{0}` cannot import TileLang ({1}). Install it there, or choose the Python that has it.",
                       options_.python, last_line_of(ended.errors)));
        }
        std::optional<RecordedCall> call = ended.status == 0 ? read_recorded_call(folder) : std::nullopt;
        if (!call) {
            refuse(Code::missing_tool, {},
                   say("Python ended with status {0}: {1}", ended.status, last_line_of(ended.errors)));
        }
        return std::move(*call);
    }

    void add_our_instructions() {
        std::map<int, std::vector<std::string>> operations;
        for (const PathStep& step : report_.path) {
            for (const std::string& instruction : step.instructions) {
                if (is_tile_opcode(instruction)) {
                    add_once(lines_[step.span.line].ours, instruction);
                    add_once(operations[step.span.line], step.operation);
                }
            }
        }
        for (const auto& [line, names] : operations) {
            lines_[line].operations = join(names);
        }
    }

    // Code of another file counts as the line that calls it.
    int line_in_file(const ptx::Module& module, int location) const {
        int line = 0;
        for (int at = location; at >= 0 && line == 0; at = module.locations[at].caller) {
            const auto file = module.files.find(module.locations[at].file);
            line = file != module.files.end() && file->second == file_ ? module.locations[at].line : 0;
        }
        return line;
    }

    void add_their_instructions(const ptx::Module& module) {
        for (const ptx::Function& function : module.functions) {
            for (const ptx::Statement& statement : function.body) {
                if (is_tile_opcode(statement.opcode)) {
                    add_once(lines_[line_in_file(module, statement.location)].theirs, statement.opcode);
                }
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
        ForeignKernel kernel{.path = call.ptx(), .text = text_of_file(call.ptx())};
        result_.their_file = kernel.path;
        add_their_instructions(ptx::parse(kernel.text));
        RunOptions state{.progress = run_.progress};
        for (size_t index = 0; index < problem_.tensors.size(); ++index) {
            state.inputs[name_of_tensor(index)] = problem_.tensors[index];
            run.tensor_names.push_back(program_.tensors[index]->name);
        }
        for (size_t index = 0; index < call.launches.size() && run.ok(); ++index) {
            kernel.launch = ptx::parse_launch(text_of_file(call.folder / call.launches[index]));
            ForeignRun launched = run_foreign(kernel, state);
            result_.their_file = launched.file == file_ ? options_.file : launched.file;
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
            run.tensors.push_back(std::move(results.at(name_of_tensor(index))));
        }
        const Reference reference(program_, problem_.bound.scalars, problem_.tensors,
                                  {.arch = report_.arch,
                                   .unset = Findings(report_, problem_).unset_tensors(),
                                   .threads = problem_.threads,
                                   .progress = run_.progress});
        add_judgement(reference, run.tensors, run);
        result_.their_file = run.ok() ? result_.their_file : options_.file;
    }

    const Report& report_;
    const tile::Program& program_;
    const ComparisonOptions& options_;
    std::string file_;
    RunOptions run_;
    Problem problem_;
    std::map<int, LineInstructions> lines_;
    TileLangComparison result_;
};

}  // namespace

TileLangComparison compare_with_tilelang(const Report& report, const ComparisonOptions& options) {
    return Comparer(report, options).compare();
}

}  // namespace warpglass
