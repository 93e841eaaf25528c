#include "views/layout/inspector.h"

#include <QBoxLayout>
#include <QListView>
#include <QPainter>
#include <QScopedValueRollback>
#include <QStyledItemDelegate>
#include <QTabBar>
#include <QToolButton>

#include <algorithm>

#include "views/panel/row_choice.h"
#include "views/panel/tool_button.h"

namespace warpglass::views {
namespace {

constexpr int rowHeight = 19;
constexpr int lineOverlap = 4;
constexpr int stripWidth = 32;

// A stop's holders as a strip of their colours, its name, and its facts.
class StopDelegate : public QStyledItemDelegate {
public:
    StopDelegate(const JourneyModel& model, QListView* list)
        : QStyledItemDelegate(list), model_(model), list_(*list) {}

    // Facts that do not fit beside the name go under it.
    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& index) const override {
        const QString facts = index.data(JourneyModel::FactsRole).toString();
        const int needed =
            stripWidth + 20 + titleWidth() + QFontMetrics(Theme::uiFont(11)).horizontalAdvance(facts);
        const bool wraps = needed > list_.viewport()->width();
        return {0, wraps ? 2 * rowHeight - lineOverlap : rowHeight};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        const JourneyStop& stop = model_.stops().at(index.row());
        painter->save();
        if (option.state.testFlag(QStyle::State_Selected)) {
            painter->fillRect(option.rect, color(Token::AccentSoft));
        }
        QRect rest = option.rect.adjusted(8, 0, -4, 0);
        rest.setHeight(rowHeight);
        const int width = element_count(stop.flow.box.extents) == 1 ? 9 : stripWidth;
        const int left = rest.left() + (stripWidth - width) / 2;
        for (int x = 0; x < width; ++x) {
            const Rgb fill =
                stop.colours.empty() ? paper::async_unit : stop.colours[x * stop.colours.size() / width];
            painter->fillRect(left + x, rest.top() + 5, 1, 9, QColor(fill));
        }
        rest.setLeft(rest.left() + stripWidth + 8);
        painter->setFont(Theme::codeFont(11, stop.flow.direction == 0));
        painter->setPen(color(Token::Text));
        painter->drawText(rest, Qt::AlignVCenter, index.data().toString());
        if (option.rect.height() > rowHeight) {
            rest.translate(0, rowHeight - lineOverlap);
        } else {
            rest.setLeft(rest.left() + titleWidth());
        }
        painter->setFont(Theme::uiFont(11));
        painter->setPen(color(Token::Muted));
        const QString facts = index.data(JourneyModel::FactsRole).toString();
        painter->drawText(rest, Qt::AlignVCenter,
                          painter->fontMetrics().elidedText(facts, Qt::ElideRight, rest.width()));
        painter->restore();
    }

private:
    int titleWidth() const {
        const QFontMetrics metrics(Theme::codeFont(11, true));
        int widest = 0;
        for (int row = 0; row < model_.rowCount(); ++row) {
            widest = std::max(widest, metrics.horizontalAdvance(model_.index(row).data().toString()));
        }
        return widest + 10;
    }

    const JourneyModel& model_;
    const QListView& list_;
};

QListView* makeList(QAbstractItemModel& model, const QString& name) {
    auto* list = new QListView;
    list->setModel(&model);
    list->setAccessibleName(name);
    list->setFrameShape(QFrame::NoFrame);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    return list;
}

}  // namespace

