#include "app/cli/options.h"

#include <CLI/CLI.hpp>
#include <climits>

#include "app/cli/option_values.h"
#include "core/report/json.h"

namespace warpglass::cli {
namespace {

using Words = std::vector<std::string>;

// Each list is in the order of its enum.
constexpr std::array<std::string_view, 4> view_names{"tile", "registers", "bytes", "banks"};
constexpr std::array<std::string_view, 5> colouring_names{"thread", "warp", "lane", "register", "bank"};
constexpr std::array<std::string_view, 4> form_names{"ptx", "cubin", "sass", "cuda"};

constexpr std::array<std::string_view, 3> rule_names{"byte-ownership", "barriers", "swizzle"};
constexpr std::array rule_switches{&Rules::byte_ownership, &Rules::barriers, &Rules::swizzle};

// Declares the options of one command, each of which fills its field of `Options`.
class Declarer {
public:
    Declarer(CLI::App& app, Options& options, Command command, const char* name, const char* summary)
        : command_(*app.add_subcommand(name, summary)), options_(options) {
        command_.group("Commands")->callback([&options, command] { options.command = command; });
        command_.add_flag("--json", options.json, "Print one JSON object, also on failure");
    }

    Declarer& files(const char* help, int most);
    Declarer& arch(const char* help);
    Declarer& compiling();
    Declarer& drawing();
    Declarer& emitting();
    Declarer& placing();
    Declarer& running();
    Declarer& launching();
    Declarer& opcode();

private:
    using Take = std::function<void(Options& options, const std::string& word)>;
    using TakeAll = std::function<void(Options& options, const Words& words)>;

    CLI::Option* repeated(const char* name, const char* value, const char* help, const TakeAll& take) {
        const auto callback = [&options = options_, take](const Words& words) {
            take(options, words);
            return true;
        };
        return command_.add_option(name, callback, help)->type_name(value)->take_all();
    }

    CLI::Option* single(const char* name, const char* value, const char* help, const Take& take) {
        return repeated(name, value, help,
                        [take](Options& all, const Words& words) { take(all, words.back()); });
    }

    CLI::Option* text(const char* name, const char* value, const char* help, std::string& field) {
        return single(name, value, help, [&field](Options&, const std::string& word) { field = word; });
    }

