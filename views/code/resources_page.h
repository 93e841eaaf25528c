// Registers, spills, occupancy and the shared-memory map of one kernel, known before any launch.
#pragma once

#include <QWidget>

#include "views/code/footprint.h"

class QComboBox;
class QStandardItemModel;
class QTreeView;

namespace warpglass::views {

class FootprintPicture;
class NoticeBar;

class ResourcesPage : public QWidget {
    Q_OBJECT

public:
    explicit ResourcesPage(QWidget* parent = nullptr);

    // `cubin` is null while it is being made.
    void setReport(const Report& report, const MachineCode* cubin);
    void followBuffer(const QString& name);

Q_SIGNALS:
    void bufferChosen(const QString& name, int sourceLine);

private:
    void showKernel();
    void chooseRegion(int region);

    std::vector<Footprint> footprints_;
    QString buffer_;
    NoticeBar* notice_;
    QComboBox* kernels_;
    FootprintPicture* picture_;
    QStandardItemModel* regions_;
    QTreeView* table_;
    bool following_ = false;
};

}  // namespace warpglass::views
