// One row of the catalogue: what it is, its pictures, its smallest kernel and its check on a GPU.
#pragma once

#include <QWidget>

#include "core/atlas/row_kernel.h"
#include "views/session/background_job.h"

class QLabel;
class QPushButton;
class QStackedWidget;
class QTabBar;

namespace warpglass::views {

class FragmentsView;
class NoticeBar;
class Session;
class TileView;

class RowView : public QWidget {
    Q_OBJECT

public:
    // The session tells where the GPU is.
    explicit RowView(const Session& session, QWidget* parent = nullptr);

    // `target` is the one that the kernel should be for, if it can.
    void setRow(const Instruction& row, std::optional<Arch> target);
    const Instruction* row() const { return row_; }
    bool isBusy() const { return kernelJob_.isActive() || verifyJob_.isActive(); }

Q_SIGNALS:
    void kernelWritten(const warpglass::atlas::RowKernel& kernel);
    void comparisonWanted(const warpglass::Instruction& row);
    void rowWanted(const warpglass::Instruction& row);

private:
    QLayout* makeHeading();
    void writeKernel();
    void verify();
    void showResult(const QString& success);

    const Session& session_;
    const Instruction* row_ = nullptr;
    std::optional<Arch> target_;
    QLabel* opcode_;
    QLabel* summary_;
    QLabel* targets_;
    QLabel* verified_;
    QPushButton* verify_ = nullptr;
    NoticeBar* notice_;
    QTabBar* tabs_;
    QStackedWidget* pages_;
    FragmentsView* fragments_;
    TileView* tile_;
    BackgroundJob kernelJob_;
    BackgroundJob verifyJob_;
};

}  // namespace warpglass::views
