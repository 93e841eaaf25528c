#include "views/atlas/row_view.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QLabel>
#include <QPushButton>
#include <QStackedWidget>
#include <QTabBar>

#include <utility>
#include "core/atlas/search.h"
#include "core/atlas/verification.h"
#include "core/driver/caveats.h"
#include "views/atlas/fragments_view.h"
#include "views/atlas/tile_view.h"
#include "views/panel/card.h"
#include "views/panel/notice_bar.h"
#include "views/panel/tool_button.h"
#include "views/session/session.h"
#include "views/session/text.h"

namespace warpglass::views {

RowView::RowView(const Session& session, QWidget* parent)
    : QWidget(parent),
      session_(session),
      opcode_(makeLabel({}, Theme::codeFont(16, true), Token::Text)),
      summary_(makeLabel({}, Theme::uiFont(13), Token::Text)),
      targets_(makeLabel({}, Theme::uiFont(12), Token::Muted)),
      verified_(makeLabel({}, Theme::uiFont(12, true), Token::Success)),
      notice_(new NoticeBar),
      tabs_(new QTabBar),
      pages_(new QStackedWidget),
      fragments_(new FragmentsView),
      tile_(new TileView) {
    setFillColor(this, Token::Surface);
    tabs_->addTab(tr("Fragments"));
    tabs_->addTab(tr("Swizzles and Descriptor"));
    tabs_->setAccessibleName(tr("Views of the instruction"));
    tabs_->setDrawBase(false);
    tabs_->setExpanding(false);
    pages_->addWidget(fragments_);
    pages_->addWidget(tile_);
    auto* tabRow = new QHBoxLayout;
    tabRow->setContentsMargins(12, 0, 0, 0);
    tabRow->addWidget(tabs_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addLayout(makeHeading());
    column->addWidget(notice_);
    column->addLayout(tabRow);
    column->addWidget(pages_, 1);

    connect(tabs_, &QTabBar::currentChanged, pages_, &QStackedWidget::setCurrentIndex);
    for (const BackgroundJob* job : {&kernelJob_, &verifyJob_}) {
        connect(job, &BackgroundJob::failed, this, [this](const QString& reason) {
            showResult({});
            notice_->post(NoticeBar::Tone::Error, tr("A fault in warpglass itself: %1").arg(reason));
        });
    }
}

QLayout* RowView::makeHeading() {
    auto* open = new QPushButton(icon("new", Token::Accent), ' ' + tr("Open as Kernel"));
    open->setAccessibleName(tr("Open as Kernel"));
    open->setToolTip(tr("Writes the smallest kernel that uses this instruction"));
    verify_ = new QPushButton(icon("chip", Token::Accent), ' ' + tr("Verify on This Device"));
    verify_->setAccessibleName(tr("Verify on This Device"));
    verify_->setToolTip(tr("Runs the instruction on the GPU, and checks every value against these layouts"));
    connect(open, &QPushButton::clicked, this, &RowView::writeKernel);
    connect(verify_, &QPushButton::clicked, this, &RowView::verify);
    verified_->setAccessibleName(tr("Verification"));

    auto* actions = new QHBoxLayout;
    actions->addWidget(targets_, 1);
    actions->addWidget(makeToolButton("copy", tr("Copy the Opcode"), [this] {
        QGuiApplication::clipboard()->setText(toText(row_->opcode));
    }));
    actions->addWidget(makeToolButton("compare", tr("Put It Beside Another Layout, or Copy It as Code"),
                                      [this] { Q_EMIT comparisonWanted(*row_); }));
    actions->addWidget(open);
    actions->addWidget(verify_);
    auto* heading = new QVBoxLayout;
    heading->setContentsMargins(20, 14, 20, 4);
    heading->setSpacing(5);
    heading->addWidget(opcode_);
    heading->addWidget(summary_);
    heading->addLayout(actions);
    heading->addWidget(verified_);
    return heading;
}

void RowView::setRow(const Instruction& row, std::optional<Arch> target) {
    target_ = target;
    if (std::exchange(row_, &row) == &row) {
        return;
    }
    kernelJob_.cancel();
    verifyJob_.cancel();
    showResult({});
    QStringList sentences;
    for (const Message& sentence : atlas::describe(row)) {
        sentences << toText(sentence);
    }
    QStringList targets;
    for (const Arch arch : row.archs) {
        targets << toText(name_of(arch));
    }
    const std::optional<Message> caveat = hardware_caveat(row);
    // The zero-width spaces let a long opcode wrap at its dots.
    opcode_->setText(toHtml(toText(row.opcode).replace('.', QString(".") + QChar(0x200b))));
    summary_->setText(toHtml(sentences.join(' ')));
    targets_->setText(
        toHtml(tr("Runs on %1.").arg(targets.join(", ")) + (caveat ? ' ' + toText(*caveat) : "")));
    setTextColor(targets_, caveat ? Token::Warning : Token::Muted);
    fragments_->setRow(row);
    tabs_->setVisible(atlas::reads_shared_memory(row));
    if (atlas::reads_shared_memory(row)) {
        tile_->showOperandOf(row);
    } else {
        tabs_->setCurrentIndex(0);
    }
}

void RowView::showResult(const QString& success) {
    notice_->hide();
    verify_->setEnabled(!verifyJob_.isActive());
    verified_->setText(toHtml(success));
    verified_->setVisible(!success.isEmpty());
}

void RowView::writeKernel() {
    kernelJob_.start([this, row = row_, target = target_](const Progress& progress) {
        return [this, kernel = atlas::kernel_for(*row, target, progress)] {
            if (!kernel.text.empty()) {
                Q_EMIT kernelWritten(kernel);
                return;
            }
            notice_->post(NoticeBar::Tone::Information, toText(kernel.why_not));
            if (const Instruction* other = kernel.instead) {
                notice_->addChoice(tr("Show the Row That It Takes"),
                                   [this, other] { Q_EMIT rowWanted(*other); });
            }
        };
    });
}

void RowView::verify() {
    verifyJob_.start([this, row = row_, via = session_.runOptions().via](const Progress& progress) {
        return [this, result = atlas::verify_on_gpu(*row, via, progress)] {
            showResult(result.failure ? QString() : "✓ " + toText(result.summary()));
            if (result.failure) {
                const bool isMissing = result.failure->code == Code::missing_tool;
                notice_->post(isMissing ? NoticeBar::Tone::Warning : NoticeBar::Tone::Error,
                              toText(result.summary()));
                notice_->addChoice(tr("Dismiss"), {});
            }
        };
    });
    showResult({});
    notice_->post(NoticeBar::Tone::Information, tr("Running the row's probe…"));
    notice_->addChoice(tr("Stop"), [this] {
        verifyJob_.cancel();
        showResult({});
    });
}

}  // namespace warpglass::views
