// The atlas: the instruction catalogue as a page of its own. It needs no kernel.
#pragma once

#include <QWidget>

#include "core/atlas/row_kernel.h"

class QStackedWidget;
class QTabBar;

namespace warpglass::views {

class RowBrowser;
class RowView;
class Session;

class AtlasPage : public QWidget {
    Q_OBJECT

public:
    explicit AtlasPage(const Session& session, QWidget* parent = nullptr);

    // A whole opcode shows its row, one of TMA that page, and any other text the rows that contain it.
    void showEntry(const QString& opcode);

    const Instruction* row() const;  // null on the TMA page, and where no row matches
    bool isBusy() const;

Q_SIGNALS:
    void closeRequested();
    void comparisonWanted(const warpglass::Instruction& row);
    void kernelWritten(const warpglass::atlas::RowKernel& kernel);

private:
    QWidget* makeBar();
    QWidget* makeInstructionsPage();
    static QWidget* makeTensorCopyPage();

    QTabBar* tabs_;
    RowBrowser* browser_;
    RowView* rowView_;
    QStackedWidget* details_;
};

}  // namespace warpglass::views
