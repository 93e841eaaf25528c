#include "core/lessons/lesson_export.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/driver/embedded_c.h"
#include "core/lessons/answer_sheet.h"
#include "core/lessons/embedded.h"
#include "core/share/packing.h"
#include "core/share/page.h"

namespace warpglass::lessons {
namespace {

using share::Html;
using share::tag;
using Json = nlohmann::json;

// The page's section that stands for each of the IDE's panels. The parameters are under the source.
const std::map<std::string, std::string> panel_sections{{"path", "path"},   {"layout", "layouts"},
                                                        {"code", "code"},   {"run", "results"},
                                                        {"speed", "speed"}, {"problems", "problems"}};

bool is_same_kernel(const Setup& one, const Setup& other) {
    return one.file == other.file && one.runs == other.runs && one.compiles_as(other);
}

class LessonExport {
public:
    LessonExport(const Lesson& lesson, const ExportOptions& options)
        : lesson_(lesson), options_(options), words_{options.translate} {}

    std::string text() {
        Json steps = Json::array();
        for (const Step& step : lesson_.steps) {
            options_.progress.stop_if_cancelled();
            steps.push_back(step_data(step));
        }
        const std::string title = lesson_.title.in(options_.language).text();
        const Json data{{"name", lesson_.name}, {"steps", steps}, {"kernels", markups_}, {"words", words()}};
        const Html stored = Html::element(
            "script", {{"id", "lesson-data"}, {"type", "text/plain"}},
            Html::trusted(share::deflated(data.dump(-1, ' ', false, Json::error_handler_t::replace))));
        const Html header = tag("header", tag("h1", Html::text(title)) + part("nav", "steps") +
                                              button("theme", say("Light or dark")));
        const Html main = tag("main", "lesson", guide() + part("div", "stage"));
        return share::document_of({.title = title,
                                   .body = header + main + stored,
                                   .style = embedded::lesson_css,
                                   .script = embedded::lesson_js},
                                  page_options({}));
    }

private:
    static Html part(const char* name, const char* id, const Html& content = {}) {
        return Html::element(name, {{"id", id}}, content);
    }

    Html button(const char* id, const Message& label) const { return part("button", id, words_(label)); }

    Html guide() const {
        const Html guess = Html::trusted(
            "<input id=\"guess\" inputmode=\"numeric\" autocomplete=\"off\" "
            "aria-labelledby=\"question\">");
        const Html editor = Html::element(
            "textarea",
            {{"id", "editor"}, {"spellcheck", "false"}, {"wrap", "off"}, {"aria-labelledby", "question"}});
        const Html asking = part("div", "asking",
                                 part("h3", "kind") + part("div", "question") + part("div", "options") +
                                     editor + tag("div", "controls", guess + button("check", say("Check"))));
        const Html buttons =
            button("back", say("Back")) + button("reveal", say("Show Me")) + part("button", "next");
        return part(
            "section", "guide",
            tag("noscript", words_(say("This lesson needs the page's script, which is switched off."))) +
                part("div", "title") + part("div", "text") + asking +
                Html::element("div", {{"id", "reply"}, {"role", "status"}}) +
                tag("div", "controls", buttons));
    }

    Json words() const {
        const std::map<std::string, Message> messages{
            {"predict", say("Predict")},
            {"choose", say("Choose")},
            {"click", say("Click in the picture")},
            {"edit", say("Edit the kernel")},
            {"next", say("Next")},
            {"skip", say("Skip")},
            {"finished", say("That was the last step.")},
            {"right", say("Right")},
            {"given", say("The answer")},
            {"wrong", say("Not yet")},
            {"digits", say("Type a whole number, in digits.")},
            {"other", say("That is not the number. Try again, or press Show Me.")},
            {"elsewhere",
             say("That is an element of another buffer. Choose the one that the question names.")},
            {"unknown", say("Not checked")},
            {"uncompiled",
             say("This page has no compiler, and knows only some edits. Yours may be right: compare it "
                 "with Show Me, or try it in warpglass.")},
            {"setting",
             say("This step changes a setting, which a page cannot do. Decide what you would change, then "
                 "press Show Me.")}};
        Json texts;
        for (const auto& [key, message] : messages) {
            texts[key] = words_.plain(message);
        }
        return texts;
    }

    share::PageOptions page_options(const std::string& file) const {
        std::string language = options_.language;
        std::ranges::replace(language, '_', '-');
        return {file, language, options_.translate, options_.progress, true};
    }

    size_t kernel_of(const Setup& setup) {
        const auto found =
            std::ranges::find_if(setups_, [&](const Setup* other) { return is_same_kernel(setup, *other); });
        if (found != setups_.end()) {
            return found - setups_.begin();
        }
        CompileOptions options = setup.options();
        options.progress = options_.progress;
        const auto report = std::make_shared<const Report>(compile(setup.source, options));
        Observation seen(report, options_.progress);
        const bool runs = setup.runs && report->ok() && !has_embedded_c(*report);
        markups_.push_back(
            share::parts_of(*report, runs ? &seen.run() : nullptr, page_options(setup.file)).markup());
        reports_.push_back(report);
        setups_.push_back(&setup);
        return setups_.size() - 1;
    }

    Json scene_data(const Setup& setup) {
        const size_t kernel = kernel_of(setup);
        Json scene{{"kernel", kernel},
                   {"line", setup.line},
                   {"buffer", setup.buffer.empty() ? "" : full_buffer_name(*reports_[kernel], setup.buffer)},
                   {"element", setup.element},
                   {"sections", Json::array()}};
        for (const auto& [panel, view] : setup.panels) {
            if (panel_sections.contains(panel)) {
                scene["sections"].push_back(panel_sections.at(panel));
            }
            if (panel == "layout") {
                scene["arrangement"] = view;
            }
        }
        return scene;
    }

    std::string html(const std::string& markdown) {
        const auto [found, is_new] = rendered_.try_emplace(markdown);
        if (is_new) {
            found->second = options_.render(markdown).markup();
        }
        return found->second;
    }

    Json step_data(const Step& step) {
        Tutor tutor(step, options_.language, options_.progress, options_.translate);
        const Question question = tutor.pose();
        const AnswerSheet sheet = answer_sheet(step, tutor, options_.progress);
        Json data{{"task", name_of(step.task)},  {"title", html(question.title)},
                  {"text", html(question.text)}, {"question", html(question.question)},
                  {"options", Json::array()},    {"solution", sheet.solution},
                  {"sources", sheet.sources},    {"hint", sheet.hint ? html(*sheet.hint) : ""}};
        for (const std::string& option : question.options) {
            data["options"].push_back(html(option));
        }
        for (const auto& [answer, reply] : sheet.replies) {
            data["replies"][std::to_string(answer)] = {{"isRight", reply.is_right},
                                                       {"html", html(reply.text)}};
        }
        if (step.has_kernel) {
            data["before"] = scene_data(step.before);
            data["after"] = scene_data(step.after);
        }
        return data;
    }

    const Lesson& lesson_;
    const ExportOptions& options_;
    share::Words words_;
    std::map<std::string, std::string> rendered_;

    // For each kernel that is shown.
    std::vector<const Setup*> setups_;
    std::vector<std::shared_ptr<const Report>> reports_;
    std::vector<std::string> markups_;
};

}  // namespace

std::string export_lesson(const Lesson& lesson, const ExportOptions& options) {
    return LessonExport(lesson, options).text();
}

}  // namespace warpglass::lessons
