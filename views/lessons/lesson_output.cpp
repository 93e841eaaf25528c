#include "views/lessons/lesson_output.h"

#include "core/lessons/lesson_export.h"
#include "core/lessons/tutor.h"
#include "views/lessons/markdown_html.h"
#include "views/session/text.h"
#include "views/session/user_files.h"

namespace warpglass::views {
namespace {

void addImageFaults(const LessonEntry& entry, const lessons::Step& step, QStringList& faults) {
    for (const lessons::Prose* prose : step.texts()) {
        for (const auto& [language, pattern] : prose->versions) {
            if (pattern.markup() != lessons::Markup::markdown) {
                continue;
            }
            for (const Message& fault : markdownHtml(toText(pattern.text()), entry.lesson->files).faults) {
                faults << faultText(entry.folder, {.span = {.line = step.line}, .message = fault});
            }
        }
    }
}

}  // namespace

QStringList lessonFaults(const LessonEntry& entry) {
    if (!entry.lesson) {
        return {entry.failure};
    }
    QStringList faults;
    for (const Diagnostic& fault : lessons::rehearse(*entry.lesson)) {
        faults << faultText(entry.folder, fault);
    }
    for (const lessons::Step& step : entry.lesson->steps) {
        addImageFaults(entry, step, faults);
    }
    faults.removeDuplicates();
    return faults;
}

void saveLessonPage(const LessonEntry& entry, const std::string& language, const QString& path,
                    const Progress& progress) {
    if (const QStringList faults = lessonFaults(entry); !faults.isEmpty()) {
        refuse(Code::usage, {}, verbatim(faults.front().toStdString()));
    }
    const lessons::ExportOptions options{
        .language = language.empty() ? "en" : language,
        .translate = [](const std::string& id) { return toText(Message{.id = id}).toStdString(); },
        .progress = progress,
        .render =
            [&](const std::string& markdown) {
                return markdownHtml(toText(markdown), entry.lesson->files).html;
            }};
    std::string page;
    try {
        page = lessons::export_lesson(*entry.lesson, options);
    } catch (const UserError& error) {
        refuse(Code::usage, {}, verbatim(faultText(entry.folder, error.diagnostic()).toStdString()));
    }
    try {
        writeFile(path, QByteArray::fromStdString(page));
    } catch (const UserError& error) {
        refuse(Code::usage, {}, verbatim((path + ": " + toText(error.diagnostic().message)).toStdString()));
    }
}

}  // namespace warpglass::views
