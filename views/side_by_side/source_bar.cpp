#include "views/side_by_side/source_bar.h"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QComboBox>
#include <QCompleter>
#include <QLineEdit>
#include <QPlainTextEdit>

#include "core/atlas/search.h"
#include "core/atlas/sheet_view.h"
#include "core/inspect/buffer_facts.h"
#include "core/inspect/layouts/notation.h"
#include "views/session/text.h"
#include "views/theme/theme.h"

namespace warpglass::views {
namespace {

// A whole opcode, or else the first row that has all of the words.
const Instruction* rowFor(const QString& text) {
    const std::string words = text.trimmed().toStdString();
    if (const Instruction* row = find_instruction(words)) {
        return row;
    }
    const std::vector<const Instruction*> rows = atlas::rows_matching({.text = words});
    return rows.empty() ? nullptr : rows.front();
}

QCompleter* makeOpcodeCompleter(QObject* parent) {
    QStringList opcodes;
    for (const Instruction& row : catalogue()) {
        opcodes << toText(row.opcode);
    }
    auto* completer = new QCompleter(opcodes, parent);
    completer->setFilterMode(Qt::MatchContains);
    completer->setMaxVisibleItems(14);
    completer->popup()->setFont(Theme::codeFont());
    return completer;
}

}  // namespace

SourceBar::SourceBar(QWidget* parent)
    : QWidget(parent),
      kind_(new QComboBox),
      buffer_(new QComboBox),
      opcode_(new QLineEdit),
      operand_(new QComboBox),
      tile_(new QLineEdit),
      dtype_(new QComboBox),
      text_(new QPlainTextEdit) {
    makeFields();
    auto* row = new QHBoxLayout;
    row->addWidget(kind_);
    row->addWidget(buffer_, 1);
    row->addWidget(opcode_, 1);
    row->addWidget(operand_);
    row->addWidget(tile_, 1);
    row->addWidget(dtype_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->addLayout(row);
    column->addWidget(text_);

    for (const QComboBox* box : {kind_, buffer_, operand_, dtype_}) {
        connect(box, &QComboBox::currentIndexChanged, this, &SourceBar::follow);
    }
    connect(opcode_, &QLineEdit::textChanged, this, &SourceBar::listOperands);
    connect(tile_, &QLineEdit::textChanged, this, &SourceBar::follow);
    connect(text_, &QPlainTextEdit::textChanged, this, &SourceBar::follow);
    listOperands();
}

void SourceBar::makeFields() {
    kind_->setAccessibleName(tr("Where the layout comes from"));
    kind_->addItems({tr("Kernel"), tr("Atlas"), tr("Pasted")});
    buffer_->setAccessibleName(tr("Buffer"));
    buffer_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    opcode_->setAccessibleName(tr("Instruction"));
    opcode_->setPlaceholderText(tr("An opcode, or some of its words"));
    opcode_->setFont(Theme::codeFont());
    opcode_->setCompleter(makeOpcodeCompleter(this));
    operand_->setAccessibleName(tr("Operand"));
    operand_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    tile_->setAccessibleName(tr("The tile's shape"));
    tile_->setPlaceholderText(tr("For CuTe's (thread, value) layouts, the tile: 16 x 8"));
    dtype_->setAccessibleName(tr("Dtype"));
    for (const DTypeInfo& type : all_dtypes()) {
        dtype_->addItem(toText(type.name));
    }
    dtype_->setCurrentIndex(static_cast<int>(DType::float16));
    text_->setAccessibleName(tr("The layout's text"));
    text_->setPlaceholderText(tr("A CuTe layout, a Triton linear layout or a T.Fragment"));
    text_->setFont(Theme::codeFont());
    text_->setTabChangesFocus(true);
    text_->setFixedHeight(62);
}

SourceBar::Kind SourceBar::kind() const {
    return static_cast<Kind>(kind_->currentIndex());
}

void SourceBar::choose(Kind kind) {
    kind_->setCurrentIndex(static_cast<int>(kind));
    follow();
}

void SourceBar::follow() {
    buffer_->setVisible(kind() == Kind::Buffer);
    opcode_->setVisible(kind() == Kind::Row);
    operand_->setVisible(kind() == Kind::Row);
    for (QWidget* field : std::initializer_list<QWidget*>{tile_, dtype_, text_}) {
        field->setVisible(kind() == Kind::Text);
    }
    Q_EMIT changed(false);
}

void SourceBar::listOperands() {
    if (const Instruction* row = rowFor(opcode_->text())) {
        const QSignalBlocker quiet(operand_);
        const QString chosen = operand_->currentText();
        operand_->clear();
        for (const std::string& name : atlas::viewed_sheets(*row)) {
            operand_->addItem(toText(name));
        }
        operand_->setCurrentIndex(operand_->count() - 1);
        operand_->setCurrentText(chosen);
    }
    follow();
}

void SourceBar::setReport(ReportPtr report) {
    if (report == report_) {
        return;
    }
    report_ = std::move(report);
    const QVariant chosen = buffer_->currentData();
    const QSignalBlocker quiet(buffer_);
    buffer_->clear();
    for (const BufferEntry& entry : report_ ? list_buffers(*report_) : std::vector<BufferEntry>()) {
        buffer_->addItem(toText(entry.name) + " · " + toText(scope_label(entry)), toText(entry.name));
    }
    buffer_->setCurrentIndex(std::max(0, buffer_->findData(chosen)));
    if (kind() == Kind::Buffer) {
        Q_EMIT changed(buffer_->currentData() == chosen);
    }
}

void SourceBar::showBuffer(const std::string& name) {
    buffer_->setCurrentIndex(buffer_->findData(toText(name)));
    choose(Kind::Buffer);
}

void SourceBar::showRow(const Instruction& row, const std::string& operand) {
    opcode_->setText(toText(row.opcode));
    opcode_->setCursorPosition(0);
    operand_->setCurrentText(toText(operand));
    choose(Kind::Row);
}

void SourceBar::showText(const QString& text) {
    text_->setPlainText(text);
    choose(Kind::Text);
}

std::function<BufferView()> SourceBar::loader() const {
    if (kind() == Kind::Buffer) {
        return [report = report_, name = buffer_->currentData().toString().toStdString()] {
            if (!report || name.empty()) {
                refuse(Code::usage, {}, say("Open a kernel that compiles, and its buffers are listed here."));
            }
            return view_buffer(*report, name);
        };
    }
    if (kind() == Kind::Row) {
        return [row = rowFor(opcode_->text()), operand = operand_->currentText().toStdString()] {
            if (row == nullptr) {
                refuse(Code::usage, {}, say("No instruction has all of these words."));
            }
            return atlas::view_of(*row, operand);
        };
    }
    return [text = text_->toPlainText().toStdString(), tile = tile_->text().toStdString(),
            dtype = static_cast<DType>(dtype_->currentIndex())] {
        return layouts::parse_layout(text, {dtype, layouts::parse_tile(tile)});
    };
}

QString SourceBar::title() const {
    if (kind() == Kind::Row) {
        const Instruction* const row = rowFor(opcode_->text());
        return row == nullptr ? QString() : operand_->currentText() + " · " + toText(row->opcode);
    }
    return kind() == Kind::Buffer ? buffer_->currentText() : text_->toPlainText().simplified().left(80);
}

}  // namespace warpglass::views
