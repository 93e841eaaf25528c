// Someone else's .cu file, read-only, with its matrix instructions and their rows of the catalogue.
#pragma once

#include <QFileSystemWatcher>
#include <QWidget>

#include "views/code/helper_program.h"

class QComboBox;
class QLabel;
class QStandardItemModel;
class QTreeView;

namespace warpglass::views {

class InstructionCard;
class ListingPane;

class ForeignCudaView : public QWidget {
    Q_OBJECT

public:
    explicit ForeignCudaView(QWidget* parent = nullptr,
                             const HelperPrograms& programs = installedHelperPrograms());

    // Reads the file again whenever it changes.
    void open(const QString& path);
    const QString& path() const { return path_; }
    bool isBusy() const;

Q_SIGNALS:
    void instructionChosen(const QString& opcode);  // for the atlas
    void launchWritten(const QString& path);        // of the CUDA, which can now be examined

private:
    QWidget* makeKernelBar();
    void writeLaunch();
    void listInstructions();
    QString summary() const;
    void showInstruction(int index);
    void followRow(int row);

    QString path_;
    QFileSystemWatcher watcher_;
    ListingPane* pane_;
    QLabel* summary_;
    QComboBox* kernels_;
    QWidget* details_;
    QStandardItemModel* instructions_;
    QTreeView* table_;
    InstructionCard* card_;
    bool following_ = false;
};

}  // namespace warpglass::views
