#include "views/tilelang/tilelang_page.h"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QShortcut>

#include "views/panel/card.h"
#include "views/panel/notice_bar.h"
#include "views/panel/tool_button.h"
#include "views/session/text.h"
#include "views/tilelang/comparison_sheet.h"

namespace warpglass::views {

TileLangPage::TileLangPage(Session& session, QWidget* parent)
    : QWidget(parent),
      session_(session),
      python_(new QLineEdit),
      button_(new QPushButton),
      notice_(new NoticeBar),
      area_(new QScrollArea) {
    setAccessibleName(tr("Compare with TileLang"));
    area_->setWidgetResizable(true);
    area_->setFrameShape(QFrame::NoFrame);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(makeBar());
    column->addWidget(notice_);
    column->addWidget(area_, 1);
    setFocusProxy(button_);

    connect(button_, &QPushButton::clicked, this, [this] { isBusy() ? stop() : start(); });
    connect(&job_, &BackgroundJob::failed, this, &TileLangPage::fail);
    connect(&job_, &BackgroundJob::advanced, this,
            [this](const QString& activity) { notice_->post(NoticeBar::Tone::Information, activity + "…"); });
    connect(&session, &Session::compiled, this, &TileLangPage::showState);
    auto* leave = new QShortcut(Qt::Key_Escape, this, this, &TileLangPage::closeRequested);
    leave->setContext(Qt::WidgetWithChildrenShortcut);
    showPurpose();
}

QWidget* TileLangPage::makeBar() {
    QToolButton* back =
        makeToolButton("chevron-left", tr("Leave This Page (Esc)"), [this] { Q_EMIT closeRequested(); });
    back->setText(tr("Back"));
    back->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    python_->setAccessibleName(tr("The Python that has your TileLang"));
    python_->setToolTip(python_->accessibleName());
    python_->setFont(Theme::codeFont());
    python_->setFixedWidth(260);
    button_->setDefault(true);
    auto* bar = new QWidget;
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(6, 4, 12, 4);
    row->setSpacing(8);
    row->addWidget(back);
    row->addSpacing(8);
    row->addWidget(makeLabel(tr("Compare with TileLang"), Theme::uiFont(15, true), Token::Text), 1);
    row->addWidget(makeLabel(tr("Python"), Theme::uiFont(), Token::Muted));
    row->addWidget(python_);
    row->addWidget(button_);
    return bar;
}

void TileLangPage::showEvent(QShowEvent* /*event*/) {
    python_->setText(session_.python());
    showState();
}

void TileLangPage::showPurpose() {
    auto* sheet = new QWidget;
    setFillColor(sheet, Token::Surface);
    auto* column = new QVBoxLayout(sheet);
    column->setSpacing(10);
    column->addStretch(2);
    for (QLabel* label :
         {makeLabel(tr("See what TileLang itself makes of this kernel"), Theme::uiFont(17, true),
                    Token::Text),
          makeLabel(tr("Your installed TileLang compiles the kernel. The simulator then runs both compilers' "
                       "code from the same inputs, and looks for races, deadlocks and wrong values. No GPU "
                       "is needed."),
                    Theme::uiFont(), Token::Text),
          makeLabel(tr("This runs the kernel's function in Python, with the imports and definitions that it "
                       "uses."),
                    Theme::uiFont(), Token::Muted)}) {
        label->setAlignment(Qt::AlignCenter);
        label->setFixedWidth(520);
        label->setMinimumHeight(label->heightForWidth(520));
        column->addWidget(label, 0, Qt::AlignHCenter);
    }
    column->addStretch(3);
    area_->setWidget(sheet);
    shown_.reset();
}

void TileLangPage::showState() {
    button_->setText(isBusy() ? tr("Stop") : tr("Run Python and Compare"));
    button_->setEnabled(isBusy() || session_.canRun());
    if (isBusy() || !isVisible()) {
        return;
    }
    if (shown_ && shownPath_ != session_.path()) {
        showPurpose();
    }
    const auto isShown = [&](const Report& now) {
        return now.has_same_source(*shown_) && now.cuda.text == shown_->cuda.text;
    };
    if (session_.latest() && !session_.canRun()) {
        notice_->post(NoticeBar::Tone::Warning,
                      tr("Only a TileLang kernel that compiles here can be compared."));
    } else if (shown_ && session_.latest() && !isShown(*session_.latest())) {
        notice_->post(NoticeBar::Tone::Warning, tr("The kernel has changed since this comparison."));
    } else {
        notice_->hide();
    }
}

void TileLangPage::start() {
    if (!python_->text().trimmed().isEmpty()) {
        session_.setPython(python_->text().trimmed());
    }
    python_->setText(session_.python());
    const ComparisonOptions given{
        .file = session_.path().toStdString(),
        .python = session_.python().toStdString(),
        .run = {.inputs = session_.runOptions().inputs, .seed = session_.runOptions().seed}};
    job_.start([this, given, report = session_.latest(),
                path = session_.path()](const Progress& progress) -> BackgroundJob::Delivery {
        ComparisonOptions options = given;
        options.run.progress = progress;
        try {
            const auto compared =
                std::make_shared<TileLangComparison>(compare_with_tilelang(*report, options));
            return [this, report, path, compared] { accept(report, path, *compared); };
        } catch (const UserError& error) {
            return [this, reason = error.diagnostic().message] { fail(toText(reason)); };
        }
    });
    showState();
}

void TileLangPage::stop() {
    job_.cancel();
    showState();
}

void TileLangPage::accept(const ReportPtr& report, const QString& path, const TileLangComparison& compared) {
    auto* sheet = new ComparisonSheet(*report, compared);
    connect(sheet, &ComparisonSheet::lineChosen, this, &TileLangPage::lineRequested);
    connect(sheet, &ComparisonSheet::fileChosen, this, &TileLangPage::fileRequested);
    area_->setWidget(sheet);
    shown_ = report;
    shownPath_ = path;
    showState();
}

void TileLangPage::fail(const QString& reason) {
    showState();
    notice_->post(NoticeBar::Tone::Error, reason);
}

}  // namespace warpglass::views
