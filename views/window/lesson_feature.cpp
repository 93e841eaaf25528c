#include "views/window/lesson_feature.h"

#include <QDesktopServices>
#include <QDockWidget>
#include <QFileDialog>
#include <QJsonArray>
#include <QMenu>
#include <QUrl>

#include <utility>

#include "views/lessons/lesson_output.h"
#include "views/lessons/lesson_page.h"
#include "views/lessons/lesson_panel.h"
#include "views/lessons/lesson_player.h"
#include "views/panel/notice_bar.h"
#include "views/panel/result_files.h"
#include "views/session/text.h"
#include "views/theme/icons.h"
#include "views/window/features.h"
#include "views/window/language.h"
#include "views/window/lesson_stage.h"
#include "views/window/main_window.h"
#include "views/window/workbench.h"

namespace warpglass::views {
namespace {

constexpr const char* sectionName = "lessons";

}  // namespace

LessonFeature::LessonFeature(MainWindow& window)
    : QObject(&window),
      window_(window),
      player_(new LessonPlayer(window.session(), window.selection(), installedLanguage(), this)) {
    auto* panel = new LessonPanel(window.session(), window.selection(), *player_);
    stage_ = new LessonStage(
        window,
        window.workbench().addHiddenPanel("lesson", tr("Lesson"), "lesson", panel, Qt::LeftDockWidgetArea),
        player_);
    window.addBusyTest([this] { return stage_->isBusy() || export_.isActive(); });
    addActions();

    connect(&export_, &BackgroundJob::failed, this, &LessonFeature::complain);
    connect(&window, &MainWindow::restored, this, &LessonFeature::restore);
    connect(&window, &MainWindow::ending, this, [this] { delete std::exchange(stage_, nullptr); });
    connect(panel, &LessonPanel::listWanted, this, &LessonFeature::showList);
    connect(panel, &LessonPanel::finished, this, [this] {
        leave();
        showList();
    });
    connect(stage_, &LessonStage::viewChanged, player_, &LessonPlayer::setListening);
    connect(stage_, &LessonStage::closed, this, &LessonFeature::leave);
    connect(player_, &LessonPlayer::setupWanted, stage_, &LessonStage::show);
    connect(player_, &LessonPlayer::stepChanged, this, &LessonFeature::store);
    connect(player_, &LessonPlayer::replied, this, [this] {
        if (player_->isSolved() && player_->step().task == lessons::Task::edit) {
            stage_->acceptText();
        }
        store();
    });
}

void LessonFeature::addActions() {
    QMenu* help = window_.menu("help");
    auto* list = new QAction(icon("lesson", Token::Accent), tr("&Lessons"), this);
    list->setObjectName("lessons");
    list->setShortcut(QKeySequence("Ctrl+Shift+L"));
    list->setProperty("welcome",
                      tr("New to tensor cores? Start here, with short lessons that the compiler checks."));
    list->setProperty("welcomesFirst", true);
    connect(list, &QAction::triggered, this, &LessonFeature::showList);
    auto* leave = new QAction(tr("Leave the Lesson"), this);
    leave->setObjectName("lesson.leave");
    connect(leave, &QAction::triggered, this, &LessonFeature::leave);
    auto* giveAway = new QAction(tr("Show the Step's Answer"), this);
    giveAway->setObjectName("lesson.answer");
    connect(giveAway, &QAction::triggered, player_, &LessonPlayer::giveAway);
    auto* share = new QAction(icon("export"), tr("Export the Lesson as a Web Page…"), this);
    share->setObjectName("lesson.export");
    connect(share, &QAction::triggered, this, &LessonFeature::exportPage);
    const auto update = [this, leave, giveAway, share] {
        for (QAction* action : {leave, giveAway, share}) {
            action->setVisible(player_->isPlaying());
        }
    };
    update();
    connect(player_, &LessonPlayer::stepChanged, this, update);
    help->insertActions(help->actions().value(0), {list, giveAway, share, leave});
    help->insertSeparator(help->actions().value(4));
}

QStringList LessonFeature::shelfFolders() const {
    QStringList all = QStringList{bundledLessons} + folders_;
    if (const QString own = window_.stateFolder() + "/lessons";
        !window_.stateFolder().isEmpty() && !folders_.contains(own) && QFileInfo::exists(own)) {
        all << own;
    }
    return all;
}

std::vector<Shelf> LessonFeature::shelves() const {
    std::vector<Shelf> all;
    for (const QString& folder : shelfFolders()) {
        all.push_back({folder, readLessons(folder), folders_.contains(folder)});
    }
    return all;
}

// The folders are read each time, so that a teacher sees a change at once.
void LessonFeature::showList() {
    if (page_ == nullptr) {
        makePage();
    }
    page_->showShelves(shelves(), player_->progress(), player_->language());
    window_.showPage(page_);
    page_->setFocus();
}

void LessonFeature::makePage() {
    page_ = new LessonPage;
    connect(page_, &LessonPage::closed, &window_, &MainWindow::showWorkbench);
    connect(page_, &LessonPage::lessonChosen, this, [this](const LessonEntry& entry) {
        player_->start(entry, player_->progress().firstUnsolved(entry));
    });
    connect(page_, &LessonPage::folderWanted, this, [this] {
        if (const QString folder = QFileDialog::getExistingDirectory(&window_, tr("Add a Folder of Lessons"));
            !folder.isEmpty()) {
            addFolder(folder);
        }
    });
    connect(page_, &LessonPage::folderRemoved, this, [this](const QString& folder) {
        folders_.removeAll(folder);
        store();
        showList();
    });
    connect(page_, &LessonPage::progressForgotten, this, [this] {
        player_->progress() = {};
        store();
        showList();
    });
}

void LessonFeature::addFolder(const QString& folder) {
    folders_ << QDir(folder).absolutePath();
    folders_.removeDuplicates();
    store();
    showList();
    QMetaObject::invokeMethod(
        page_, [this] { page_->ensureVisible(0, page_->widget()->height()); }, Qt::QueuedConnection);
}

void LessonFeature::open(const QString& name, std::optional<int> step) {
    const LessonEntry entry = findLesson(shelfFolders(), name);
    if (step && (*step < 0 || *step >= std::ssize(entry.lesson->steps))) {
        refuse(Code::usage, {},
               say("The steps of `{0}` are 1 to {1}.", name.toStdString(), entry.lesson->steps.size()));
    }
    player_->start(entry, step.value_or(player_->progress().firstUnsolved(entry)));
}

// The page is of the lesson as it is on disk now.
void LessonFeature::exportPage() {
    const QString folder = player_->entry().folder;
    QString path;
    try {
        path = chooseResultFile(&window_, window_.session(), tr("Export the Lesson"),
                                QDir::home().filePath(QFileInfo(folder).fileName() + ".html"));
    } catch (const UserError& error) {
        complain(toText(error.diagnostic().message));
    }
    if (path.isEmpty()) {
        return;
    }
    export_.start([this, folder, path,
                   language = player_->language()](const Progress& progress) -> BackgroundJob::Delivery {
        try {
            saveLessonPage(readLesson(folder), language, path, progress);
        } catch (const UserError& error) {
            return [this, reason = error.diagnostic().message] { complain(toText(reason)); };
        }
        return [&notice = window_.notice(), path] {
            notice.post(NoticeBar::Tone::Information,
                        tr("Wrote `%1` (%2).").arg(path, bytesText(QFileInfo(path).size())));
            notice.addChoice(tr("Open in the Browser"),
                             [path] { QDesktopServices::openUrl(QUrl::fromLocalFile(path)); });
            notice.addChoice(tr("Dismiss"), {});
        };
    });
    window_.notice().post(NoticeBar::Tone::Information, tr("Making the page…"));
    window_.notice().addChoice(tr("Stop"), [this] { export_.cancel(); });
}

void LessonFeature::complain(const QString& reason) {
    window_.notice().post(NoticeBar::Tone::Error, tr("The page was not written. %1").arg(reason));
    window_.notice().addChoice(tr("Dismiss"), {});
}

void LessonFeature::leave() {
    player_->stop();
    stage_->clear();
}

void LessonFeature::restore() {
    const QJsonObject saved = window_.section(sectionName);
    player_->progress() = LessonProgress(saved["solved"].toObject());
    folders_ = saved["folders"].toVariant().toStringList();
    const QString folder = saved["current"].toString();
    const LessonEntry entry = folder.isEmpty() ? LessonEntry() : readLesson(folder);
    const int step = saved["step"].toInt();
    if (entry.lesson && step >= 0 && step < std::ssize(entry.lesson->steps) &&
        stage_->resume(entry.lesson->steps[step].before)) {
        player_->start(entry, step);
    }
}

void LessonFeature::store() {
    window_.setSection(sectionName, {{"solved", player_->progress().toJson()},
                                     {"folders", QJsonArray::fromStringList(folders_)},
                                     {"current", player_->entry().folder},
                                     {"step", player_->index()}});
}

void addLessons(MainWindow& window) {
    new LessonFeature(window);
}

}  // namespace warpglass::views
