#include "app/cli/command_table.h"

#include <array>
#include <climits>

#include "app/cli/option_values.h"
#include "core/estimate/gpus.h"
#include "core/lower/rule_names.h"
#include "core/run/run_json.h"
#include "core/tune/tuning.h"

namespace warpglass::cli {
namespace {

using Specs = std::vector<OptionSpec>;
using Word = const std::string&;
using Names = std::span<const std::string_view>;

// Each list is in the order of its enum.
constexpr std::array<std::string_view, 4> view_names{"tile", "registers", "bytes", "banks"};
constexpr std::array<std::string_view, 6> colouring_names{"thread",   "warp", "lane",
                                                          "register", "bank", "order"};
constexpr std::array<std::string_view, 4> form_names{"ptx", "cubin", "sass", "cuda"};

constexpr std::array<std::string_view, 3> format_names{"text", "json", "sarif"};
constexpr std::array<std::string_view, 2> export_names{"cu", "python"};
constexpr std::array<std::string_view, 4> swizzle_names{"0", "32", "64", "128"};

OptionSpec flag(const char* name, const char* help, void (*set)(Options&)) {
    return {name, "", help, [set](Options& all, Word) { set(all); }};
}

OptionSpec text(const char* names, const char* value, const char* help, std::string Options::* field,
                Completion completion = Completion::none) {
    return {names, value, help, [field](Options& all, Word word) { all.*field = word; }, {}, completion};
}

OptionSpec choice(const char* name, const char* value, std::string help, Names names,
                  void (*set)(Options&, size_t chosen)) {
    const auto take = [name, set, known = std::vector(names.begin(), names.end())](Options& all, Word word) {
        set(all, parse_choice(name, word, known));
    };
    return {name, value, std::move(help), take, {names.begin(), names.end()}};
}

OptionSpec count(const char* name, const std::string& help, uint64_t least, uint64_t most,
                 void (*set)(Options&, uint64_t number)) {
    return {name, "N", help,
            [=](Options& all, Word word) { set(all, parse_count(name, word, least, most)); }};
}

OptionSpec repeatable(OptionSpec spec) {
    spec.repeatable = true;
    return spec;
}

OptionSpec needing(const char* other, OptionSpec spec) {
    spec.needs = other;
    return spec;
}

Specs idle_with(const char* other, Specs specs) {
    for (OptionSpec& spec : specs) {
        spec.idle_with = spec.positional() ? "" : other;
    }
    return specs;
}

OptionSpec file(const char* help = "A TileLang file, or - for standard input") {
    return {"FILE",           "",  help, [](Options& all, Word word) { all.files.push_back(word); }, {},
            Completion::file, true};
}

OptionSpec output() {
    return text("-o,--output", "OUT", "Write to this file", &Options::output_file, Completion::file);
}

OptionSpec arch(const char* help) {
    OptionSpec spec{"--arch", "ARCH", help, [](Options& all, Word word) {
                        all.arch = parse_arch(word);
                        all.compile.arch = *all.arch;
                    }};
    for (const Target& target : all_targets()) {
        spec.choices.emplace_back(target.name);
    }
    return spec;
}

OptionSpec without() {
    std::vector<std::string_view> names;
    for (const RuleName& rule : rule_names) {
        names.push_back(rule.name);
    }
    return repeatable(
        choice("--without", "RULE", "Switch a rule off: " + join({names.begin(), names.end()}), names,
               [](Options& all, size_t rule) { all.compile.rules.*rule_names.at(rule).is_on = false; }));
}

OptionSpec via() {
    return {"--via", "COMMAND", "Start the worker through a launcher, such as 'ssh box'",
            [](Options& all, Word word) { all.run.via = parse_launcher(word); }};
}

Specs choosing_code() {
    return {{"--kernel", "NAME", "The function to compile. Default: the first that the file calls",
             [](Options& all, Word word) { all.compile.kernel = word; }},
            repeatable({"--set", "NAME=VALUE", "A parameter's value, as a Python literal or a bare word",
                        [](Options& all, Word word) {
                            // Scripts override a list of values by adding to it.
                            const auto [name, value] = parse_assignment("--set", word);
                            all.compile.settings[name] = value;
                        }}),
            arch("The target, such as sm_80. Default: the GPU's for a run on it, else sm_90a"),
            flag("--strict", "Warnings become errors", [](Options& all) { all.compile.strict = true; }),
            without()};
}

Specs compiling() {
    Specs specs = choosing_code();
    specs.push_back(flag("--dump", "Print the IR and the time of each pass",
                         [](Options& all) { all.compile.keep_passes = true; }));
    return specs;
}

Specs checking() {
    return {repeatable(file("TileLang files, or folders of them")),
            choice("--format", "FORMAT", "text (the default), json, or sarif for pull requests", format_names,
                   [](Options& all, size_t format) {
                       if (all.json && format_names.at(format) == "text") {
                           refuse(Code::usage, {},
                                  say("`{0}` has no effect with `{1}`. Leave one of them out.",
                                      "--format text", "--json"));
                       }
                       all.json = all.json || format_names.at(format) == "json";
                       all.sarif = format_names.at(format) == "sarif";
                   })};
}

Specs drawing() {
    return {file(),
            text("--buffer", "NAME", "The buffer or tensor to show", &Options::buffer),
            choice("--view", "VIEW", "tile, registers, bytes or banks", view_names,
                   [](Options& all, size_t view) { all.view = static_cast<Arrangement>(view); }),
            choice("--colour", "KEY", "Colour by thread, warp, lane, register, bank or the order of fields",
                   colouring_names,
                   [](Options& all, size_t key) { all.colouring = static_cast<Colouring>(key); }),
            count("--access", "The access whose threads colour the memory, from 0", 0, INT_MAX,
                  [](Options& all, uint64_t access) { all.access = access; }),
            text("--element", "I,J", "Show only this element", &Options::element),
            text("--svg", "OUT", "Save the picture as SVG", &Options::svg_file, Completion::file),
            text("--png", "OUT", "Save the picture as PNG", &Options::png_file, Completion::file),
            text("--csv", "OUT", "Save the owners or accesses as CSV", &Options::csv_file, Completion::file)};
}

Specs emitting() {
    return {file(),
            choice("--to", "FORM", "cuda (the default), ptx, sass or cubin", form_names,
                   [](Options& all, size_t form) {
                       all.form = form_names.at(form) == "cuda" ? std::nullopt
                                                                : std::optional(static_cast<CodeForm>(form));
                   }),
            output()};
}

Specs inputs() {
    return {
        repeatable({"--in", "NAME=FILE",
                    "A tensor's values: FILE.npy, FILE.npz:KEY or FILE.safetensors:KEY. Default: seeded ones",
                    [](Options& all, Word word) { assign("--in", word, all.input_files); }}),
        count("--seed", "The seed of the random values. Default: 0", 0, UINT64_MAX,
              [](Options& all, uint64_t seed) { all.run.seed = seed; })};
}

Specs running() {
    const auto take_blocks = [](Options& all, Word word) {
        all.run.all_blocks = word == "all";
        if (!all.run.all_blocks) {
            all.run.blocks = static_cast<int64_t>(parse_count("--blocks", word, 1, INT64_MAX));
        }
    };
    return {file(),
            choice("--on", "PLACE", "sim, gpu or reference. Default: gpu where one answers, else sim",
                   place_names, [](Options& all, size_t place) { all.run.on = static_cast<Place>(place); }),
            {"--blocks", "N|all", "How many blocks are judged, and simulated", take_blocks},
            text("--out", "DIR", "Write NAME.npy for each tensor that the kernel writes",
                 &Options::output_folder, Completion::folder),
            count("--repeat", "Run N times on the GPU from the same inputs, and count the runs that differ",
                  1, INT_MAX, [](Options& all, uint64_t runs) { all.run.repeats = static_cast<int>(runs); }),
            via()};
}

OptionSpec launch() {
    OptionSpec spec{
        "--launch", "JSON",
        "The grid, tensors and arguments, where FILE is PTX or CUDA. Default: FILE ending in .json",
        [](Options& all, Word word) { all.compile.launch = word; }};
    spec.completion = Completion::file;
    return spec;
}

OptionSpec each() {
    return repeatable(
        {"--each", "NAME=A,B", "Do it for every combination of these values. `arch` is the target",
         [](Options& all, Word word) {
             const auto [name, list] = parse_assignment("--each", word);
             if (std::ranges::count(all.each, name, [](const auto& one) { return one.first; }) > 0 ||
                 tune::split_values(list).empty()) {
                 refuse(Code::usage, {}, say("Give `--each` one list of values for `{0}`.", name));
             }
             all.each.emplace_back(name, tune::split_values(list));
         }});
}

Specs expecting() {
    return {
        repeatable({"--expect", "NAME=FILE", "Also compare a tensor with these values",
                    [](Options& all, Word word) { assign("--expect", word, all.expected_files); }}),
        text("--against", "FILE:FUNCTION", "Also compare with this NumPy or PyTorch function. It runs Python",
             &Options::formula, Completion::file),
        needing("--against", text("--python", "PATH", "The Python to run it in. Default: python3",
                                  &Options::python, Completion::file)),
        {"--tolerance", "X", "Allow X * (1 + |expected|), and not what the kernel's roundings explain",
         [](Options& all, Word word) { all.tolerance = parse_amount("--tolerance", word); }}};
}

Specs resizing() {
    return {each(),
            flag("--awkward", "Try each size at 0, at 1, and one under and one over its tiles",
                 [](Options& all) { all.tries_awkward_sizes = true; }),
            flag("--shrink", "After a failure, find the smallest sizes that fail alike",
                 [](Options& all) { all.shrinks = true; })};
}

OptionSpec question(const char* name, const char* value, const char* help, debug::Question::Kind kind) {
    return {name, value, help, [kind](Options& all, Word word) {
                if (all.question) {
                    refuse(Code::usage, {}, say("`debug` answers one question at a time."));
                }
                all.question = {kind, word};
            }};
}

Specs debugging() {
    using Kind = debug::Question::Kind;
    return {file(),
            question("--nan", "", "Stop where the first NaN is stored", Kind::not_a_number),
            question("--infinity", "", "Stop where the first infinity is stored", Kind::infinity),
            question("--write", "ELEMENT", "Stop at the first write to an element, such as 'C[3, 5]'",
                     Kind::write),
            question("--write-byte", "BYTE", "Stop at the first write to a byte, such as 'C[12]'",
                     Kind::byte_write),
            question("--when", "CONDITION", "Stop where this holds as a statement begins, such as 'k == 3'",
                     Kind::condition),
            question("--history", "ELEMENT", "Stop at its last write, and list the values that made it",
                     Kind::history),
            repeatable({"--watch", "EXPRESSION", "Print its value there",
                        [](Options& all, Word word) { all.watches.push_back(word); }}),
            count("--block", "Look only in this block, numbered x first", 0, INT64_MAX,
                  [](Options& all, uint64_t block) { all.block = static_cast<int64_t>(block); })};
}

OptionSpec trace() {
    return text("--trace", "OUT", "Save the timeline of one block as JSON for Perfetto", &Options::trace_file,
                Completion::file);
}

Specs estimating() {
    std::vector<std::string_view> names;
    for (const estimate::Gpu& gpu : estimate::all_gpus()) {
        names.push_back(gpu.name);
    }
    return {file(),
            choice("--gpu", "GPU",
                   "One of " + join({names.begin(), names.end()}) + ". Default: the target's usual one",
                   names, [](Options& all, size_t gpu) { all.gpu = gpu; })};
}

Specs tuning() {
    return {file(),
            repeatable({"--try", "NAME=A,B,C", "The values to search for a parameter. `--set` fixes one",
                        [](Options& all, Word word) { assign("--try", word, all.tried_values); }}),
            flag("--no-configs", "Search tile sizes, threads and stages, not the file's autotune list",
                 [](Options& all) { all.ignore_configurations = true; }),
            count("--budget",
                  "The most candidates to time. Default: a quarter of them, up to " +
                      std::to_string(tune::default_budget),
                  1, INT_MAX, [](Options& all, uint64_t most) { all.budget = most; }),
            flag("--dry-run", "Rank the candidates by their estimates, and stop. Needs no GPU",
                 [](Options& all) { all.dry_run = true; })};
}

Specs searching() {
    return {flag("--write", "Put the winner in the file's `# warpglass:` comment",
                 [](Options& all) { all.write_winner = true; }),
            repeatable({"--via", "COMMAND", "A launcher, such as 'ssh box'. Give one for each GPU to use",
                        [](Options& all, Word word) { all.launchers.push_back(parse_launcher(word)); }})};
}

Specs exporting() {
    return {file(),
            choice("--to", "FORM", "cu or python. Default: from the ending of OUT", export_names,
                   [](Options& all, size_t form) { all.export_form = export_names.at(form); }),
            output()};
}

Specs sharing() {
    return {output(), flag("--no-run", "Leave the results out", [](Options& all) { all.no_run = true; })};
}

Specs capturing() {
    return {repeatable({"COMMAND",
                        "",
                        "The program and its arguments, after --",
                        [](Options& all, Word word) { all.program.push_back(word); },
                        {},
                        Completion::file,
                        true}),
            text("--out", "DIR", "Keep each call's PTX and launch here. Default: in the cache",
                 &Options::output_folder, Completion::folder),
            flag("--tensors", "Also keep the contents of each call's tensors",
                 [](Options& all) { all.keeps_tensors = true; })};
}

Specs comparing() {
    return {file("A TileLang file"),
            text("--python", "PATH", "The Python that has TileLang. Default: python3", &Options::python,
                 Completion::file),
            text("--out", "DIR", "Keep TileLang's CUDA, PTX and launches here. Default: in the cache",
                 &Options::output_folder, Completion::folder)};
}

Specs browsing() {
    return {text("OPCODE", "", "A whole opcode to show, or a part to search for", &Options::opcode),
            arch("List only the rows of this target"),
            repeatable({"--dtype", "NAME", "List only the rows with an operand of this dtype",
                        [](Options& all, Word word) { all.dtypes.push_back(parse_dtype(word)); }}),
            text("--shape", "SHAPE", "List only the rows of this shape, such as m16n8k16", &Options::shape),
            repeatable({"--ask", "QUESTION", "'who holds A[5, 9]?' or 'what does lane 7 hold?'",
                        [](Options& all, Word word) { all.questions.push_back(word); }}),
            choice("--swizzle", "BYTES", "The swizzle of an operand in shared memory: 0, 32, 64 or 128",
                   swizzle_names,
                   [](Options& all, size_t width) {
                       all.swizzle = std::stoi(std::string(swizzle_names.at(width)));
                   }),
            flag("--mn-major", "An operand in shared memory lies along M or N, not along K",
                 [](Options& all) { all.mn_major = true; }),
            flag("--as-kernel", "Print the smallest kernel that uses the row",
                 [](Options& all) { all.as_kernel = true; }),
            flag("--verify", "Run the row's probe on the GPU", [](Options& all) { all.verify = true; }),
            output(),
            needing("--verify", via())};
}

CommandSpec command(Command which, const char* name, const char* summary, const std::vector<Specs>& groups) {
    CommandSpec spec{which, name, summary};
    if (which != Command::lsp) {
        spec.options = {
            flag("--json", "Print one JSON object, also on failure", [](Options& all) { all.json = true; })};
    }
    for (const Specs& group : groups) {
        spec.options.insert(spec.options.end(), group.begin(), group.end());
    }
    spec.hidden = which == Command::describe;
    return spec;
}

}  // namespace

const std::vector<CommandSpec>& command_table() {
    static const std::vector<CommandSpec> table{
        command(Command::check, "check", "Compile, and print the diagnostics and the instruction path",
                {checking(), {each(), launch()}, compiling()}),
        command(Command::list, "list", "List the file's kernels, and the values that it calls them with",
                {{file()}, compiling()}),
        command(Command::layout, "layout", "Show who owns each element and byte of a buffer",
                {drawing(), {launch()}, compiling()}),
        command(Command::emit, "emit", "Print the CUDA, PTX or SASS, or write a cubin",
                {emitting(), compiling()}),
        command(Command::estimate, "estimate", "Say how long the kernel takes and why, with no GPU",
                {estimating(),
                 {flag("--fixes", "Try changes for each finding, and say what they gain",
                       [](Options& all) { all.tries_fixes = true; }),
                  trace(), each(), launch()},
                 inputs(),
                 compiling()}),
        command(Command::profile, "profile", "Measure on the GPU where the time goes",
                {{file(), trace(), via()}, inputs(), compiling()}),
        command(Command::run, "run", "Run, and check that the result matches the source",
                {running(), {launch()}, inputs(), expecting(), resizing(), compiling()}),
        command(Command::debug, "debug",
                "Go to a fault, a NaN or a write on the simulator, and say what led to it",
                {debugging(), {launch()}, inputs(), compiling()}),
        command(Command::bench, "bench", "Time on the GPU, beside cuBLAS where it does the same job",
                {running(), inputs(), expecting(), compiling()}),
        command(Command::tune, "tune", "Search the parameters for the fastest kernel on the GPU",
                {tuning(), idle_with("--dry-run", searching()), idle_with("--dry-run", inputs()),
                 choosing_code()}),
        command(Command::export_kernel, "export", "Write a .cu file or a Python module that stands alone",
                {exporting(), compiling()}),
        command(Command::share, "share",
                "Write one HTML page with the source, path, layouts, code and results",
                {idle_with("--no-run", running()), sharing(), idle_with("--no-run", inputs()), compiling()}),
        command(Command::capture, "capture",
                "Run your own program once, and keep its kernels' values, PTX and launches", {capturing()}),
        command(Command::compare, "compare",
                "Check TileLang's own code for the kernel beside ours. It runs Python",
                {comparing(), inputs(), choosing_code()}),
        command(Command::atlas, "atlas", "List the instruction catalogue, or show one row", {browsing()}),
        command(Command::lsp, "lsp", "Serve an editor through the Language Server Protocol",
                {{arch("The target. Default: sm_90a"),
                  flag("--stdio", "Use the standard streams, which is the only way", [](Options&) {})}}),
        command(Command::doctor, "doctor", "Say what is installed, what is missing and how to get it",
                {{via(), flag("--copy-worker", "Copy the worker to the host that --via reaches over ssh",
                              [](Options& all) { all.copy_worker = true; })}}),
        command(Command::describe, "describe", "Print the commands and their options as JSON", {})};
    return table;
}

std::string_view name_of(Arrangement view) {
    return view_names.at(static_cast<size_t>(view));
}

std::string_view name_of(Colouring colouring) {
    return colouring_names.at(static_cast<size_t>(colouring));
}

}  // namespace warpglass::cli
