// The lessons on offer, and how far the learner has come in each.
#pragma once

#include <QJsonObject>
#include <QStringList>

#include <memory>
#include <set>
#include <vector>

#include "core/lessons/lesson.h"

namespace warpglass::views {

// The lessons that the program carries.
inline constexpr const char* bundledLessons = ":/lessons";

struct LessonEntry {
    QString folder;                                 // which also identifies it in the saved state
    std::shared_ptr<const lessons::Lesson> lesson;  // null if it cannot be read
    QString failure;                                // then why, with the file and line

    bool isBundled() const { return folder.startsWith(bundledLessons); }
};

// A folder is one lesson if it has a lesson file, and else holds a lesson in each of its folders. One that
// holds none gives one entry that says so.
std::vector<LessonEntry> readLessons(const QString& folder);
LessonEntry readLesson(const QString& folder);

// By its folder's name, in the first of these folders that has it. Throws a `usage` UserError.
LessonEntry findLesson(const QStringList& folders, const QString& name);

// "folder/lesson.txt:12: what is wrong"
QString faultText(const QString& folder, const Diagnostic& fault);

class LessonProgress {
public:
    LessonProgress() = default;
    explicit LessonProgress(QJsonObject solved) : solved_(std::move(solved)) {}

    const QJsonObject& toJson() const { return solved_; }

    std::set<int> solved(const LessonEntry& entry) const;
    int firstUnsolved(const LessonEntry& entry) const;  // the first step, once all are solved
    void markSolved(const LessonEntry& entry, int step);

private:
    // For each folder, the English titles of its solved steps: they stay true when a teacher inserts a step.
    QJsonObject solved_;
};

}  // namespace warpglass::views
