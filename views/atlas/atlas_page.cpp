#include "views/atlas/atlas_page.h"

#include <QBoxLayout>
#include <QLabel>
#include <QShortcut>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>

#include "views/atlas/row_browser.h"
#include "views/atlas/row_view.h"
#include "views/atlas/tile_view.h"
#include "views/panel/card.h"
#include "views/panel/tool_button.h"
#include "views/session/text.h"

namespace warpglass::views {
namespace {

// The one that every account of tensor cores starts from.
constexpr const char* firstRow = "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32";

}  // namespace

AtlasPage::AtlasPage(const Session& session, QWidget* parent)
    : QWidget(parent),
      tabs_(new QTabBar),
      browser_(new RowBrowser),
      rowView_(new RowView(session)),
      details_(new QStackedWidget) {
    setAccessibleName(tr("Atlas"));
    auto* pages = new QStackedWidget;
    pages->addWidget(makeInstructionsPage());
    pages->addWidget(makeTensorCopyPage());
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(makeBar());
    column->addWidget(pages, 1);
    setFocusProxy(browser_);

    connect(tabs_, &QTabBar::currentChanged, pages, &QStackedWidget::setCurrentIndex);
    connect(browser_, &RowBrowser::rowChosen, this, [this](const Instruction* row) {
        details_->setCurrentIndex(row != nullptr ? 0 : 1);
        if (row != nullptr) {
            rowView_->setRow(*row, browser_->filter().arch);
        }
    });
    connect(rowView_, &RowView::rowWanted, browser_, &RowBrowser::choose);
    connect(rowView_, &RowView::kernelWritten, this, &AtlasPage::kernelWritten);
    connect(rowView_, &RowView::comparisonWanted, this, &AtlasPage::comparisonWanted);
    auto* leave = new QShortcut(Qt::Key_Escape, this, this, &AtlasPage::closeRequested);
    leave->setContext(Qt::WidgetWithChildrenShortcut);
    showEntry(firstRow);
}

QWidget* AtlasPage::makeBar() {
    QToolButton* back =
        makeToolButton("chevron-left", tr("Leave the Atlas (Esc)"), [this] { Q_EMIT closeRequested(); });
    back->setText(tr("Back"));
    back->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    tabs_->addTab(tr("Matrix Instructions"));
    tabs_->addTab("TMA");
    tabs_->setAccessibleName(tr("Parts of the atlas"));
    tabs_->setDrawBase(false);
    tabs_->setExpanding(false);
    auto* bar = new QWidget;
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(6, 2, 12, 0);
    row->setSpacing(16);
    row->addWidget(back);
    row->addWidget(makeLabel(tr("Atlas"), Theme::uiFont(15, true), Token::Text));
    row->addWidget(tabs_, 1);
    return bar;
}

QWidget* AtlasPage::makeInstructionsPage() {
    QLabel* nothing =
        makeLabel(tr("No instruction matches all of these filters."), Theme::uiFont(13), Token::Muted);
    nothing->setAlignment(Qt::AlignCenter);
    setFillColor(details_, Token::Surface);
    details_->addWidget(rowView_);
    details_->addWidget(nothing);
    browser_->setMinimumWidth(284);
    auto* splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(browser_);
    splitter->addWidget(details_);
    splitter->setStretchFactor(1, 1);
    splitter->setSizes({300, 1000});
    return splitter;
}

QWidget* AtlasPage::makeTensorCopyPage() {
    auto* page = new QWidget;
    setFillColor(page, Token::Surface);
    QStringList targets;
    for (const Target& target : all_targets()) {
        if (target.has_tma) {
            targets << toText(target.name);
        }
    }
    auto* heading = new QVBoxLayout;
    heading->setContentsMargins(20, 14, 20, 0);
    heading->setSpacing(5);
    heading->addWidget(makeLabel(toText(atlas::tensor_copy_name), Theme::codeFont(16, true), Token::Text));
    heading->addWidget(makeLabel(
        tr("One thread asks TMA, the Tensor Memory Accelerator, to move a box of a tensor to or from shared "
           "memory. A "
           "tensor map describes the tensor, the box and the swizzle, so no thread holds an element."),
        Theme::uiFont(13), Token::Text));
    heading->addWidget(makeLabel(tr("Runs on %1.").arg(targets.join(", ")), Theme::uiFont(12), Token::Muted));
    auto* view = new TileView;
    view->showTensorCopy();
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(0, 0, 0, 0);
    column->addLayout(heading);
    column->addWidget(view, 1);
    return page;
}

void AtlasPage::showEntry(const QString& opcode) {
    const bool isTensorCopy = opcode.startsWith(toText(atlas::tensor_copy_name));
    tabs_->setCurrentIndex(isTensorCopy ? 1 : 0);
    if (const Instruction* row = find_instruction(opcode.toStdString())) {
        browser_->choose(*row);
    } else if (!isTensorCopy) {
        browser_->search(opcode);
    }
}

const Instruction* AtlasPage::row() const {
    return tabs_->currentIndex() == 0 && details_->currentWidget() == rowView_ ? rowView_->row() : nullptr;
}

bool AtlasPage::isBusy() const {
    return rowView_->isBusy();
}

}  // namespace warpglass::views
