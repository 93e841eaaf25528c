#include "views/code/resources_page.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QScopedValueRollback>
#include <QStandardItemModel>
#include <QTreeView>

#include "views/code/footprint_picture.h"
#include "views/code/furniture.h"
#include "views/panel/notice_bar.h"
#include "views/session/text.h"
#include "views/theme/theme.h"

namespace warpglass::views {
namespace {

QList<QStandardItem*> itemsOf(const SharedRegion& region, int index) {
    QPixmap swatch(10, 10);
    swatch.fill(Theme::category(index));
    QList<QStandardItem*> items{new QStandardItem(swatch, region.name), new QStandardItem(region.contents),
                                new QStandardItem(QString::number(region.byteOffset)),
                                new QStandardItem(bytesText(region.bytes))};
    items[0]->setFont(Theme::codeFont(11));
    items[1]->setForeground(color(Token::Muted));
    items[1]->setToolTip(toHtml(region.contents));
    items[2]->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
    items[3]->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
    return items;
}

}  // namespace

ResourcesPage::ResourcesPage(QWidget* parent)
    : QWidget(parent),
      notice_(new NoticeBar),
      kernels_(new QComboBox),
      picture_(new FootprintPicture),
      regions_(new QStandardItemModel(this)) {
    regions_->setHorizontalHeaderLabels({tr("Shared buffer"), tr("Holds"), tr("Offset"), tr("Size")});
    regions_->horizontalHeaderItem(2)->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
    regions_->horizontalHeaderItem(3)->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
    table_ = makeTable(regions_, 1, tr("Buffers in shared memory"));
    kernels_->setAccessibleName(tr("Kernel"));
    kernels_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);

    auto* column = makeColumn(this);
    column->addWidget(notice_);
    addControlRow(this)->addWidget(kernels_);
    column->addWidget(picture_);
    addTable(this, table_);

    connect(kernels_, &QComboBox::activated, this, &ResourcesPage::showKernel);
    connect(picture_, &FootprintPicture::regionChosen, this,
            [this](int region) { table_->setCurrentIndex(regions_->index(region, 0)); });
    connect(
        table_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
        [this](const QItemSelection& selected) { chooseRegion(selected.empty() ? -1 : selected[0].top()); });
}

void ResourcesPage::setReport(const Report& report, const MachineCode* cubin) {
    footprints_ = footprintsOf(report, cubin);
    const QString chosen = kernels_->currentText();
    kernels_->clear();
    for (const Footprint& footprint : footprints_) {
        kernels_->addItem(footprint.kernel);
    }
    kernels_->setCurrentIndex(std::max(0, kernels_->findText(chosen)));
    kernels_->setVisible(footprints_.size() > 1);
    notice_->hide();
    if (cubin != nullptr && cubin->failure) {
        notice_->post(NoticeBar::Tone::Information, toText(cubin->failure->message));
    }
    showKernel();
}

void ResourcesPage::showKernel() {
    const QScopedValueRollback quiet(following_, true);
    const Footprint footprint = footprints_.empty() ? Footprint() : footprints_[kernels_->currentIndex()];
    regions_->setRowCount(0);
    for (const SharedRegion& region : footprint.regions) {
        regions_->appendRow(itemsOf(region, regions_->rowCount()));
    }
    picture_->setFootprint(footprint);
    followBuffer(buffer_);
}

void ResourcesPage::followBuffer(const QString& name) {
    const QScopedValueRollback quiet(following_, true);
    buffer_ = name;
    const QList<QStandardItem*> found = regions_->findItems(name);
    table_->setCurrentIndex(found.empty() ? QModelIndex() : found[0]->index());
    picture_->setMarkedRegion(found.empty() ? -1 : found[0]->row());
}

void ResourcesPage::chooseRegion(int region) {
    if (!following_ && region >= 0) {
        const SharedRegion& chosen = footprints_[kernels_->currentIndex()].regions[region];
        buffer_ = chosen.name;
        picture_->setMarkedRegion(region);
        Q_EMIT bufferChosen(chosen.name, chosen.sourceLine);
    }
}

}  // namespace warpglass::views
