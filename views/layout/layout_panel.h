// The layout panel: who holds each element of a buffer, and who touches each of its bytes.
#pragma once

#include "views/layout/layout_model.h"
#include "views/panel/panel.h"

class QComboBox;
class QMenu;
class QSplitter;
class QTabBar;
class QToolButton;

namespace warpglass::views {

class AccessBar;
class Inspector;
class LayoutCanvas;
class LineLabel;
class LiveBar;

class LayoutPanel : public Panel {
    Q_OBJECT

public:
    LayoutPanel(Session& session, Selection& selection, QWidget* parent = nullptr);

    // "tile", "registers", "bytes" or "banks".
    bool showView(const QString& name) override;
    bool isBusy() const override;

    LayoutModel& model() { return model_; }

    // Shows the values of a debugging session, or with no snapshot ends that. `culprit` is the element of a
    // fault, which is turned to if `isOfFault`.
    void showMoment(const std::optional<debug::Snapshot>& snapshot, const std::optional<debug::Spot>& culprit,
                    bool isOfFault);

protected:
    void refresh() override;
    void followSelection(Selection::Parts parts) override;
    bool isStale() const override;
    void resizeEvent(QResizeEvent* event) override;

private:
    QAction* addCommand(const QString& text, const char* picture, const QList<QKeySequence>& keys,
                        const std::function<void()>& handler);
    void makeControls();
    QWidget* makeLegendRow();
    void makeCommands();
    void showEntries();
    void showScene();
    void showArrangements(const BufferView& view);
    void showStatus(int cell);
    void arrangeInspector();
    void chooseCell(int cell);
    void chooseElement(int element, std::optional<int> thread, int bit = PictureCell::none);
    void clearSelection();
    void toggleIsolation(Isolation isolation);
    void exportAs(const QString& suffix);

    LayoutModel model_;
    QComboBox* buffers_;
    QTabBar* arrangements_;
    QMenu* menu_;
    QToolButton* more_;
    AccessBar* accessBar_;
    LayoutCanvas* canvas_;
    LiveBar* liveBar_;
    QComboBox* colourings_;
    QWidget* legendRow_ = nullptr;
    LineLabel* status_;
    Inspector* inspector_;
    QSplitter* splitter_;
    QAction* isolateThread_ = nullptr;
    QAction* isolateWarp_ = nullptr;
    std::optional<bool> foldChosen_;
    Selected followed_;  // so that a new compile does not undo what was chosen here since
};

}  // namespace warpglass::views
