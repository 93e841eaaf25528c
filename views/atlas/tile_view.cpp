#include "views/atlas/tile_view.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QStandardItemModel>

#include "core/atlas/search.h"
#include "views/atlas/picture_file.h"
#include "views/atlas/tile_picture.h"
#include "views/panel/card.h"
#include "views/session/text.h"

namespace warpglass::views {
namespace {

// An item that cannot be chosen says why.
void offer(QComboBox* box, int index, const std::optional<Message>& obstacle) {
    QStandardItem* item = qobject_cast<QStandardItemModel*>(box->model())->item(index);
    item->setEnabled(!obstacle);
    item->setToolTip(obstacle ? toHtml(toText(*obstacle)) : QString());
}

}  // namespace

TileView::TileView(QWidget* parent)
    : QScrollArea(parent),
      operand_(new QComboBox),
      major_(new QComboBox),
      dtype_(new QComboBox),
      swizzle_(new QComboBox),
      chunk_(makeLabel({}, Theme::uiFont(13), Token::Text)),
      summary_(makeLabel({}, Theme::uiFont(12), Token::Muted)),
      picture_(new TilePicture),
      fieldsTitle_(makeLabel({}, Theme::uiFont(13, true), Token::Text)),
      fields_(new QGridLayout) {
    auto* content = new QWidget;
    setFillColor(content, Token::Surface);
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(20, 12, 20, 12);
    column->setSpacing(8);
    column->addLayout(makeChoices());
    column->addWidget(summary_);
    column->addWidget(picture_);
    column->addWidget(fieldsTitle_);
    column->addLayout(fields_);
    column->addStretch(1);
    fieldsTitle_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    fields_->setHorizontalSpacing(24);
    fields_->setVerticalSpacing(3);
    fields_->setColumnStretch(3, 1);
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setWidgetResizable(true);
    setWidget(content);
    connect(picture_, &TilePicture::hovered, chunk_,
            [this](const QString& sentence) { chunk_->setText(toHtml(sentence)); });
}

QLayout* TileView::makeChoices() {
    operand_->setAccessibleName(tr("Operand"));
    operand_->addItems({tr("Operand %1").arg('B'), tr("Operand %1").arg('A')});
    major_->setAccessibleName(tr("The axis that runs along a row in memory"));
    major_->addItems({"K-major", "MN-major"});
    dtype_->setAccessibleName(tr("Dtype"));
    for (const DTypeInfo& type : all_dtypes()) {
        dtype_->addItem(toText(type.name));
    }
    dtype_->setCurrentIndex(static_cast<int>(DType::float16));
    swizzle_->setAccessibleName(tr("Swizzle mode"));
    for (const SwizzleMode& mode : swizzle_modes) {
        swizzle_->addItem(mode.bytes == 0 ? tr("No swizzle") : tr("%1-byte swizzle").arg(mode.bytes),
                          mode.bytes);
    }
    swizzle_->setCurrentIndex(swizzle_->count() - 1);
    auto* row = new QHBoxLayout;
    for (QComboBox* box : {operand_, major_, dtype_, swizzle_}) {
        row->addWidget(box);
        connect(box, &QComboBox::currentIndexChanged, this, &TileView::refresh);
    }
    chunk_->setAccessibleName(tr("The chunk under the mouse"));
    chunk_->setWordWrap(false);
    chunk_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    row->addSpacing(8);
    row->addWidget(chunk_, 1);
    row->addWidget(makeSaveButton([this] {
        const QString name = toText(row_ != nullptr ? row_->opcode : atlas::tensor_copy_name);
        return stackedDrawing(name + " · " + swizzle_->currentText(), {summary_, picture_});
    }));
    return row;
}

void TileView::showOperandOf(const Instruction& row) {
    row_ = &row;
    refresh();
}

void TileView::showTensorCopy() {
    row_ = nullptr;
    refresh();
}

atlas::TileChoice TileView::choice() const {
    return {operand_->currentIndex() == 1, major_->currentIndex() == 1, swizzle_->currentData().toInt()};
}

// Every row reads a K-major tile with the widest swizzle, so that is where an illegal choice ends.
void TileView::offerLegalChoices() {
    const QSignalBlocker quietMajor(major_);
    const QSignalBlocker quietSwizzle(swizzle_);
    const std::optional<Message> notTransposed = atlas::why_not(*row_, {.mn_major = true});
    offer(major_, 1, notTransposed);
    major_->setCurrentIndex(notTransposed ? 0 : major_->currentIndex());
    for (int index = 0; index < swizzle_->count(); ++index) {
        offer(swizzle_, index,
              atlas::why_not(*row_, {choice().is_a, choice().mn_major, swizzle_->itemData(index).toInt()}));
    }
    if (atlas::why_not(*row_, choice())) {
        swizzle_->setCurrentIndex(swizzle_->count() - 1);
    }
}

void TileView::refresh() {
    operand_->setVisible(row_ != nullptr);
    major_->setVisible(row_ != nullptr);
    dtype_->setVisible(row_ == nullptr);
    if (row_ != nullptr) {
        offerLegalChoices();
    }
    const int swizzleBytes = choice().swizzle_bytes;
    const atlas::SharedTile tile =
        row_ != nullptr ? atlas::operand_tile(*row_, choice())
                        : atlas::tensor_copy_tile(static_cast<DType>(dtype_->currentIndex()), swizzleBytes);
    const QString pale =
        tile.chunks_read < tile.chunks ? ' ' + tr("Pale chunks are for the next instructions.") : "";
    summary_->setText(toHtml(toText(atlas::describe(tile, swizzleBytes)) + pale));
    picture_->setTile(tile);
    showFields(tile);
}

void TileView::showFields(const atlas::SharedTile& tile) {
    fieldsTitle_->setText(
        toHtml(tile.descriptor ? tr("Descriptor `0x%1`").arg(qulonglong{*tile.descriptor}, 16, 16, QChar('0'))
                               : tr("Tensor map: the arguments of `cuTensorMapEncodeTiled`")));
    while (const QLayoutItem* item = fields_->takeAt(0)) {
        delete item->widget();
        delete item;
    }
    addFields(tile.fields);
    if (tile.instruction_descriptor) {
        QLabel* title = makeLabel(
            tr("Instruction descriptor `0x%1`").arg(*tile.instruction_descriptor, 8, 16, QChar('0')),
            Theme::uiFont(13, true), Token::Text);
        title->setContentsMargins(0, 10, 0, 4);
        fields_->addWidget(title, fields_->count(), 0, 1, 4);
        addFields(tile.instruction_fields);
    }
}

// A line's number only has to exceed the last.
void TileView::addFields(const std::vector<atlas::DescriptorField>& fields) {
    for (const atlas::DescriptorField& field : fields) {
        const int line = fields_->count();
        const QString bits = field.bits ? tr("bits %1–%2")
                                              .arg(field.bits->first_bit)
                                              .arg(field.bits->first_bit + field.bits->bits - 1)
                                        : QString();
        const std::array labels{makeLabel(toText(field.name), Theme::codeFont(12), Token::Text),
                                makeLabel(bits, Theme::uiFont(12), Token::Muted),
                                makeLabel(toText(field.value), Theme::codeFont(12), Token::Accent),
                                makeLabel(toText(field.meaning), Theme::uiFont(12), Token::Muted)};
        for (int column = 0; column < std::ssize(labels); ++column) {
            labels[column]->setWordWrap(column == 3);
            fields_->addWidget(labels[column], line, column);
        }
    }
}

}  // namespace warpglass::views
