#include "views/debugger/debugger_panel.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QScrollBar>
#include <QSpinBox>
#include <QSplitter>
#include <QStyledItemDelegate>
#include <QToolBar>
#include <QTreeView>

#include "views/debugger/course_picker.h"
#include "views/debugger/debug_actions.h"
#include "views/debugger/debug_session.h"
#include "views/debugger/debug_text.h"
#include "views/debugger/fault_list.h"
#include "views/debugger/timeline_view.h"
#include "views/debugger/watch_list.h"
#include "views/layout/line_label.h"
#include "views/panel/notice_bar.h"
#include "views/panel/tool_button.h"

namespace warpglass::views {
namespace {

constexpr int slowMilliseconds = 200;
constexpr int sideBySideWidth = 720;

class CompactRows : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        return {QStyledItemDelegate::sizeHint(option, index).width() + 6,
                QFontMetrics(Theme::codeFont(11)).height() + 3};
    }
};

}  // namespace

DebuggerPanel::DebuggerPanel(Session& session, Selection& selection, DebugSession& debug,
                             const DebugActions& actions, QWidget* parent)
    : Panel(session, selection, parent),
      debug_(debug),
      picker_(new CoursePicker(debug)),
      cancel_(makeToolButton({}, tr("Cancel the replay"), [&debug] { debug.cancel(); })),
      notice_(new NoticeBar),
      splitter_(new QSplitter),
      faults_(new FaultList(debug)),
      status_(new LineLabel),
      timeline_(new TimelineView(debug)),
      thread_(new QSpinBox),
      tree_(new QTreeView) {
    makeBar(actions);
    splitter_->addWidget(faults_);
    splitter_->addWidget(makeMiddle());
    splitter_->addWidget(makeValues());
    splitter_->setStretchFactor(1, 1);
    splitter_->setChildrenCollapsible(false);
    splitter_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    faults_->hide();
    qobject_cast<QBoxLayout*>(layout())->insertWidget(2, notice_);
    setContent(splitter_);
    setFocusProxy(timeline_);

    slowTimer_.setSingleShot(true);
    slowTimer_.setInterval(slowMilliseconds);
    connect(&slowTimer_, &QTimer::timeout, this, [this] { showActivity(activity_); });
    connect(&debug, &DebugSession::advanced, this, [this](const QString& activity) {
        activity_ = activity;
        if (!slowTimer_.isActive()) {
            showActivity(activity);
        }
    });
    connect(&debug, &DebugSession::changed, this, &DebuggerPanel::showState);
    connect(&debug, &DebugSession::moved, this, &DebuggerPanel::showMoment);
    connect(faults_, &FaultList::lineChosen, this,
            [this](int line) { this->selection().selectLine(line, this); });
}

void DebuggerPanel::makeBar(const DebugActions& actions) {
    auto* bar = new QToolBar;
    bar->setIconSize({16, 16});
    bar->setFont(Theme::uiFont(12));
    bar->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    setFillColor(bar, Token::Surface);
    bar->addActions({actions.restart, actions.continueBack, actions.stepBack, actions.instructionBack,
                     actions.instruction, actions.step, actions.continueOn, actions.stop});
    bar->addSeparator();
    bar->addWidget(picker_);
    bar->addSeparator();
    bar->addAction(actions.firstDifference);
    for (QAction* action : bar->actions()) {
        if (auto* button = qobject_cast<QToolButton*>(bar->widgetForAction(action))) {
            button->setAccessibleName(action->iconText());
            button->setToolButtonStyle(action == actions.firstDifference ? Qt::ToolButtonTextBesideIcon
                                                                         : Qt::ToolButtonIconOnly);
        }
    }
    auto* until = makeToolButton({}, tr("Run until a NaN, a write or a condition"), [] {});
    until->setText(tr("Run Until"));
    until->setPopupMode(QToolButton::InstantPopup);
    until->addActions(actions.questions);
    bar->addWidget(until);
    cancel_->setText(tr("Cancel"));
    cancel_->hide();
    controls()->setContentsMargins(4, 0, 6, 0);
    controls()->addWidget(bar, 1);
    controls()->addWidget(cancel_);
}

QWidget* DebuggerPanel::makeMiddle() {
    status_->setAccessibleName(tr("Where the followed warp is"));
    auto* middle = new QWidget;
    auto* head = new QHBoxLayout;
    head->setContentsMargins(8, 1, 6, 1);
    head->setSpacing(2);
    head->addWidget(status_, 1);
    for (QToolButton* button :
         {makeToolButton("zoom-out", tr("Zoom out of the timeline"), [this] { timeline_->zoomBy(0.5); }),
          makeToolButton("zoom-in", tr("Zoom in on the timeline"), [this] { timeline_->zoomBy(2); }),
          makeToolButton("fit", tr("Fit the timeline"), [this] { timeline_->fit(); })}) {
        button->setFixedSize(22, 22);
        head->addWidget(button);
    }
    auto* column = new QVBoxLayout(middle);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addLayout(head);
    column->addWidget(timeline_, 1);
    return middle;
}

