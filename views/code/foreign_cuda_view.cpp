#include "views/code/foreign_cuda_view.h"

#include <QBoxLayout>
#include <QFile>
#include <QFileInfo>
#include <QLabel>
#include <QScopedValueRollback>
#include <QSplitter>
#include <QStandardItemModel>
#include <QTreeView>

#include <QComboBox>
#include <QPushButton>
#include <algorithm>
#include "core/xray/examine.h"
#include "views/code/catalogue_link.h"
#include "views/code/furniture.h"
#include "views/code/instruction_card.h"
#include "views/code/launch_dialog.h"
#include "views/code/listing_edit.h"
#include "views/code/listing_pane.h"
#include "views/session/text.h"

namespace warpglass::views {
namespace {

constexpr int64_t maxFileBytes = 4 << 20;

QList<QStandardItem*> itemsOf(const MatrixInstruction& found) {
    const QString line = QString::number(found.line);
    QList<QStandardItem*> items{
        new QStandardItem(found.header.isEmpty() ? line : QFileInfo(found.header).fileName() + ':' + line),
        new QStandardItem(found.opcode)};
    items[1]->setFont(Theme::codeFont());
    items[1]->setToolTip(toHtml(found.opcode));
    return items;
}

}  // namespace

ForeignCudaView::ForeignCudaView(QWidget* parent, const HelperPrograms& programs)
    : QWidget(parent),
      pane_(new ListingPane(programs)),
      summary_(makeMutedLabel()),
      kernels_(new QComboBox),
      details_(new QWidget),
      instructions_(new QStandardItemModel(this)),
      card_(new InstructionCard) {
    setFillColor(this, Token::Surface);
    instructions_->setHorizontalHeaderLabels({tr("Line"), tr("Matrix instruction")});
    table_ = makeTable(instructions_, 1, tr("Matrix instructions of the file"));
    summary_->setWordWrap(true);
    summary_->setContentsMargins(10, 6, 10, 6);
    setFillColor(summary_, Token::Window);
    setFocusProxy(pane_);

    QVBoxLayout* details = makeColumn(details_);
    addTable(details_, table_);
    details->addWidget(card_);
    details_->hide();
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(pane_);
    splitter->addWidget(details_);
    splitter->setSizes({500, 500});
    auto* column = makeColumn(this);
    column->addWidget(makeKernelBar());
    column->addWidget(summary_);
    column->addWidget(splitter, 1);

    connect(&watcher_, &QFileSystemWatcher::fileChanged, this, [this] { open(path_); });
    connect(pane_, &ListingPane::instructionChosen, this, &ForeignCudaView::instructionChosen);
    connect(card_, &InstructionCard::atlasWanted, this,
            [this] { Q_EMIT instructionChosen(toText(card_->row()->opcode)); });
    connect(pane_, &ListingPane::indexed, this, &ForeignCudaView::listInstructions);
    connect(&pane_->edit(), &ListingEdit::rowChosen, this, &ForeignCudaView::followRow);
    connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& current) { showInstruction(current.row()); });
}

QWidget* ForeignCudaView::makeKernelBar() {
    kernels_->setAccessibleName(tr("Kernels of the file"));
    kernels_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* write = new QPushButton(tr("Write a Launch…"));
    write->setToolTip(tr("With a launch, the kernel can be run, checked and stepped through."));
    connect(write, &QPushButton::clicked, this, &ForeignCudaView::writeLaunch);
    auto* bar = new QWidget;
    setFillColor(bar, Token::Window);
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(10, 6, 10, 0);
    row->addWidget(kernels_, 1);
    row->addWidget(write);
    bar->hide();
    return bar;
}

void ForeignCudaView::writeLaunch() {
    const OutlineEntry& kernel = pane_->index().outline.at(kernels_->currentData().toUInt());
    const std::string draft =
        ptx::draft_launch(kernel.name.section("::", -1).toStdString(), kernel.parameters);
    if (editLaunch(this, toText(xray::launch_beside(path_.toStdString())), toText(draft))) {
        Q_EMIT launchWritten(path_);
    }
}

void ForeignCudaView::open(const QString& path) {
    if (!watcher_.files().empty()) {
        watcher_.removePaths(watcher_.files());
    }
    path_ = QFileInfo(path).absoluteFilePath();
    QFile file(path_);
    const bool opened = file.open(QIODevice::ReadOnly);
    const QByteArray bytes = opened ? file.read(maxFileBytes + 1) : QByteArray();
    if (opened) {
        watcher_.addPath(path_);
    }
    if (!opened || bytes.size() > maxFileBytes) {
        pane_->setListing({});
        const QString reason =
            opened ? tr("It is larger than %1.").arg(bytesText(maxFileBytes)) : file.errorString();
        pane_->showSentence(tr("`%1` cannot be read. %2").arg(path_, reason));
    } else {
        Listing listing = plainListing(QString::fromUtf8(bytes), Language::Cuda);
        for (int row = 0; row < std::ssize(listing.rows); ++row) {
            listing.rows[row].sourceLine = row + 1;
        }
        pane_->setListing(std::move(listing), path_);
    }
    listInstructions();
}

bool ForeignCudaView::isBusy() const {
    return pane_->isBusy();
}

void ForeignCudaView::listInstructions() {
    const QScopedValueRollback quiet(following_, true);
    const CudaIndex& index = pane_->index();
    kernels_->clear();
    for (int entry = 0; entry < std::ssize(index.outline); ++entry) {
        if (index.outline[entry].isKernel) {
            kernels_->addItem(index.outline[entry].signature, entry);
        }
    }
    kernels_->parentWidget()->setVisible(kernels_->count() > 0 && path_.endsWith(".cu"));
    instructions_->setRowCount(0);
    for (const MatrixInstruction& found : index.instructions) {
        instructions_->appendRow(itemsOf(found));
    }
    table_->setCurrentIndex(instructions_->index(0, 0));
    details_->setVisible(!index.instructions.empty());
    summary_->setVisible(index.wasRead);
    summary_->setText(summary());
}

QString ForeignCudaView::summary() const {
    const CudaIndex& index = pane_->index();
    QStringList sentences{
        tr("Matrix instructions, read as device code for sm_90a: %1.").arg(index.instructions.size())};
    if (!index.missingHeaders.empty()) {
        const QString names =
            index.missingHeaders.mid(0, 4).join(", ") + (index.missingHeaders.size() > 4 ? "…" : "");
        sentences << tr("Read without %1.").arg(names);
    }
    const auto unchecked = std::count_if(index.instructions.begin(), index.instructions.end(),
                                         [](const MatrixInstruction& found) { return !found.inTree; });
    if (unchecked > 0) {
        sentences << tr("Found by their spelling, in code that clang could not check: %1.").arg(unchecked);
    }
    return sentences.join(' ');
}

void ForeignCudaView::showInstruction(int index) {
    const std::vector<MatrixInstruction>& all = pane_->index().instructions;
    if (index < 0 || index >= std::ssize(all)) {
        return;
    }
    card_->setInstruction(all[index].opcode, catalogueRowFor(all[index].opcode));
    if (!following_ && all[index].header.isEmpty()) {
        pane_->followLine(all[index].line);
    }
}

void ForeignCudaView::followRow(int row) {
    const QScopedValueRollback quiet(following_, true);
    const std::vector<MatrixInstruction>& all = pane_->index().instructions;
    for (int index = 0; index < std::ssize(all); ++index) {
        if (all[index].header.isEmpty() && all[index].line == row + 1) {
            table_->setCurrentIndex(instructions_->index(index, 0));
            return;
        }
    }
}

}  // namespace warpglass::views
