// The editor with the panels docked around it.
#pragma once

#include <QJsonObject>
#include <QMainWindow>

#include <map>
#include <optional>
#include <vector>

namespace warpglass::views {

class Panel;
class Selection;
class Session;
struct PanelArrangement;
struct PanelGroup;

class Workbench : public QMainWindow {
    Q_OBJECT

public:
    Workbench(Session& session, Selection& selection, QWidget* editor, QWidget* parent = nullptr);

    // A dock's object name is the panel's name on the command line: "path", "layout", "code", "run",
    // "problems" or "parameters". These give null for any other.
    const std::vector<QDockWidget*>& docks() const { return docks_; }
    QDockWidget* dock(const QString& name) const;
    Panel* panel(const QString& name) const;
    bool isBusy() const;

    // A panel outside the default arrangement: it is hidden until it is revealed.
    QDockWidget* addHiddenPanel(const QString& name, const QString& title, const QString& iconName,
                                Panel* panel, Qt::DockWidgetArea area);

    // A hidden panel that has its place in another arrangement brings that arrangement.
    void reveal(QDockWidget* dock);
    bool isInFront(const QDockWidget* dock) const;

    // Each arrangement keeps the changes that were made to it. Not during a tour.
    void choose(const PanelArrangement& arrangement);
    const PanelArrangement& chosen() const { return *chosen_; }

    // Which one is chosen, and the changes to the others. `arrange` comes after `recall`.
    QJsonObject memory() const;
    void recall(const QJsonObject& memory);

    // Gives a dock or the editor all the room, until `showEverything`.
    void showOnly(QWidget* part);
    void showEverything();
    void toggleOnly(QWidget* part);

    // Empty while the chosen one is unchanged, and so follows the window's size. During a tour, `arrange`
    // puts the tour's panels back.
    QByteArray arrangement() const;
    void arrange(const QByteArray& arrangement);

    // Shows only these panels, in a column beside the editor, with `guide` on the editor's other side, or
    // along the bottom. The user's arrangement is kept aside, and `endTour` brings it back.
    void showTour(QDockWidget* guide, const std::vector<QDockWidget*>& panels,
                  Qt::DockWidgetArea guideArea = Qt::LeftDockWidgetArea);
    void endTour();
    bool isTouring() const { return !tour_.empty(); }
    QDockWidget* tourGuide() const { return isTouring() ? tour_.front() : nullptr; }

Q_SIGNALS:
    void panelAdded(QDockWidget* dock);
    void rearranged();  // another arrangement, or a tour began or ended

protected:
    bool event(QEvent* event) override;

private:
    void addPanel(const QString& name, const QString& title, const QString& iconName, Panel* panel);
    QWidget* makeTitleBar(QDockWidget* dock, const QString& iconName);
    void updateTitleBars();
    void clearDocks();
    void placeDocks();
    void placeGroups(const std::vector<PanelGroup>& groups, Qt::DockWidgetArea area, Qt::Orientation along);
    void shareRoom();
    void shareTourRoom();
    void applyPending();

    std::vector<QDockWidget*> docks_;
    std::map<QDockWidget*, Qt::DockWidgetArea> hiddenAtFirst_;
    const PanelArrangement* chosen_;
    QJsonObject changed_;  // of the other arrangements, by name
    bool customised_ = false;
    QByteArray pending_;  // an arrangement that waits for the window's real size
    std::optional<QByteArray> beforeShowOnly_;
    std::optional<QByteArray> beforeTour_;
    std::vector<QDockWidget*> tour_;  // the guide, then the panels
    Qt::DockWidgetArea guideArea_ = Qt::LeftDockWidgetArea;
};

}  // namespace warpglass::views
