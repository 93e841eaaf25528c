#include "views/window/lesson_stage.h"

#include <QDockWidget>
#include <QEvent>

#include <algorithm>
#include <utility>

#include "core/driver/embedded_c.h"
#include "core/lessons/observation.h"
#include "views/document/document.h"
#include "views/document/editor_link.h"
#include "views/document/editor_tabs.h"
#include "views/editor/annotated_edit.h"
#include "views/panel/notice_bar.h"
#include "views/panel/panel.h"
#include "views/session/text.h"
#include "views/window/main_window.h"
#include "views/window/workbench.h"

namespace warpglass::views {
namespace {

QString tabName(const lessons::Setup& setup) {
    return "lesson-" + toText(setup.file);
}

int indexOf(const EditorTabs& tabs, const Document* document) {
    for (int index = 0; index < tabs.count(); ++index) {
        if (tabs.documentAt(index) == document) {
            return index;
        }
    }
    return -1;
}

std::optional<int64_t> positionOf(const Report& report, const std::string& buffer, const Shape& coordinates) {
    for (const BufferEntry& entry : list_buffers(report)) {
        if (entry.name == buffer && !coordinates.empty() && coordinates.size() <= entry.shape.size()) {
            int64_t position = 0;
            for (size_t axis = 0; axis < coordinates.size(); ++axis) {
                position =
                    saturating_add(saturating_multiply(position, entry.shape[axis]), coordinates[axis]);
            }
            return position;
        }
    }
    return std::nullopt;
}

}  // namespace

LessonStage::LessonStage(MainWindow& window, QDockWidget* guide, QObject* player)
    : QObject(player), window_(window), guide_(guide), player_(player) {
    guide->installEventFilter(this);
    connect(&window, &MainWindow::documentChanged, this, &LessonStage::followTab);
    connect(&window.session(), &Session::compiled, this, &LessonStage::pointAtSubject);
}

void LessonStage::show(const lessons::Setup& setup) {
    setup_ = setup;
    if (std::exchange(keepsText_, false)) {
        compile();
        return;
    }
    EditorTabs& tabs = window_.tabs();
    // A tab that the learner has saved is a file of theirs.
    if (document_ && document_->path().isEmpty() && document_->name() == tabName(setup)) {
        document_->replaceUntitled(toText(setup.source));
        tabs.setCurrentIndex(indexOf(tabs, document_));
    } else {
        const QPointer<Document> old = document_;
        document_.clear();
        adopt(tabs.openText(tabName(setup), toText(setup.source)));
        release(old);
    }
    document_->notice()->hide();
    window_.showWorkbench();
    compile();
}

bool LessonStage::resume(const lessons::Setup& setup) {
    for (Document* document : window_.tabs().documents()) {
        if (document->path().isEmpty() && document->name() == tabName(setup) &&
            (!keepsText_ || document == window_.document())) {
            document_ = document;
            keepsText_ = true;
        }
    }
    if (keepsText_) {
        adopt(document_);
        // What a right answer had put on show is not the start of the step.
        if (!document_->isModified()) {
            document_->replaceUntitled(toText(setup.source));
        }
    }
    return keepsText_;
}

void LessonStage::adopt(Document* document) {
    document_ = document;
    connect(document, &QObject::destroyed, this, [this] {
        document_.clear();
        Q_EMIT closed();
    });
}

void LessonStage::release(Document* document) {
    if (document == nullptr) {
        return;
    }
    document->disconnect(this);
    if (document->path().isEmpty() && !document->isModified()) {
        window_.tabs().closeTab(indexOf(window_.tabs(), document));
    }
}

void LessonStage::acceptText() {
    if (document_ && document_->path().isEmpty()) {
        document_->replaceUntitled(document_->editor()->text());
    }
}

void LessonStage::clear() {
    const QPointer<Document> old = std::exchange(document_, nullptr);
    awaitsCompile_ = false;
    followTab();
    release(old);
}

bool LessonStage::isOnView() const {
    return document_ && document_ == window_.document();
}

void LessonStage::compile() {
    document_->resetChoices({.settings = setup_.settings, .arch = setup_.arch, .rules = setup_.rules});
    followTab();
    if (isOnView()) {
        window_.link().compile();
    }
}

void LessonStage::followTab() {
    Workbench& workbench = window_.workbench();
    awaitsCompile_ = isOnView();
    if (isOnView()) {
        std::vector<QDockWidget*> docks;
        for (const lessons::PanelView& each : setup_.panels) {
            QDockWidget* dock = workbench.dock(toText(each.panel));
            if (dock != nullptr && std::count(docks.begin(), docks.end(), dock) == 0) {
                docks.push_back(dock);
            }
        }
        workbench.showTour(guide_, docks);
    } else if (workbench.tourGuide() == guide_) {
        workbench.endTour();
    }
    Q_EMIT viewChanged(isOnView());
}

void LessonStage::pointAtSubject() {
    const ReportPtr report = window_.session().latest();
    if (!report || !std::exchange(awaitsCompile_, false)) {
        return;
    }
    const std::string buffer = setup_.buffer.empty() ? "" : lessons::full_buffer_name(*report, setup_.buffer);
    // Cleared first, because a panel follows only a change.
    window_.selection().select({}, player_);
    window_.selection().select({.line = setup_.line, .buffer = buffer}, player_);
    if (const std::optional<int64_t> position = positionOf(*report, buffer, setup_.element)) {
        window_.selection().selectElement(buffer, *position, std::nullopt, player_);
    }
    for (const lessons::PanelView& each : setup_.panels) {
        if (Panel* panel = window_.workbench().panel(toText(each.panel));
            panel != nullptr && !each.view.empty()) {
            panel->showView(toText(each.view));
        }
    }
    if (setup_.runs && !has_embedded_c(*report)) {
        runOnSimulator();
    }
}

// A lesson's races and hangs are there on purpose, and are not for a GPU.
void LessonStage::runOnSimulator() {
    Session& session = window_.session();
    const RunOptions usual = session.runOptions();
    session.setRunOptions({.on = Place::sim});
    session.run();
    session.setRunOptions(usual);
}

bool LessonStage::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Close) {
        QMetaObject::invokeMethod(this, &LessonStage::closed, Qt::QueuedConnection);
    }
    return false;
}

}  // namespace warpglass::views
