#include "views/window/workbench.h"

#include <QAction>
#include <QDockWidget>
#include <QEvent>
#include <QHBoxLayout>
#include <QLabel>
#include <QTimer>

#include <algorithm>
#include <utility>

#include "views/code/code_panel.h"
#include "views/layout/layout_panel.h"
#include "views/panel/tool_button.h"
#include "views/parameters/parameters_panel.h"
#include "views/path/path_panel.h"
#include "views/problems/problems_panel.h"
#include "views/run/run_panel.h"

namespace warpglass::views {
namespace {

constexpr int titleHeight = 30;
constexpr int sideWidth = 240;

// Wider than this, the editor's lines are mostly empty, and the room goes to the panels.
constexpr int widestEditor = 900;
constexpr int narrowestRoom = 700;  // with less, the Problems panel would get no width
constexpr int widestTourEditor = 600;

}  // namespace

Workbench::Workbench(Session& session, Selection& selection, QWidget* editor, QWidget* parent)
    : QMainWindow(parent) {
    setWindowFlags(Qt::Widget);
    setDockOptions(AllowNestedDocks | AllowTabbedDocks);
    setCentralWidget(editor);
    addPanel("path", tr("Instruction Path"), "path", new PathPanel(session, selection));
    addPanel("layout", tr("Layout"), "layout", new LayoutPanel(session, selection));
    addPanel("code", tr("Code"), "code", new CodePanel(session, selection));
    addPanel("run", tr("Run"), "chart", new RunPanel(session, selection));
    addPanel("problems", tr("Problems"), "warning", new ProblemsPanel(session, selection));
    addPanel("parameters", tr("Parameters"), "parameters", new ParametersPanel(session, selection));
    placeDocks();
}

void Workbench::addPanel(const QString& name, const QString& title, const QString& iconName, Panel* panel) {
    auto* dock = new QDockWidget(title, this);
    dock->setObjectName(name);
    dock->setWidget(panel);
    dock->setTitleBarWidget(makeTitleBar(dock, iconName));
    panel->setAccessibleName(title);
    const auto customise = [this] { customised_ = true; };
    connect(dock, &QDockWidget::topLevelChanged, this, customise);
    connect(dock->toggleViewAction(), &QAction::triggered, this, customise);
    docks_.push_back(dock);
}

QDockWidget* Workbench::addHiddenPanel(const QString& name, const QString& title, const QString& iconName,
                                       Panel* panel, Qt::DockWidgetArea area) {
    addPanel(name, title, iconName, panel);
    hiddenAtFirst_[docks_.back()] = area;
    addDockWidget(area, docks_.back());
    docks_.back()->hide();
    Q_EMIT panelAdded(docks_.back());
    return docks_.back();
}

QWidget* Workbench::makeTitleBar(QDockWidget* dock, const QString& iconName) {
    auto* sign = new QLabel;
    const auto drawSign = [sign, iconName] {
        sign->setPixmap(icon(iconName).pixmap(QSize(14, 14), sign->devicePixelRatio()));
    };
    drawSign();
    connect(&theme(), &Theme::changed, sign, drawSign);
    auto* title = new QLabel(dock->windowTitle());
    title->setFont(Theme::uiFont(12, true));

    auto* bar = new QWidget;
    setFillColor(bar, Token::Window);
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(10, 0, 4, 0);
    row->setSpacing(0);
    row->addStrut(titleHeight);
    row->addWidget(sign);
    row->addSpacing(7);
    row->addWidget(title, 1);
    for (QToolButton* button :
         {makeToolButton("maximize", tr("Maximize or restore the panel"), [this, dock] { toggleOnly(dock); }),
          makeToolButton("close", tr("Close the panel"), [this, dock] {
              showEverything();
              customised_ = true;
              dock->close();
          })}) {
        button->setIconSize({13, 13});
        button->setFixedSize(22, 22);
        row->addWidget(button);
    }
    return bar;
}

void Workbench::placeDocks() {
    tour_.clear();
    setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    for (QDockWidget* each : docks_) {
        each->setFloating(false);
        removeDockWidget(each);
    }
    addDockWidget(Qt::RightDockWidgetArea, dock("path"));
    splitDockWidget(dock("path"), dock("code"), Qt::Vertical);
    splitDockWidget(dock("path"), dock("layout"), Qt::Horizontal);
    splitDockWidget(dock("code"), dock("run"), Qt::Horizontal);
    addDockWidget(Qt::BottomDockWidgetArea, dock("problems"));
    splitDockWidget(dock("problems"), dock("parameters"), Qt::Horizontal);
    for (QDockWidget* each : docks_) {
        const auto hidden = hiddenAtFirst_.find(each);
        if (hidden != hiddenAtFirst_.end()) {
            addDockWidget(hidden->second, each);
        }
        each->setVisible(hidden == hiddenAtFirst_.end());
    }
    customised_ = false;
    shareRoom();
}

void Workbench::showTour(QDockWidget* guide, const std::vector<QDockWidget*>& panels,
                         Qt::DockWidgetArea guideArea) {
    showEverything();
    std::vector<QDockWidget*> wanted{guide};
    wanted.insert(wanted.end(), panels.begin(), panels.end());
    const auto isAsWanted = [&wanted](QDockWidget* each) {
        return each->isHidden() == (std::count(wanted.begin(), wanted.end(), each) == 0);
    };
    if (wanted == tour_ && std::all_of(docks_.begin(), docks_.end(), isAsWanted)) {
        return;
    }
    if (!beforeTour_) {
        beforeTour_ = arrangement();
        pending_.clear();
    }
    placeDocks();
    tour_ = wanted;
    guideArea_ = guideArea;
    setCorner(Qt::BottomLeftCorner, Qt::BottomDockWidgetArea);
    setCorner(Qt::BottomRightCorner, Qt::BottomDockWidgetArea);
    for (QDockWidget* each : docks_) {
        each->hide();
    }
    for (QDockWidget* each : tour_) {
        addDockWidget(each == guide ? guideArea : Qt::RightDockWidgetArea, each, Qt::Vertical);
        each->show();
    }
    shareRoom();
}

void Workbench::endTour() {
    if (const std::optional<QByteArray> before = std::exchange(beforeTour_, std::nullopt)) {
        tour_.clear();
        arrange(*before);
    }
}

// The first panel is what the guide speaks of, and gets twice the height of another.
void Workbench::shareTourRoom() {
    const bool isBeside = guideArea_ != Qt::BottomDockWidgetArea;
    const int guideWidth = isBeside ? std::clamp(width() * 26 / 100, 280, 420) : 0;
    const int guideHeight = std::clamp(height() * 42 / 100, 250, 420);
    const int editorWidth =
        isBeside ? std::min((width() - guideWidth) * 52 / 100, widestTourEditor) : width() / 2;
    QList<QDockWidget*> panels(tour_.begin() + 1, tour_.end());
    resizeDocks({tour_.front()}, {isBeside ? guideWidth : guideHeight},
                isBeside ? Qt::Horizontal : Qt::Vertical);
    if (!panels.isEmpty()) {
        resizeDocks(panels, QList<int>(panels.size(), width() - guideWidth - editorWidth), Qt::Horizontal);
        QList<int> heights(panels.size(), height() / static_cast<int>(panels.size() + 1));
        heights.front() *= 2;
        resizeDocks(panels, heights, Qt::Vertical);
    }
}

void Workbench::shareRoom() {
    if (!tour_.empty()) {
        shareTourRoom();
        return;
    }
    int room = width();
    for (QDockWidget* each : docks_) {
        if (!each->isHidden() && dockWidgetArea(each) == Qt::LeftDockWidgetArea) {
            resizeDocks({each}, {sideWidth}, Qt::Horizontal);
            room -= sideWidth;
        }
    }
    room = std::max(room, narrowestRoom);
    const int editorWidth = std::min(room * 42 / 100, widestEditor);
    const int panelWidth = (room - editorWidth) / 2;
    const int parametersWidth = std::clamp(editorWidth * 2 / 5, 220, 320);
    resizeDocks(
        {dock("path"), dock("layout"), dock("code"), dock("run"), dock("problems"), dock("parameters")},
        {panelWidth, panelWidth, panelWidth, panelWidth, editorWidth - parametersWidth, parametersWidth},
        Qt::Horizontal);
    resizeDocks({dock("path"), dock("code"), dock("problems")},
                {height() * 53 / 100, height() * 47 / 100, std::clamp(height() * 27 / 100, 170, 340)},
                Qt::Vertical);
}

bool Workbench::event(QEvent* event) {
    const bool handled = QMainWindow::event(event);
    // The only presses that a main window handles are on the lines between its docks.
    if (event->type() == QEvent::MouseButtonPress && handled && event->isAccepted()) {
        customised_ = true;
    } else if (event->type() == QEvent::Resize && !customised_ && !beforeShowOnly_) {
        shareRoom();
    } else if (event->type() == QEvent::Show) {
        QTimer::singleShot(0, this, &Workbench::applyPending);
    }
    return handled;
}

QDockWidget* Workbench::dock(const QString& name) const {
    const auto found = std::find_if(docks_.begin(), docks_.end(),
                                    [&name](const QDockWidget* dock) { return dock->objectName() == name; });
    return found == docks_.end() ? nullptr : *found;
}

Panel* Workbench::panel(const QString& name) const {
    return dock(name) == nullptr ? nullptr : qobject_cast<Panel*>(dock(name)->widget());
}

bool Workbench::isBusy() const {
    return std::any_of(docks_.begin(), docks_.end(),
                       [this](const QDockWidget* dock) { return panel(dock->objectName())->isBusy(); });
}

void Workbench::reveal(QDockWidget* dock) {
    const bool wasHidden = dock->isHidden();
    if (wasHidden) {
        showEverything();
    }
    dock->show();
    if (wasHidden && !customised_ && dockWidgetArea(dock) == Qt::LeftDockWidgetArea) {
        shareRoom();
    }
    dock->raise();
}

void Workbench::showOnly(QWidget* part) {
    if (!beforeShowOnly_) {
        beforeShowOnly_ = saveState();
    }
    // Before the rest is hidden, or the focus would wander through it.
    const auto* kept = qobject_cast<QDockWidget*>(part);
    if (!part->isAncestorOf(window()->focusWidget())) {
        (kept != nullptr ? kept->widget() : part)->setFocus();
    }
    centralWidget()->setVisible(part == centralWidget());
    for (QDockWidget* each : docks_) {
        each->setVisible(each == part);
    }
}

void Workbench::showEverything() {
    if (const std::optional<QByteArray> before = std::exchange(beforeShowOnly_, std::nullopt)) {
        centralWidget()->show();
        restoreState(*before);
        if (!customised_) {
            shareRoom();
        }
    }
}

void Workbench::toggleOnly(QWidget* part) {
    if (beforeShowOnly_) {
        showEverything();
    } else {
        showOnly(part);
    }
}

QByteArray Workbench::arrangement() const {
    if (beforeTour_) {
        return *beforeTour_;
    }
    return customised_ && pending_.isEmpty() ? beforeShowOnly_.value_or(saveState()) : pending_;
}

void Workbench::arrange(const QByteArray& arrangement) {
    showEverything();
    if (const std::vector<QDockWidget*> tour = std::exchange(tour_, {}); !tour.empty()) {
        showTour(tour.front(), {tour.begin() + 1, tour.end()}, guideArea_);
        return;
    }
    placeDocks();
    pending_ = arrangement;
    applyPending();
}

// Restored into a hidden window's small size, the docks would be squeezed and never grow back.
void Workbench::applyPending() {
    if (pending_.isEmpty() || !isVisible()) {
        return;
    }
    const QByteArray arrangement = std::exchange(pending_, {});
    if (beforeShowOnly_) {
        beforeShowOnly_ = arrangement;
        customised_ = true;
    } else {
        customised_ = restoreState(arrangement);
    }
}

}  // namespace warpglass::views