QWidget* DebuggerPanel::makeValues() {
    thread_->setAccessibleName(tr("Thread"));
    thread_->setPrefix(tr("Thread") + ' ');
    thread_->setFont(Theme::uiFont(12));
    thread_->setKeyboardTracking(false);
    connect(thread_, &QSpinBox::valueChanged, this, [this](int thread) {
        if (debug_.snapshot()) {
            debug_.followThread(debug_.snapshot()->warp_of(thread), thread % warp_size);
        }
    });
    tree_->setAccessibleName(tr("Values of the thread"));
    tree_->setModel(&values_);
    tree_->setFrameShape(QFrame::NoFrame);
    tree_->setHeaderHidden(true);
    tree_->setUniformRowHeights(true);
    tree_->setIndentation(14);
    tree_->setItemDelegate(new CompactRows(tree_));
    tree_->setMinimumSize(150, 40);
    tree_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    tree_->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    connect(tree_, &QTreeView::expanded, this,
            [this](const QModelIndex& index) { expanded_.insert(index.data().toString()); });
    connect(tree_, &QTreeView::collapsed, this,
            [this](const QModelIndex& index) { expanded_.remove(index.data().toString()); });
    auto* values = new QWidget;
    auto* column = new QVBoxLayout(values);
    column->setContentsMargins(4, 2, 4, 0);
    column->setSpacing(2);
    column->addWidget(thread_);
    column->addWidget(tree_, 1);
    column->addWidget(new WatchList(debug_));
    return values;
}

bool DebuggerPanel::isBusy() const {
    return debug_.isBusy();
}

void DebuggerPanel::refresh() {
    showState();
    showMoment();
}

void DebuggerPanel::showState() {
    if (!debug_.isBusy()) {
        slowTimer_.stop();
        activity_.clear();
        cancel_->hide();
    } else if (!slowTimer_.isActive() && cancel_->isHidden()) {
        slowTimer_.start();
    }
    picker_->refresh();
    faults_->refresh();
    if (faults_->isHidden() != debug_.faults().empty()) {
        faults_->setHidden(debug_.faults().empty());
        shareRoom();
    }
    if (debug_.notice().isEmpty()) {
        notice_->hide();
    } else if (debug_.replay()) {
        notice_->post(NoticeBar::Tone::Information, debug_.notice());
        notice_->addChoice(tr("Dismiss"), {});
    } else {
        notice_->post(NoticeBar::Tone::Warning, debug_.notice());
        notice_->addChoice(tr("Debug Again"), [this] { debug_.start(); });
        notice_->addChoice(tr("Close"), [this] { debug_.stop(); });
    }
    if (debug_.snapshot()) {
        showContent();
        showStatus();
    } else if (debug_.isBusy()) {
        showEmpty(tr("Recording the block…"));
    } else {
        showEmpty(
            tr("Click beside a line to set a breakpoint, then press F6 to step through one block on the "
               "simulator, forwards and backwards."));
    }
}

void DebuggerPanel::showStatus() {
    const debug::Snapshot& snapshot = debug_.snapshot().value();
    const debug::Witness* witness = debug_.currentWitness();
    if (witness != nullptr && witness->warp == snapshot.warp) {
        status_->setLine(sentenceOf(witness->what).remove('`'),
                         debug_.currentFault()->title ? Token::Text : Token::Error);
    } else {
        status_->setLine(statusText(snapshot, snapshot.warp).remove('`'), Token::Text);
    }
}

void DebuggerPanel::showActivity(const QString& activity) {
    cancel_->show();
    const QString text = (activity.isEmpty() ? tr("Replaying") : activity) + "…";
    if (debug_.snapshot()) {
        status_->setLine(text);
    } else {
        showEmpty(text);
    }
}

void DebuggerPanel::showMoment() {
    timeline_->refresh();
    if (!debug_.snapshot()) {
        values_.setValues({});
        return;
    }
    const debug::Snapshot& snapshot = *debug_.snapshot();
    showStatus();
    const QSignalBlocker quiet(thread_);
    thread_->setMaximum(snapshot.thread_count() - 1);
    thread_->setValue(snapshot.status(snapshot.warp).first_thread + debug_.lane());
    const int scrolled = tree_->verticalScrollBar()->value();
    values_.setValues(snapshot.values_of(debug_.lane()));
    for (int row = 0; row < values_.rowCount(); ++row) {
        if (expanded_.contains(values_.index(row, 0).data().toString())) {
            tree_->expand(values_.index(row, 0));
        }
    }
    tree_->doItemsLayout();
    tree_->verticalScrollBar()->setValue(scrolled);
}

void DebuggerPanel::resizeEvent(QResizeEvent* event) {
    Panel::resizeEvent(event);
    shareRoom();
}

void DebuggerPanel::shareRoom() {
    const bool isWide = width() >= sideBySideWidth;
    splitter_->setOrientation(isWide ? Qt::Horizontal : Qt::Vertical);
    const int room = isWide ? width() : height();
    const int faults = faults_->isHidden() ? 0 : std::min(room * 27 / 100, 420);
    const int values = std::min(room * (isWide ? 19 : 25) / 100, 340);
    splitter_->setSizes({faults, room - faults - values, values});
}

}  // namespace warpglass::views
