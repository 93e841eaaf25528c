#include "views/run/tensor_view.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPainter>
#include <QToolButton>

#include <algorithm>

#include "views/run/run_summary.h"
#include "views/session/text.h"
#include "views/theme/icons.h"

namespace warpglass::views {
namespace {

QToolButton* makeButton(const QIcon& picture, const QString& name) {
    auto* button = new QToolButton;
    button->setIcon(picture);
    button->setToolTip(name);
    button->setAccessibleName(name);
    button->setAutoRaise(true);
    return button;
}

}  // namespace

TensorView::TensorView(QWidget* parent)
    : QWidget(parent),
      tensors_(new QComboBox),
      shows_(new QComboBox),
      scale_(new QWidget),
      nextWrong_(makeButton(icon("chevron-right", Token::Error), tr("Next wrong value"))),
      history_(makeButton(icon("debug", Token::Accent), tr("How this value was made"))),
      map_(new HeatMap),
      readout_(new QLabel) {
    tensors_->setAccessibleName(tr("Tensor"));
    tensors_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    tensors_->setMinimumContentsLength(3);
    shows_->setAccessibleName(tr("What the colours show"));
    shows_->addItems({tr("Values"), tr("Error")});
    readout_->setTextFormat(Qt::PlainText);
    readout_->setWordWrap(true);
    history_->setObjectName("history");
    history_->setText(tr("Why?"));
    history_->setFont(Theme::uiFont(12));
    history_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    connect(history_, &QToolButton::clicked, this, [this] { Q_EMIT historyWanted(askable_); });
    readout_->setFont(Theme::uiFont(11));
    readout_->setFixedHeight(2 * readout_->fontMetrics().lineSpacing());
    readout_->setAlignment(Qt::AlignTop);
    readout_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    setTextColor(readout_, Token::Muted);
    QToolButton* fit = makeButton(icon("fit"), tr("Show the whole tensor"));

    auto* row = new QHBoxLayout;
    row->addWidget(tensors_);
    row->addWidget(shows_);
    row->addWidget(scale_, 1);
    row->addWidget(history_);
    row->addWidget(nextWrong_);
    row->addWidget(fit);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(8, 2, 8, 4);
    column->setSpacing(4);
    column->addLayout(row);
    column->addWidget(map_, 1);
    column->addWidget(readout_);
    setFocusProxy(map_);

    connect(tensors_, &QComboBox::activated, this, &TensorView::showSheet);
    connect(shows_, &QComboBox::activated, this, &TensorView::showSheet);
    connect(nextWrong_, &QToolButton::clicked, this, &TensorView::chooseNextWrong);
    connect(fit, &QToolButton::clicked, map_, &HeatMap::fit);
    connect(map_, &HeatMap::pointedAt, this, &TensorView::describe);
    connect(map_, &HeatMap::chosen, this, [this](int64_t element) {
        describe(element);
        Q_EMIT elementChosen(run_->tensor_names.at(tensors_->currentIndex()), element,
                             map_->sheet()->writer(element));
    });
}

void TensorView::setRun(std::shared_ptr<const RunReport> run) {
    if (run == run_) {
        return;
    }
    const bool sameTensors = run_ && run_->tensor_names == run->tensor_names;
    const bool wasWrong = run_ && TensorSheet::shownJudgement(*run_).verdict == Verdict::mismatch;
    run_ = std::move(run);
    const bool isWrong = TensorSheet::shownJudgement(*run_).verdict == Verdict::mismatch;
    if (!sameTensors) {
        tensors_->clear();
        for (const std::string& name : run_->tensor_names) {
            tensors_->addItem(toText(name));
        }
    }
    if (!sameTensors || isWrong || wasWrong) {
        tensors_->setCurrentIndex(static_cast<int>(TensorSheet::mostTelling(*run_)));
        shows_->setCurrentIndex(isWrong ? 1 : 0);
    }
    showSheet();
}

void TensorView::setShows(HeatMap::Shows shows) {
    shows_->setCurrentIndex(static_cast<int>(shows));
    if (run_) {
        showSheet();
    }
}

void TensorView::showSheet() {
    map_->setSheet(TensorSheet(run_, tensors_->currentIndex()),
                   static_cast<HeatMap::Shows>(shows_->currentIndex()));
    shows_->setCurrentIndex(static_cast<int>(map_->shows()));
    shows_->setEnabled(map_->sheet()->isJudged());
    nextWrong_->setVisible(!map_->sheet()->wrongElements().empty());
    describe(std::nullopt);
    update();
}

void TensorView::chooseNextWrong() {
    if (!map_->sheet() || map_->sheet()->wrongElements().empty()) {
        return;
    }
    const std::vector<int64_t>& wrong = map_->sheet()->wrongElements();
    const auto next = std::ranges::upper_bound(wrong, map_->current().value_or(-1));
    map_->choose(next == wrong.end() ? wrong.front() : *next);
}

void TensorView::mark(const std::string& tensor, int64_t element) {
    const int index = tensors_->findText(toText(tensor));
    if (!run_ || index < 0 || element < 0 || element >= element_count(run_->tensors.at(index).shape)) {
        return;
    }
    if (index != tensors_->currentIndex()) {
        tensors_->setCurrentIndex(index);
        showSheet();
    }
    const QSignalBlocker quiet(map_);
    map_->choose(element);
    describe(element);
}

void TensorView::describe(std::optional<int64_t> element) {
    element = element ? element : map_->current();
    if (map_->sheet()) {
        readout_->setText(element ? map_->sheet()->describe(*element) : map_->sheet()->overview());
        const std::vector<int64_t>& wrong = map_->sheet()->wrongElements();
        const std::optional<int64_t> asked =
            map_->current() || wrong.empty() ? map_->current() : wrong.front();
        askable_ = asked && map_->sheet()->isJudged()
                       ? element_text(run_->tensor_names.at(tensors_->currentIndex()),
                                      map_->sheet()->tensor().shape, *asked)
                       : "";
        history_->setVisible(!askable_.empty());
        history_->setToolTip(
            tr("Go to where %1 was last written, and through the values that made it").arg(toText(askable_)));
    }
}

void TensorView::paintEvent(QPaintEvent* /*event*/) {
    if (!map_->sheet()) {
        return;
    }
    const TensorSheet& sheet = *map_->sheet();
    const bool ofValues = map_->shows() == HeatMap::Shows::Values;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(Theme::uiFont(10));
    const QRect room = scale_->geometry().adjusted(6, 0, -4, 0);
    int right = room.right();
    const auto addText = [&](const QString& text) {
        const int width = painter.fontMetrics().horizontalAdvance(text);
        painter.setPen(color(Token::Muted));
        painter.drawText(QRect(right - width, room.top(), width + 1, room.height()), Qt::AlignVCenter, text);
        right -= width + 5;
    };
    const auto addSwatch = [&](int width, const auto& brushOf) {
        const QRectF bar(right - width, room.center().y() - 3, width, 8);
        painter.setPen(Qt::NoPen);
        painter.setBrush(brushOf(bar));
        painter.drawRoundedRect(bar, 2, 2);
        right -= width + 5;
    };
    constexpr int roomForText = 90;
    if (room.width() < roomForText + 16) {
        return;
    }
    if (!ofValues && (!sheet.wrongElements().empty() || sheet.largestError() == 0)) {
        addText(tr("wrong"));
        addSwatch(8, [](const QRectF&) { return color(Token::Error); });
        right -= 5;
        addText(tr("matches"));
        addSwatch(8, [&](const QRectF&) { return map_->shade(0); });
        return;
    }
    addText(numberText(ofValues ? sheet.highest() : sheet.largestError()));
    addSwatch(std::min(80, room.width() - roomForText), [&](const QRectF& bar) {
        QLinearGradient gradient(bar.topLeft(), bar.topRight());
        for (const double stop : {0.0, 0.2, 0.4, 0.5, 0.6, 0.8, 1.0}) {
            gradient.setColorAt(stop, map_->shade(stop));
        }
        return gradient;
    });
    addText(numberText(ofValues ? sheet.lowest() : 0));
}

}  // namespace warpglass::views