Inspector::Inspector(LayoutModel& model, QWidget* parent)
    : QWidget(parent),
      model_(model),
      tabs_(new QTabBar),
      fold_(makeToolButton("chevron-down", tr("Fold or unfold the details"),
                           [this] { Q_EMIT foldChosen(!folded_); })),
      stops_(makeList(model.journey(), tr("Journey of the element"))),
      registers_(makeList(model.registers(), tr("Registers of the thread"))) {
    stops_->setItemDelegate(new StopDelegate(model.journey(), stops_));
    stops_->setWordWrap(true);  // so that a resize measures the rows again
    registers_->setFont(Theme::codeFont(11));
    registers_->setFlow(QListView::LeftToRight);
    registers_->setWrapping(true);
    registers_->setContentsMargins(6, 2, 0, 0);
    registers_->setResizeMode(QListView::Adjust);
    tabs_->setAccessibleName(tr("Details of the selection"));
    tabs_->setFont(Theme::uiFont(12));
    tabs_->setDrawBase(false);
    tabs_->setExpanding(false);
    tabs_->setUsesScrollButtons(false);
    tabs_->addTab(tr("Journey"));
    tabs_->addTab({});
    QToolButton* const close =
        makeToolButton("close", tr("Clear the selection"), [this] { Q_EMIT closed(); });
    close->setFixedSize(20, 20);

    auto* header = new QWidget;
    setFillColor(header, Token::Window);
    auto* row = new QHBoxLayout(header);
    row->setContentsMargins(4, 0, 4, 0);
    row->addWidget(tabs_, 1);
    fold_->setFixedSize(20, 20);
    row->addWidget(fold_);
    row->addWidget(close);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(header);
    column->addWidget(stops_, 1);
    column->addWidget(registers_, 1);

    connect(&model, &LayoutModel::sceneChanged, this, &Inspector::refresh);
    connect(tabs_, &QTabBar::currentChanged, this, &Inspector::refresh);
    connect(tabs_, &QTabBar::tabBarClicked, this, [this] { Q_EMIT foldChosen(false); });
    whenChosen(stops_, [this](const QModelIndex& index) { goToStop(index); });
    whenChosen(registers_, [this](const QModelIndex& index) { goToRegister(index); });
}

bool Inspector::hasContent() const {
    return model_.journey().rowCount() > 0 || model_.registers().rowCount() > 0;
}

void Inspector::setFolded(bool folded) {
    folded_ = folded;
    fold_->setIcon(icon(folded ? "chevron-up" : "chevron-down"));
    setMaximumHeight(folded ? tabs_->sizeHint().height() : QWIDGETSIZE_MAX);
    refresh();
}

void Inspector::refresh() {
    if (following_) {
        return;
    }
    const QScopedValueRollback following(following_, true);
    const bool hasStops = model_.journey().rowCount() > 0;
    const bool hasRegisters = model_.registers().rowCount() > 0;
    tabs_->setTabText(1, tr("Registers of thread %1").arg(model_.thread().value_or(0)));
    tabs_->setTabVisible(0, hasStops || !hasRegisters);
    tabs_->setTabVisible(1, hasRegisters);
    if (!tabs_->isTabVisible(tabs_->currentIndex())) {
        tabs_->setCurrentIndex(1 - tabs_->currentIndex());
    }
    tabs_->setTabText(0, tabs_->tabText(0));  // Qt 6.4 does not lay out a tab that was shown while hidden
    stops_->setVisible(!folded_ && tabs_->currentIndex() == 0);
    registers_->setVisible(!folded_ && tabs_->currentIndex() == 1);
    stops_->setCurrentIndex(model_.journey().indexOfBuffer(model_.buffer()));
    if (!hasRegisters) {
        return;
    }
    int widest = 0;
    for (int row = 0; row < model_.registers().rowCount(); ++row) {
        widest = std::max(widest, registers_->fontMetrics().horizontalAdvance(
                                      model_.registers().index(row).data().toString()));
    }
    registers_->setGridSize({widest + 20, rowHeight + 2});
    const Scene& scene = model_.scene();
    if (scene.cursor != Scene::noCell) {
        registers_->setCurrentIndex(
            model_.registers().indexOfElement(scene.picture.cells[scene.cursor].element));
    }
}

void Inspector::goToStop(const QModelIndex& index) {
    if (following_ || !index.isValid()) {
        return;
    }
    const FlowStop stop = model_.journey().stops().at(index.row()).flow;
    model_.showBuffer(stop.buffer, stop.span.line);
    if (stop.span.line != 0) {
        Q_EMIT lineChosen(stop.span.line);
    }
}

void Inspector::goToRegister(const QModelIndex& index) {
    if (!following_ && index.isValid() &&
        model_.registers().elementsAt(index.row()).front() != PictureCell::none) {
        Q_EMIT elementChosen(model_.registers().elementsAt(index.row()).front());
    }
}

}  // namespace warpglass::views
