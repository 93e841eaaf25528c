#include "views/atlas/row_browser.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QCoreApplication>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QListView>
#include <QPainter>
#include <QStyledItemDelegate>

#include <algorithm>
#include <array>
#include <set>

#include "views/panel/row_choice.h"
#include "views/panel/tool_button.h"
#include "views/session/text.h"

namespace warpglass::views {
namespace {

constexpr std::array extentFields{&Instruction::m, &Instruction::n, &Instruction::k};

class RowDelegate : public QStyledItemDelegate {
public:
    RowDelegate(const RowListModel& model, QWidget* view) : QStyledItemDelegate(view), model_(model) {}

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
        return {0, 44};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        const Instruction& row = *model_.rowAt(index);
        if (option.state.testFlag(QStyle::State_Selected)) {
            painter->fillRect(option.rect, color(Token::AccentSoft));
            painter->fillRect(QRect(option.rect.topLeft(), QSize(3, option.rect.height())),
                              color(Token::Accent));
        }
        const QRect upper(option.rect.left() + 14, option.rect.top() + 4, option.rect.width() - 24, 18);
        const auto write = [&](const QRect& area, const QString& text, const QFont& font, Token ink,
                               Qt::Alignment side) {
            painter->setFont(font);
            painter->setPen(color(ink));
            painter->drawText(area, side | Qt::AlignVCenter,
                              QFontMetrics(font).elidedText(text, Qt::ElideRight, area.width()));
            return QFontMetrics(font).horizontalAdvance(text) + 8;
        };
        write(upper, toText(atlas::short_name(row)), Theme::codeFont(12, true), Token::Text, Qt::AlignLeft);
        write(upper, toText(name_of(row.archs.front())) + (row.archs.size() > 1 ? "+" : ""),
              Theme::uiFont(11), Token::Muted, Qt::AlignRight);
        const QRect lower = upper.translated(0, 18);
        const int taken =
            write(lower, toText(atlas::typing_text(row)), Theme::codeFont(11), Token::Muted, Qt::AlignLeft);
        write(lower.adjusted(taken, 0, 0, 0), toText(join(atlas::tags_of(row), " ")), Theme::uiFont(11),
              Token::Keyword, Qt::AlignLeft);
    }

private:
    const RowListModel& model_;
};

template <typename Value, typename Of>
std::set<Value> valuesInCatalogue(const Of& valuesOf) {
    std::set<Value> values;
    for (const Instruction& row : catalogue()) {
        for (const Value value : valuesOf(row)) {
            values.insert(value);
        }
    }
    return values;
}

template <typename Value>
std::optional<Value> chosen(const QComboBox* box) {
    return box->currentIndex() > 0 ? std::optional(static_cast<Value>(box->currentData().toInt()))
                                   : std::nullopt;
}

}  // namespace

void RowListModel::setFilter(const atlas::Filter& filter) {
    beginResetModel();
    rows_ = atlas::rows_matching(filter);
    endResetModel();
}

const Instruction* RowListModel::rowAt(const QModelIndex& index) const {
    return index.isValid() ? rows_.at(index.row()) : nullptr;
}

QModelIndex RowListModel::indexOf(const Instruction* row) const {
    return index(static_cast<int>(std::ranges::find(rows_, row) - rows_.begin()));
}

int RowListModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

QVariant RowListModel::data(const QModelIndex& index, int role) const {
    const bool isText = role == Qt::DisplayRole || role == Qt::ToolTipRole;
    return index.isValid() && isText ? toText(rowAt(index)->opcode) : QVariant();
}

RowBrowser::RowBrowser(QWidget* parent)
    : QWidget(parent),
      text_(new QLineEdit),
      list_(new QListView),
      count_(new QLabel),
      clear_(makeToolButton("", tr("Clear the Filters"), [this] { search({}); })) {
    setFillColor(this, Token::Surface);
    text_->setPlaceholderText(tr("Search, such as sparse e4m3"));
    text_->setAccessibleName(tr("Search the opcodes"));
    text_->addAction(icon("search"), QLineEdit::LeadingPosition);
    text_->installEventFilter(this);
    list_->setAccessibleName(tr("Instructions"));
    list_->setModel(&model_);
    list_->setItemDelegate(new RowDelegate(model_, list_));
    list_->setUniformItemSizes(true);
    list_->setFrameShape(QFrame::NoFrame);
    count_->setFont(Theme::uiFont(12));
    count_->setMinimumHeight(26);
    setTextColor(count_, Token::Muted);
    clear_->setText(tr("Clear"));
    clear_->setFont(Theme::uiFont(12));
    setFocusProxy(text_);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addLayout(makeFilters());
    column->addWidget(list_, 1);

    connect(text_, &QLineEdit::textChanged, this, &RowBrowser::applyFilter);
    whenChosen(list_, [this](const QModelIndex& index) { Q_EMIT rowChosen(model_.rowAt(index)); });
    applyFilter();
}

