#include "core/share/page.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "core/driver/caveats.h"
#include "core/estimate/path_marks.h"
#include "core/lower/rule_names.h"
#include "core/share/embedded.h"
#include "core/share/layout_data.h"
#include "core/share/results.h"
#include "core/share/speed.h"

namespace warpglass::share {
namespace {

// Neither holds anything of the user's. The script makes the user's text `textContent`, never markup.
Html embedded_element(const char* name, std::string_view text, std::string_view more) {
    return tag(name, Html::trusted("\n" + std::string(text) + std::string(more)));
}

// The reader may paste the command into a shell.
std::string shell_word(const std::string& word) {
    constexpr const char* harmless = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,";
    if (!word.empty() && word.find_first_not_of(harmless) == std::string::npos) {
        return word;
    }
    std::string quoted = "'";
    for (const char letter : word) {
        quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
    }
    return quoted + "'";
}

Html on_line(const char* name, const std::string& style_class, int line, const Html& content) {
    return Html::element(name, {{"class", style_class}, {"data-line", std::to_string(line)}}, content);
}

class Page {
public:
    Page(const Report& report, const RunReport* run, const PageOptions& options)
        : report_(report),
          run_(run),
          options_(options),
          words_{options.translate},
          file_name_(std::filesystem::path(options.file_name).filename().string()),
          diagnostics_(report.diagnostics),
          path_(report.path),
          estimate_(try_estimate(report, estimate::usual_gpu(report.arch), estimate::Detail::timeline)) {
        if (estimate_ && !estimate_->lines.empty()) {
            mark_path(path_, report.program.value().kernels.front().span, *estimate_);
        }
        if (run != nullptr) {
            diagnostics_.insert(diagnostics_.end(), run->diagnostics.begin(), run->diagnostics.end());
        }
        std::ranges::stable_sort(diagnostics_, {}, &Diagnostic::severity);
    }

    Html parts() {
        add_section("problems", say("Problems"), problems());
        add_section("path", say("Instruction path"), path());
        add_section("speed", say("Speed"),
                    estimate_ && !estimate_->lines.empty() ? speed_of(*estimate_, words_) : Html());
        add_section("layouts", say("Layouts"), report_.plan ? layouts() : Html());
        add_section("code", verbatim("CUDA"),
                    report_.plan ? listing("cuda", report_.cuda.text, &report_.cuda.source_lines) : Html());
        add_section("results", say("Results"),
                    run_ != nullptr ? results_of(*run_, words_)
                                    : tag("p", "muted", words_(say("The kernel was not run."))));
        return source() + tag("div", "parts", sections_);
    }

    std::string text() {
        const Html main = tag("main", parts());
        return document_of({.title = name(), .body = header() + main}, options_);
    }

private:
    std::string name() const { return report_.kernel.empty() ? file_name_ : report_.kernel; }

    void add_section(const std::string& id, const Message& title, const Html& content) {
        if (!content.empty()) {
            links_ += Html::element("a", {{"href", '#' + id}}, words_(title));
            sections_ += Html::element("section", {{"id", id}}, tag("h2", words_(title)) + content);
        }
    }

    Html header() const {
        const Html button = Html::element("button", {{"id", "theme"}}, words_(say("Light or dark")));
        return tag("header", tag("h1", Html::text(name())) +
                                 tag("span", "chip accent", Html::text(name_of(report_.arch))) +
                                 tag("nav", links_) + button);
    }

    std::string command() const {
        const std::string file = file_name_.starts_with('-') ? "./" + file_name_ : file_name_;
        std::string text = fmt::format("warpglass-cli {} {} --arch {}", run_ != nullptr ? "run" : "check",
                                       shell_word(file), name_of(report_.arch));
        text += report_.kernel.empty() ? "" : " --kernel " + shell_word(report_.kernel);
        for (const Parameter& parameter : report_.parameters) {
            if (parameter.source == ParameterSource::set) {
                text += " --set " + shell_word(parameter.name + '=' + parameter.value);
            }
        }
        for (const RuleName& rule : rule_names) {
            text += report_.rules.*rule.is_on ? "" : " --without " + std::string(rule.name);
        }
        return text;
    }

    Html source() const {
        Html chips;
        for (const Parameter& parameter : report_.parameters) {
            if (!parameter.value.empty()) {
                chips += tag("span", "chip", Html::text(parameter.name + " = " + parameter.value));
            }
        }
        for (const RuleName& rule : rule_names) {
            if (!(report_.rules.*rule.is_on)) {
                chips += tag("span", "chip warning", words_(say("without {0}", rule.name)));
            }
        }
        const Html save = Html::element("button", {{"id", "save"}, {"data-name", file_name_}},
                                        words_(say("Save the source")));
        return Html::element("section", {{"id", "source"}},
                             tag("h2", Html::text(file_name_) + save) +
                                 listing("python", report_.text, nullptr) + tag("div", "chips", chips) +
                                 tag("pre", "command", Html::text(command())));
    }

    // `origins` has the source line of each line; the source itself has none.
    static Html listing(const char* language, std::string_view text, const std::vector<int>* origins) {
        Html lines;
        for (size_t number = 1; !text.empty(); ++number) {
            const size_t end = std::min(text.find('\n'), text.size());
            const size_t line = origins == nullptr          ? number
                                : number <= origins->size() ? (*origins)[number - 1]
                                                            : 0;
            const Html content = Html::text(text.substr(0, end));
            lines += line == 0 ? tag("div", content)
                               : Html::element("div", {{"data-line", std::to_string(line)}}, content);
            text.remove_prefix(std::min(end + 1, text.size()));
        }
        return Html::element("div", {{"class", std::string("listing ") + language}, {"tabindex", "0"}},
                             lines);
    }

