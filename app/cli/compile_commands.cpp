// The commands that only compile: check, list, layout and emit.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/cli/commands.h"
#include "app/cli/diagnostic_text.h"
#include "app/cli/files.h"
#include "app/cli/option_values.h"
#include "app/cli/report_text.h"
#include "app/cli/result_files.h"
#include "app/cli/sarif.h"
#include "core/driver/open_values.h"
#include "core/inspect/buffer_export.h"
#include "core/inspect/element_flow.h"
#include "core/run/strided.h"
#include "core/run/tensor_roles.h"
#include "core/tune/cures.h"
#include "core/tune/space.h"

namespace warpglass::cli {
namespace {

constexpr size_t most_described_kernels = 32;  // since each is compiled

bool stops_reading(const Diagnostic& found) {
    return found.code == Code::syntax;
}

// Ends a command that has nothing to add to the report.
Status finish(const Report& report, const Options& options) {
    if (options.json) {
        print_json(reply_for(report, options));
    } else {
        print_diagnostics(options.files[0], report, options);
    }
    return status_of(report.diagnostics);
}

Report checked_file(const std::string& file, const CompileOptions& options) {
    Report report = compile_file(file, options);
    tune::add_advice(report, in_folder_of(file, options));
    return report;
}

// Where a file has several kernels and nothing chooses one, each is compiled.
void for_each_report(const std::string& file, CompileOptions options,
                     const std::function<void(const Report&)>& visit) {
    const Report usual = checked_file(file, options);
    if (!options.kernel.empty() || !usual.kernel.empty() || usual.kernels.size() < 2) {
        visit(usual);
        return;
    }
    for (const KernelListing& kernel : usual.kernels) {
        options.kernel = kernel.name;
        visit(checked_file(file, options));
    }
}

bool is_passed_over(const std::string& file, const Report& report) {
    try {
        return report.kernels.empty() && holds_no_kernel(read_source(file), report);
    } catch (const UserError&) {
        return false;
    }
}

Status check_several(const Options& options) {
    const Painter paint = output_painter();
    Status status = Status::fine;
    Json replies = Json::array();
    std::vector<Row> rows;
    std::vector<CheckedFile> checked;
    const auto add = [&](const std::string& file, const Report& report) {
        status = std::max(status, status_of(report.diagnostics));
        rows.push_back({report.ok() ? paint("ok", Ink::green) : paint("failed", Ink::red), paint(file),
                        paint(report.kernel), tally_text(report.diagnostics)});
        if (options.sarif) {
            checked.push_back({file_of_lines(file, report), report.diagnostics.empty() ? "" : report.text,
                               report.diagnostics});
        } else if (options.json) {
            replies.push_back({{"file", file}});
            replies.back().update(reply_for(report, options));
        } else {
            print_diagnostics(file, report, options);
        }
    };
    for (const std::string& given : options.files) {
        const bool folder = is_folder(given);
        for (const std::string& file : folder ? python_files_under(given) : std::vector{given}) {
            for_each_report(file, options.compile, [&](const Report& report) {
                if (!folder || !is_passed_over(file, report)) {
                    add(file, report);
                }
            });
        }
    }
    if (options.sarif) {
        print_json(sarif_log(checked));
        return status;
    }
    if (rows.empty()) {
        refuse(Code::usage, {}, say("No Python file in `{0}` holds a kernel.", join(options.files)));
    }
    if (options.json) {
        print_json({{"ok", status == Status::fine}, {"diagnostics", Json::array()}, {"files", replies}});
    } else {
        print_output(table(rows));
    }
    return status;
}

// As the front end finds it with the given values, or with the file's own. Empty where that fails.
Json signature_of(const std::string& name, const Report& chosen, const Options& options) {
    CompileOptions compiling = in_folder_of(options.files[0], options.compile);
    compiling.kernel = name;
    compiling.settings.clear();
    const Report report = name == chosen.kernel ? chosen : compile(chosen.text, compiling);
    if (!report.program) {
        return Json::object();
    }
    const tile::Program& program = *report.program;
    const std::vector<TensorRole> roles =
        find_tensor_roles(report, std::vector<bool>(program.tensors.size()));
    Json tensors = Json::array();
    for (size_t index = 0; index < program.tensors.size(); ++index) {
        const BufferRef tensor = declared_form(program, program.tensors[index]);
        Json shape = Json::array();
        for (const Expr& extent : tensor->shape) {
            const std::optional<int64_t> size = as_integer(extent);
            shape.push_back(size ? Json(*size) : Json(to_text(extent)));
        }
        const bool is_argument = std::ranges::count(program.arguments, tensor->name) > 0;
        const char* result =
            is_argument && is_updated_in_place(program, program.tensors[index]) ? "updated" : "output";
        const char* other = is_argument ? "input" : "scratch";
        tensors.push_back({{"name", tensor->name},
                           {"dtype", name_of(tensor->dtype)},
                           {"shape", shape},
                           {"role", roles[index].is_result ? result : other}});
    }
    return {{"tensors", tensors},
            {"arguments", program.arguments},
            {"parameters", report_to_json(report)["parameters"]},
            {"assumed", assumed_names(report)}};
}

Status list_launched(const Options& options) {
    Json reply = outcome_to_json({});
    std::vector<Row> rows;
    const Painter paint = output_painter();
    for (const auto& [path, name, line] : options.launched) {
        reply["kernels"].push_back(
            {{"name", name}, {"file", path}, {"line", line}, {"variants", Json::array()}});
        rows.push_back({paint(name, Ink::bold), paint(path + ":" + std::to_string(line))});
    }
    if (options.json) {
        print_json(reply);
    } else {
        print_output(table(rows));
    }
    return Status::fine;
}

template <typename Choice>
Choice choose(const char* option, std::optional<Choice> wanted, Choice usual,
              const std::vector<Choice>& offered) {
    if (wanted && std::find(offered.begin(), offered.end(), *wanted) == offered.end()) {
        std::vector<std::string> names;
        for (const Choice choice : offered) {
            names.emplace_back(name_of(choice));
        }
        refuse(Code::usage, {},
               say("`{0} {1}` does not suit this buffer. Choose one of: {2}.", std::string_view(option),
                   name_of(*wanted), join(names)));
    }
    return wanted.value_or(usual);
}

PictureOptions picture_for(const BufferView& view, const Options& options) {
    if (options.access && *options.access >= view.accesses.size()) {
        refuse(Code::usage, {},
               say("`--access` counts from 0, and this buffer's accesses number {0}.", view.accesses.size()));
    }
    const PictureOptions usual = default_picture(view);
    return {.arrangement = choose("--view", options.view, usual.arrangement, arrangements_of(view)),
            .colouring = choose("--colour", options.colouring, usual.colouring, colourings_of(view)),
            .access = options.access.value_or(usual.access)};
}

void save(const std::string& path, const Options& options, const Report& report,
          const std::function<std::string()>& content) {
    if (!path.empty()) {
        write_result(path, content(), options, report);
    }
}

}  // namespace

Status check_command(const Options& options) {
    if (options.sarif || options.files.size() > 1 || is_folder(options.files[0])) {
        return check_several(options);
    }
    const Report report = checked_file(options.files[0], options.compile);
    const Status status = finish(report, options);
    if (!options.json && (report.ok() || !report.path.empty())) {
        const Painter paint = output_painter();
        const std::string tally = tally_text(report.diagnostics);
        print_output((report.diagnostics.empty() ? "" : "\n") + heading_text(report, paint) + '\n' +
                     path_text(report, paint) + (tally.empty() ? "" : '\n' + tally + '\n'));
    }
    return status;
}

Status list_command(const Options& options) {
    if (!options.launched.empty()) {
        return list_launched(options);
    }
    Report report = compile_file(options.files[0], options.compile);
    // What is wrong with one kernel takes nothing from the list.
    if (!report.kernels.empty()) {
        std::erase_if(report.diagnostics, [](const Diagnostic& found) { return !stops_reading(found); });
    }
    if (options.json) {
        Json reply = outcome_to_json(report.diagnostics);
        reply["kernels"] = kernels_to_json(report.kernels);
        for (Json& kernel : reply["kernels"]) {
            if (report.kernels.size() <= most_described_kernels || kernel["name"] == report.kernel) {
                kernel.update(signature_of(kernel["name"], report, options));
            }
        }
        if (options.compile.keep_passes) {
            reply["passes"] = passes_to_json(report.passes);
        }
        print_json(reply);
    } else {
        print_diagnostics(options.files[0], report, options);
        print_output(report.kernels.empty() ? "" : kernels_text(report, output_painter()));
    }
    return status_of(report.diagnostics);
}

// A kernel that is refused late, as for a race, still has layouts, and they show why.
Status layout_command(const Options& options) {
    const Report report = compile_file(options.files[0], options.compile);
    if (!report.plan && !(report.foreign && report.ok())) {
        return finish(report, options);
    }
    if (options.buffer.empty()) {
        std::vector<std::string> names;
        for (const BufferEntry& entry : list_buffers(report)) {
            names.push_back(entry.name);
        }
        refuse(Code::usage, {}, say("Choose a buffer with `--buffer`: {0}.", join(names)));
    }
    BufferView view = view_buffer(report, options.buffer);
    if (!options.element.empty()) {
        Shape coordinates;
        for (const std::string& word : tune::split_values(options.element)) {
            coordinates.push_back(static_cast<int64_t>(parse_count("--element", word, 0, INT64_MAX)));
        }
        if (const auto block = element_of(view, coordinates) || coordinates.size() != view.entry.shape.size()
                                   ? std::nullopt
                                   : block_storing(report, options.buffer, coordinates)) {
            view = view_buffer(report, options.buffer, *block);
        }
        view = only_element(view, coordinates);
    }
    const PictureOptions picture = picture_for(view, options);
    save(options.svg_file, options, report, [&] { return to_svg(view, picture); });
    save(options.png_file, options, report, [&] { return to_png(view, picture); });
    save(options.csv_file, options, report, [&] { return to_csv(view); });
    if (options.json) {
        Json reply = reply_for(report, options);
        reply["layout"] = to_json(view);
        print_json(reply);
    } else {
        print_diagnostics(options.files[0], report, options);
        print_output(to_text(view, picture, output_painter().coloured));
    }
    return status_of(report.diagnostics);
}

Status emit_command(const Options& options) {
    const bool to_file = !options.output_file.empty() && options.output_file != "-";
    if (options.form == CodeForm::cubin && !to_file && (options.json || output_is_terminal())) {
        refuse(Code::usage, {}, say("A cubin is not text. Name a file for it with `-o`."));
    }
    Report report = compile_file(options.files[0], options.compile);
    MachineCode code{.content = report.cuda.text};
    if (report.ok() && options.form) {
        code = make_machine_code(report, *options.form, progress_line());
    }
    if (code.failure) {
        report.diagnostics.push_back(*code.failure);
    }
    if (!report.ok()) {
        return finish(report, options);
    }
    save(to_file ? options.output_file : "", options, report, [&] { return code.content; });
    if (options.json) {
        Json reply = reply_for(report, options);
        if (options.form) {
            reply.update(machine_code_to_json(code));
        }
        reply["source_lines"] = report.cuda.source_lines;
        if (!to_file) {
            reply["code"] = code.content;
        }
        print_json(reply);
    } else {
        print_diagnostics(options.files[0], report, options);
        print_output(to_file ? resources_text(code, output_painter()) : code.content);
    }
    return Status::fine;
}

}  // namespace warpglass::cli
