// The heat map with its controls: which tensor, values or error, a scale, and a line on the element pointed
// at.
#pragma once

#include <QWidget>

#include <memory>

#include "views/run/heat_map.h"

class QComboBox;
class QLabel;
class QToolButton;

namespace warpglass::views {

class TensorView : public QWidget {
    Q_OBJECT

public:
    explicit TensorView(QWidget* parent = nullptr);

    // The run must have tensors. One with wrong values turns the view to them.
    void setRun(std::shared_ptr<const RunReport> run);
    void setShows(HeatMap::Shows shows);
    void chooseNextWrong();

    // Turns to an element that was selected elsewhere, if the run has it, and tells nobody.
    void mark(const std::string& tensor, int64_t element);

Q_SIGNALS:
    void elementChosen(const std::string& tensor, int64_t element, std::optional<warpglass::Writer> writer);
    void historyWanted(const std::string& element);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void showSheet();
    void describe(std::optional<int64_t> element);

    std::shared_ptr<const RunReport> run_;
    QComboBox* tensors_;
    QComboBox* shows_;
    QWidget* scale_;  // the room in which the scale is painted
    QToolButton* nextWrong_;
    QToolButton* history_;
    std::string askable_;  // the chosen element, or the first wrong one
    HeatMap* map_;
    QLabel* readout_;
};

}  // namespace warpglass::views