    static Html line_number(int line) {
        return tag("span", "line", Html::text(line > 0 ? std::to_string(line) : ""));
    }

    Html problems() const {
        Html cards;
        for (const Diagnostic& found : diagnostics_) {
            const std::string severity(name_of(found.severity));
            Html card = line_number(found.span.line) +
                        tag("p", Html::element("b", {{"class", severity}}, Html::text(name_of(found.code))) +
                                     Html::text(" ") + words_(found.message));
            for (const Fix& fix : found.fixes) {
                card += tag("p", "muted", words_(say("Fix: {0}", fix.title)));
            }
            cards += on_line("div", "card is-" + severity, found.span.line, card);
        }
        return cards;
    }

    Html step_card(const PathStep& step) const {
        std::string operands = ' ' + step.operands;
        if (const size_t arrow = operands.find("->"); arrow != std::string::npos) {
            operands.replace(arrow, 2, "→");
        }
        Html heading =
            tag("b", Html::text("T." + step.operation)) + tag("span", "muted", Html::text(operands));
        if (!step.variant.empty()) {
            heading +=
                Html::element("span", {{"class", "chip"}, {"title", step.guard}}, Html::text(step.variant));
        }
        Html card = line_number(step.span.line) + tag("p", "mono", heading);
        for (const std::string& opcode : step.instructions) {
            card += estimate::is_at_its_best(step) ? tag("p", "mono good", Html::text("✓ " + opcode))
                                                   : tag("p", "mono", Html::text("› " + opcode));
        }
        for (const Message& shortfall : step.shortfalls) {
            card += tag("p", words_(shortfall));
        }
        if (const std::optional<Message> caveat = hardware_caveat(step)) {
            card += tag("p", "warning", words_(*caveat));
        }
        for (const PassedOver& better : step.passed_over) {
            card += tag("p", "mono muted", Html::text("✕ " + better.instruction)) +
                    tag("p", words_(better.reason));
        }
        Html details;
        if (step.tiling) {
            details =
                words_(say("The tile is {0} × {1} × {2}.", step.tiling->m, step.tiling->n, step.tiling->k));
        }
        for (const Message& detail : step.details) {
            details += Html::text(" ") + words_(detail);
        }
        Html rules;
        for (const std::string& rule : step.rules) {
            rules += tag("span", "chip", Html::text(rule));
        }
        return on_line("div", "card", step.span.line,
                       card + tag("p", "muted", details) + tag("div", "chips", rules));
    }

    Html path() const {
        Html cards;
        for (const PathStep& step : path_) {
            cards += step_card(step);
        }
        const std::optional<Message> caveat = hardware_caveat(report_.arch);
        return caveat && !cards.empty() ? tag("p", "warning", words_(*caveat)) + cards : cards;
    }

    Html layouts() const {
        const auto part = [](const char* name, const char* id) { return Html::element(name, {{"id", id}}); };
        const auto choice = [&](const char* id, const Message& label) {
            return Html::element("select", {{"id", id}, {"aria-label", words_.plain(label)}});
        };
        const Html canvas =
            Html::element("canvas", {{"id", "picture"},
                                     {"tabindex", "0"},
                                     {"aria-label", words_.plain(say("The threads of each element"))}});
        const Html zoom =
            Html::element("button", {{"id", "zoom-out"}, {"aria-label", words_.plain(say("Zoom out"))}},
                          Html::text("−")) +
            Html::element("button", {{"id", "zoom-in"}, {"aria-label", words_.plain(say("Zoom in"))}},
                          Html::text("+"));
        return tag("noscript",
                   words_(say("The layouts are drawn by the page's script, which is switched off."))) +
               tag("div", "controls", choice("buffer", say("Buffer")) + choice("view", say("View")) + zoom) +
               part("p", "summary") + Html::element("div", {{"id", "frame"}}, canvas) +
               part("div", "legend") +
               Html::element("div", {{"id", "tip"}, {"role", "status"}, {"hidden", ""}}) +
               Html::element("script", {{"id", "layout-data"}, {"type", "application/json"}},
                             Html::trusted(layout_data(report_, options_)));
    }

    const Report& report_;
    const RunReport* run_;
    const PageOptions& options_;
    Words words_;
    std::string file_name_;
    std::vector<Diagnostic> diagnostics_;
    std::vector<PathStep> path_;
    std::optional<estimate::Estimate> estimate_;
    Html links_;
    Html sections_;
};

}  // namespace

std::string page_of(const Report& report, const RunReport* run, const PageOptions& options) {
    return Page(report, run, options).text();
}

Html parts_of(const Report& report, const RunReport* run, const PageOptions& options) {
    return Page(report, run, options).parts();
}

std::string document_of(const Document& document, const PageOptions& options) {
    // Its policy has the browser load nothing, whatever the page holds.
    const Html head = Html::trusted(std::string(embedded::head_html)) +
                      tag("title", Html::text(document.title + " · warpglass")) +
                      embedded_element("style", embedded::page_css, document.style);
    const Html body = document.body + embedded_element("script", embedded::page_js, document.script);
    const Html html =
        Html::element("html", {{"lang", options.language}}, tag("head", head) + tag("body", body));
    return "<!doctype html>\n" + html.markup() + '\n';
}

}  // namespace warpglass::share
