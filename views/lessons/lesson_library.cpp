#include "views/lessons/lesson_library.h"

#include <QCollator>
#include <QDir>
#include <QJsonArray>

#include <algorithm>

#include "views/session/text.h"

namespace warpglass::views {
namespace {

lessons::ReadFile resourcesIn(const QString& folder) {
    return [folder](const std::string& name) -> std::optional<std::string> {
        QFile file(folder + '/' + toText(name));
        return file.open(QIODevice::ReadOnly) ? std::optional(file.readAll().toStdString()) : std::nullopt;
    };
}

// Steps of one title are told apart by their order.
QString keyOf(const LessonEntry& entry, int index) {
    const std::vector<lessons::Step>& steps = entry.lesson->steps;
    const std::string& title = steps.at(index).title.in("").text();
    const auto earlier =
        std::count_if(steps.begin(), steps.begin() + index,
                      [&title](const lessons::Step& step) { return step.title.in("").text() == title; });
    return earlier == 0 ? toText(title) : toText(title) + '#' + QString::number(earlier + 1);
}

}  // namespace

QString faultText(const QString& folder, const Diagnostic& fault) {
    return QDir(folder).filePath(lessons::lesson_file_name) + ':' +
           QString::number(std::max(fault.span.line, 1)) + ": " + toText(fault.message);
}

LessonEntry readLesson(const QString& folder) {
    LessonEntry entry{.folder = folder};
    try {
        entry.lesson = std::make_shared<const lessons::Lesson>(lessons::read_lesson(
            QFileInfo(folder).fileName().toStdString(),
            entry.isBundled() ? resourcesIn(folder) : lessons::files_in(folder.toStdString())));
    } catch (const UserError& error) {
        entry.failure = faultText(folder, error.diagnostic());
    }
    return entry;
}

std::vector<LessonEntry> readLessons(const QString& folder) {
    const QDir directory(folder);
    if (directory.exists(lessons::lesson_file_name)) {
        return {readLesson(folder)};
    }
    QStringList names = directory.entryList(QDir::Dirs | QDir::NoDotAndDotDot);
    QCollator order(QLocale::English);
    order.setNumericMode(true);
    std::sort(names.begin(), names.end(), order);
    std::vector<LessonEntry> entries;
    for (const QString& name : names) {
        if (QDir(directory.filePath(name)).exists(lessons::lesson_file_name)) {
            entries.push_back(readLesson(directory.filePath(name)));
        }
    }
    if (entries.empty()) {
        const Message lack =
            directory.exists() ? say("There is no `{0}` in this folder, or in any folder directly inside it.",
                                     lessons::lesson_file_name)
                               : say("This folder is not there.");
        entries.push_back({.folder = folder, .failure = folder + ": " + toText(lack)});
    }
    return entries;
}

LessonEntry findLesson(const QStringList& folders, const QString& name) {
    QStringList names;
    for (const QString& folder : folders) {
        for (const LessonEntry& entry : readLessons(folder)) {
            names << QFileInfo(entry.folder).fileName();
            if (names.back() == name && !entry.lesson) {
                refuse(Code::usage, {}, verbatim(entry.failure.toStdString()));
            }
            if (names.back() == name) {
                return entry;
            }
        }
    }
    refuse(
        Code::usage, {},
        say("There is no lesson `{0}`. Use one of {1}.", name.toStdString(), names.join(", ").toStdString()));
}

std::set<int> LessonProgress::solved(const LessonEntry& entry) const {
    const QJsonArray keys = solved_[entry.folder].toArray();
    std::set<int> steps;
    for (int step = 0; step < std::ssize(entry.lesson->steps); ++step) {
        if (keys.contains(keyOf(entry, step))) {
            steps.insert(step);
        }
    }
    return steps;
}

int LessonProgress::firstUnsolved(const LessonEntry& entry) const {
    const std::set<int> done = solved(entry);
    int step = 0;
    while (done.contains(step)) {
        ++step;
    }
    return step < std::ssize(entry.lesson->steps) ? step : 0;
}

void LessonProgress::markSolved(const LessonEntry& entry, int step) {
    QJsonArray keys = solved_[entry.folder].toArray();
    if (const QString key = keyOf(entry, step); !keys.contains(key)) {
        keys.append(key);
        solved_[entry.folder] = keys;
    }
}

}  // namespace warpglass::views
