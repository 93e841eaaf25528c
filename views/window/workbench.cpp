#include "views/window/workbench.h"

#include <QAction>
#include <QDockWidget>
#include <QEvent>
#include <QLayout>
#include <QTabBar>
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
#include "views/window/arrangements.h"
#include "views/window/dock_title.h"

namespace warpglass::views {
namespace {

constexpr int sideWidth = 240;

// Wider than this, the editor's lines are mostly empty, and the room goes to the panels.
constexpr int widestEditor = 1100;
constexpr int narrowestRoom = 700;  // with less, the Problems panel would get no width
constexpr int widestTourEditor = 600;

}  // namespace

Workbench::Workbench(Session& session, Selection& selection, QWidget* editor, QWidget* parent)
    : QMainWindow(parent), chosen_(&allArrangements().front()) {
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
    connect(dock, &QDockWidget::visibilityChanged, this, &Workbench::updateTitleBars, Qt::QueuedConnection);
    connect(dock, &QDockWidget::dockLocationChanged, this, &Workbench::updateTitleBars, Qt::QueuedConnection);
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
    auto* bar = new DockTitle(dock, iconName);
    for (QToolButton* button :
         {makeToolButton("maximize", tr("Maximize or restore the panel"), [this, dock] { toggleOnly(dock); }),
          makeToolButton("close", tr("Close the panel"), [this, dock] {
              showEverything();
              customised_ = true;
              dock->close();
          })}) {
        button->setIconSize({13, 13});
        bar->addButton(button);
    }
    return bar;
}

// Tabs are in the order of the Panels menu, so that they stand still from one arrangement to the next.
void Workbench::updateTitleBars() {
    for (QDockWidget* each : docks_) {
        const QList<QDockWidget*> others = tabifiedDockWidgets(each);
        std::vector<QDockWidget*> group;
        std::ranges::copy_if(docks_, std::back_inserter(group), [&](QDockWidget* other) {
            return other == each || (others.contains(other) && !other->isHidden() && !other->isFloating());
        });
        static_cast<DockTitle*>(each->titleBarWidget())->showTabs(group);
    }
    for (QTabBar* unseen : findChildren<QTabBar*>(Qt::FindDirectChildrenOnly)) {
        unseen->setFocusPolicy(Qt::NoFocus);
    }
}

void Workbench::clearDocks() {
    tour_.clear();
    for (QDockWidget* each : docks_) {
        each->setFloating(false);
        removeDockWidget(each);
    }
    customised_ = false;
}

void Workbench::placeGroups(const std::vector<PanelGroup>& groups, Qt::DockWidgetArea area,
                            Qt::Orientation along) {
    for (const PanelGroup& group : groups) {
        addDockWidget(area, dock(group.panels.front()), along);
        dock(group.panels.front())->show();
    }
    for (const PanelGroup& group : groups) {
        QDockWidget* front = dock(group.panels.front());
        for (const QString& name : group.panels.mid(1)) {
            addDockWidget(area, dock(name), along);
            tabifyDockWidget(front, dock(name));
            dock(name)->show();
        }
        bringToFront(front);
    }
}

void Workbench::placeDocks() {
    clearDocks();
    setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    setCorner(Qt::BottomRightCorner,
              chosen_->isBelowAll ? Qt::BottomDockWidgetArea : Qt::RightDockWidgetArea);
    placeGroups(chosen_->beside, Qt::RightDockWidgetArea, Qt::Vertical);
    placeGroups(chosen_->below, Qt::BottomDockWidgetArea, Qt::Horizontal);
    for (const auto& [each, area] : hiddenAtFirst_) {
        if (!chosen_->has(each->objectName())) {
            addDockWidget(area, each);
            each->hide();
        }
    }
    shareRoom();
    updateTitleBars();
    Q_EMIT rearranged();
}

void Workbench::choose(const PanelArrangement& arrangement) {
    if (isTouring()) {
        return;
    }
    // A project's list belongs to the work, and not to one arrangement.
    std::vector<std::pair<QDockWidget*, bool>> lists;
    showEverything();
    for (const auto& [each, area] : hiddenAtFirst_) {
        if (area == Qt::LeftDockWidgetArea) {
            lists.emplace_back(each, !each->isHidden());
        }
    }
    if (const QByteArray changes = this->arrangement(); !changes.isEmpty()) {
        changed_[chosen_->name] = QString::fromLatin1(changes.toBase64());
    }
    chosen_ = &arrangement;
    arrange(QByteArray::fromBase64(changed_.take(chosen_->name).toString().toLatin1()));
    for (const auto& [list, isShown] : lists) {
        isShown ? reveal(list) : list->hide();
    }
}

QJsonObject Workbench::memory() const {
    const bool isUsual = chosen_ == &allArrangements().front() && changed_.isEmpty();
    return isUsual ? QJsonObject() : QJsonObject{{"chosen", chosen_->name}, {"changed", changed_}};
}

void Workbench::recall(const QJsonObject& memory) {
    const auto found =
        std::ranges::find(allArrangements(), memory["chosen"].toString(), &PanelArrangement::name);
    chosen_ = found != allArrangements().end() ? &*found : &allArrangements().front();
    changed_ = memory["changed"].toObject();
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
    clearDocks();
    tour_ = wanted;
    guideArea_ = guideArea;
    setCorner(Qt::BottomLeftCorner, Qt::BottomDockWidgetArea);
    setCorner(Qt::BottomRightCorner, Qt::BottomDockWidgetArea);
    for (QDockWidget* each : tour_) {
        addDockWidget(each == guide ? guideArea : Qt::RightDockWidgetArea, each, Qt::Vertical);
        each->show();
    }
    for (QDockWidget* each : docks_) {
        if (std::ranges::count(tour_, each) == 0) {
            const auto home = hiddenAtFirst_.find(each);
            addDockWidget(home != hiddenAtFirst_.end() ? home->second : Qt::RightDockWidgetArea, each);
            each->hide();
        }
    }
    shareRoom();
    updateTitleBars();
    Q_EMIT rearranged();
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
    const int editorWidth = std::min(room * chosen_->editorPercent / 100, widestEditor);
    const int belowHeight = height() * chosen_->belowPercent / 100;
    const QSize column(room - editorWidth, chosen_->isBelowAll ? height() - belowHeight : height());
    const QSize row(chosen_->isBelowAll ? room : editorWidth, belowHeight);
    QList<QDockWidget*> fronts;
    QList<int> widths;
    QList<int> heights;
    for (const PanelGroup& group : chosen_->beside) {
        fronts << dock(group.panels.front());
        widths << column.width();
        heights << column.height() * group.percent / 100;
    }
    for (const PanelGroup& group : chosen_->below) {
        fronts << dock(group.panels.front());
        widths << row.width() * group.percent / 100;
        heights << row.height();
    }
    resizeDocks(fronts, widths, Qt::Horizontal);
    resizeDocks(fronts, heights, Qt::Vertical);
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
    const auto holds = [dock](const PanelArrangement& each) { return each.has(dock->objectName()); };
    if (const auto home = std::ranges::find_if(allArrangements(), holds);
        dock->isHidden() && !holds(*chosen_) && home != allArrangements().end()) {
        choose(*home);
    }
    dock->show();
    if (wasHidden && !customised_ && dockWidgetArea(dock) == Qt::LeftDockWidgetArea) {
        shareRoom();
    }
    layout()->activate();
    bringToFront(dock);
}

// Qt moves a dock that is behind another out of the window.
bool Workbench::isInFront(const QDockWidget* dock) const {
    return dock->isVisible() && (dock->isFloating() || rect().intersects(dock->geometry()));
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