    CLI::App& command_;
    Options& options_;
};

Declarer& Declarer::files(const char* help, int most) {
    command_.add_option("FILE", options_.files, help)
        ->type_name("")
        ->required()
        ->expected(1, most)
        ->allow_extra_args(most != 1);
    return *this;
}

Declarer& Declarer::arch(const char* help) {
    single("--arch", "ARCH", help, [](Options& all, const std::string& word) {
        all.arch = parse_arch(word);
        all.compile.arch = *all.arch;
    });
    return *this;
}

Declarer& Declarer::compiling() {
    text("--kernel", "NAME", "The function to compile. Default: the first that the file calls",
         options_.compile.kernel);
    repeated(
        "--set", "NAME=VALUE", "A parameter's value, as a Python literal or a bare word",
        [](Options& all, const Words& words) { all.compile.settings = parse_assignments("--set", words); });
    arch("The target, such as sm_80. Default: the GPU's for a run on it, else sm_90a");
    command_.add_flag("--strict", options_.compile.strict, "Warnings become errors");
    repeated("--without", "RULE", "Switch a rule off: byte-ownership, barriers or swizzle",
             [](Options& all, const Words& words) {
                 for (const std::string& word : words) {
                     all.compile.rules.*rule_switches.at(parse_choice("--without", word, rule_names)) = false;
                 }
             });
    command_.add_flag("--dump", options_.compile.keep_passes, "Print the IR and the time of each pass");
    return *this;
}

Declarer& Declarer::drawing() {
    text("--buffer", "NAME", "The buffer or tensor to show", options_.buffer);
    single("--view", "VIEW", "tile, registers, bytes or banks", [](Options& all, const std::string& word) {
        all.view = static_cast<Arrangement>(parse_choice("--view", word, view_names));
    });
    single("--colour", "KEY", "Colour by thread, warp, lane, register or bank",
           [](Options& all, const std::string& word) {
               all.colouring = static_cast<Colouring>(parse_choice("--colour", word, colouring_names));
           });
    single("--access", "N", "The access whose threads colour the memory, from 0",
           [](Options& all, const std::string& word) {
               all.access = parse_count("--access", word, 0, INT_MAX);
           });
    text("--svg", "OUT", "Save the picture as SVG", options_.svg_file);
    text("--png", "OUT", "Save the picture as PNG", options_.png_file);
    text("--csv", "OUT", "Save the owners or accesses as CSV", options_.csv_file);
    return *this;
}

Declarer& Declarer::emitting() {
    single("--to", "FORM", "cuda (the default), ptx, sass or cubin",
           [](Options& all, const std::string& word) {
               const auto form = static_cast<CodeForm>(parse_choice("--to", word, form_names));
               all.form = word == form_names.back() ? std::nullopt : std::optional(form);
           });
    text("-o,--output", "OUT", "Write to this file", options_.output_file);
    return *this;
}

Declarer& Declarer::placing() {
    single("--on", "PLACE", "sim, gpu or reference. Default: gpu where one answers, else sim",
           [](Options& all, const std::string& word) {
               all.run.on = static_cast<Place>(parse_choice("--on", word, place_names));
           });
    single("--blocks", "N|all", "How many blocks the simulator runs",
           [](Options& all, const std::string& word) {
               all.run.all_blocks = word == "all";
               if (!all.run.all_blocks) {
                   all.run.blocks = static_cast<int64_t>(parse_count("--blocks", word, 1, INT64_MAX));
               }
           });
    return *this;
}

Declarer& Declarer::running() {
    repeated("--in", "NAME=FILE.npy", "A tensor's values. Default: seeded random ones",
             [](Options& all, const Words& words) { all.input_files = parse_assignments("--in", words); });
    text("--out", "DIR", "Write NAME.npy for each tensor that the kernel writes", options_.output_folder);
    single("--seed", "N", "The seed of the random values. Default: 0",
           [](Options& all, const std::string& word) {
               all.run.seed = parse_count("--seed", word, 0, UINT64_MAX);
           });
    single("--repeat", "N", "Run N times on the GPU from the same inputs, and count the runs that differ",
           [](Options& all, const std::string& word) {
               all.run.repeats = static_cast<int>(parse_count("--repeat", word, 1, INT_MAX));
           });
    return launching();
}

Declarer& Declarer::launching() {
    single("--via", "COMMAND", "Start the worker through a launcher, such as 'ssh box'",
           [](Options& all, const std::string& word) { all.run.via = parse_launcher(word); });
    return *this;
}

Declarer& Declarer::opcode() {
    text("OPCODE", "", "A whole opcode to show, or a part to search for", options_.opcode);
    return *this;
}

void declare_commands(CLI::App& app, Options& options) {
    constexpr const char* one_file = "A TileLang file, or - for standard input";
    const auto command = [&](Command which, const char* name, const char* summary) {
        return Declarer(app, options, which, name, summary);
    };
    command(Command::check, "check", "Compile, and print the diagnostics and the instruction path")
        .files("TileLang files, or folders of them", -1)
        .compiling();
    command(Command::list, "list", "List the file's kernels, and the values that it calls them with")
        .files(one_file, 1)
        .compiling();
    command(Command::layout, "layout", "Show who owns each element and byte of a buffer")
        .files(one_file, 1)
        .drawing()
        .compiling();
    command(Command::emit, "emit", "Print the CUDA, PTX or SASS, or write a cubin")
        .files(one_file, 1)
        .emitting()
        .compiling();
    command(Command::run, "run", "Run, and judge the result against the reference")
        .files(one_file, 1)
        .placing()
        .running()
        .compiling();
    command(Command::bench, "bench", "Time on the GPU, beside cuBLAS where it does the same job")
        .files(one_file, 1)
        .placing()
        .running()
        .compiling();
    command(Command::atlas, "atlas", "List the instruction catalogue, or show one row")
        .opcode()
        .arch("List only the rows of this target");
    command(Command::doctor, "doctor", "Say what is installed, what is missing and how to get it")
        .launching();
}

// CLI11 says only that a command is required.
void check_command_name(CLI::App& app, const Words& words) {
    const auto first = std::find_if(words.begin(), words.end(),
                                    [](const std::string& word) { return !word.starts_with('-'); });
    if (first == words.end()) {
        return;
    }
    Words names;
    for (const CLI::App* command : app.get_subcommands({})) {
        names.push_back(command->get_name());
    }
    if (std::find(names.begin(), names.end(), *first) == names.end()) {
        refuse(Code::usage, {}, say("There is no command `{0}`. Choose one of: {1}.", *first, join(names)));
    }
}

}  // namespace

Options parse_options(const Words& words) {
    Options options;
    CLI::App app("Compiles TileLang kernels, and shows what it decided.", "warpglass-cli");
    app.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app.require_subcommand(1);
    app.set_version_flag("--version", "warpglass " WARPGLASS_VERSION);
    app.add_flag("--json", options.json)->group("");
    declare_commands(app, options);
    app.footer(
        "Exit status: 0 fine, 1 the kernel is at fault, 2 wrong usage, 3 something is missing from the\n"
        "machine, 70 a fault of ours. `warpglass-cli COMMAND --help` lists a command's options.");
    check_command_name(app, words);
    try {
        app.parse(Words(words.rbegin(), words.rend()));
    } catch (const CLI::CallForVersion& version) {
        return {.help = std::string(version.what()) + "\n"};
    } catch (const CLI::CallForHelp&) {
        return {.help = app.help()};
    } catch (const CLI::ParseError& error) {
        if (app.get_subcommands().empty()) {
            refuse(Code::usage, {}, say("A command must come first.\n\n{0}", app.help()));
        }
        refuse(Code::usage, {},
               say("{0}. See `warpglass-cli {1} --help`.", std::string_view(error.what()),
                   app.get_subcommands().front()->get_name()));
    }
    return options;
}

std::string_view name_of(Arrangement view) {
    return view_names.at(static_cast<size_t>(view));
}

std::string_view name_of(Colouring colouring) {
    return colouring_names.at(static_cast<size_t>(colouring));
}

}  // namespace warpglass::cli