QComboBox* RowBrowser::makeChoice(const QString& any, const QString& name) {
    auto* box = new QComboBox;
    box->setAccessibleName(name);
    box->setToolTip(name);
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    box->setMaxVisibleItems(20);
    box->addItem(any);
    connect(box, &QComboBox::currentIndexChanged, this, &RowBrowser::applyFilter);
    return box;
}

QLayout* RowBrowser::makeFilters() {
    auto* grid = new QGridLayout;
    grid->setContentsMargins(12, 12, 12, 2);
    grid->setSpacing(6);
    grid->addWidget(text_, 0, 0, 1, 6);
    grid->addWidget(target_ = makeChoice(tr("Any target"), tr("Target")), 1, 0, 1, 3);
    for (const Target& target : all_targets()) {
        target_->addItem(toText(target.name), static_cast<int>(target.arch));
    }
    grid->addWidget(family_ = makeChoice(tr("Any family"), tr("Family")), 1, 3, 1, 3);
    for (const Family family :
         valuesInCatalogue<Family>([](const Instruction& row) { return std::array{row.family}; })) {
        family_->addItem(toText(atlas::name_of(family)), static_cast<int>(family));
    }
    dtypes_ = {makeChoice(tr("Any dtype"), tr("Dtype of an operand")),
               makeChoice(tr("with any"), tr("Dtype of another operand"))};
    for (int index = 0; index < 2; ++index) {
        grid->addWidget(dtypes_[index], 2, 3 * index, 1, 3);
        for (const DType dtype : valuesInCatalogue<DType>(atlas::dtypes_of)) {
            dtypes_[index]->addItem(toText(name_of(dtype)), static_cast<int>(dtype));
        }
    }
    for (int axis = 0; axis < 3; ++axis) {
        const QChar letter = QString("mnk").at(axis);
        extents_[axis] = makeChoice(tr("Any %1").arg(letter), letter.toUpper());
        grid->addWidget(extents_[axis], 3, 2 * axis, 1, 2);
        for (const int extent : valuesInCatalogue<int>(
                 [&](const Instruction& row) { return std::array{row.*extentFields[axis]}; })) {
            if (extent > 0) {
                extents_[axis]->addItem(letter + QString::number(extent), extent);
            }
        }
    }
    grid->addWidget(count_, 4, 0, 1, 4);
    grid->addWidget(clear_, 4, 4, 1, 2, Qt::AlignRight);
    for (int column = 0; column < 6; ++column) {
        grid->setColumnStretch(column, 1);
    }
    return grid;
}

atlas::Filter RowBrowser::filter() const {
    const auto extent = [this](int axis) { return chosen<int>(extents_[axis]).value_or(0); };
    atlas::Filter filter{.text = text_->text().toStdString(),
                         .arch = chosen<Arch>(target_),
                         .family = chosen<Family>(family_),
                         .extents = {extent(0), extent(1), extent(2)}};
    for (const QComboBox* box : dtypes_) {
        if (const std::optional<DType> dtype = chosen<DType>(box)) {
            filter.dtypes.push_back(*dtype);
        }
    }
    return filter;
}

// The row on view stays while it matches.
void RowBrowser::applyFilter() {
    const Instruction* const before = model_.rowAt(list_->currentIndex());
    model_.setFilter(filter());
    const auto all = static_cast<int>(catalogue().size());
    count_->setText(model_.rowCount() == all ? tr("%1 instructions").arg(all)
                                             : tr("%1 of %2 instructions").arg(model_.rowCount()).arg(all));
    clear_->setVisible(model_.rowCount() < all);
    if (model_.rowCount() == 0) {
        Q_EMIT rowChosen(nullptr);
        return;
    }
    const QModelIndex kept = model_.indexOf(before);
    list_->setCurrentIndex(kept.isValid() ? kept : model_.index(0));
}

void RowBrowser::choose(const Instruction& row) {
    if (!model_.indexOf(&row).isValid()) {
        search({});
    }
    list_->setCurrentIndex(model_.indexOf(&row));
    list_->scrollTo(list_->currentIndex(), QAbstractItemView::PositionAtCenter);
}

void RowBrowser::search(const QString& text) {
    for (QComboBox* box : findChildren<QComboBox*>()) {
        box->setCurrentIndex(0);
    }
    text_->setText(text);
}

// The arrows move through the list without leaving the search field.
bool RowBrowser::eventFilter(QObject* watched, QEvent* event) {
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    if (key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp || key == Qt::Key_PageDown) {
        return QCoreApplication::sendEvent(list_, event);
    }
    return QWidget::eventFilter(watched, event);
}

}  // namespace warpglass::views
