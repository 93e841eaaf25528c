#include "views/code/compare_page.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QStackedLayout>
#include <QStandardItemModel>
#include <QTimer>
#include <QTreeView>

#include <algorithm>

#include "views/code/comparison.h"
#include "views/code/furniture.h"
#include "views/code/listing_diff.h"
#include "views/code/listing_edit.h"
#include "views/code/listing_pane.h"
#include "views/session/text.h"
#include "views/theme/icons.h"

namespace warpglass::views {
namespace {

QList<QStandardItem*> itemsOf(const ComparedValue& value) {
    QList<QStandardItem*> items;
    for (const QString& text : {value.title, value.pinned, value.current}) {
        items << new QStandardItem(text.isEmpty() ? "–" : text);
    }
    items[0]->setForeground(color(Token::Muted));
    if (value.pinned != value.current && !value.current.isEmpty()) {
        items[2]->setForeground(color(Token::Accent));
        items[2]->setFont(Theme::uiFont(12, true));
    }
    return items;
}

}  // namespace

ComparePage::ComparePage(Session& session, const HelperPrograms& programs, QWidget* parent)
    : QWidget(parent),
      session_(session),
      aspects_(new QComboBox),
      pin_(new QPushButton(icon("pin"), tr("Pin Current"))),
      unpin_(new QPushButton(tr("Unpin"))),
      pages_(new QStackedLayout),
      values_(new QStandardItemModel(this)),
      times_(makeMutedLabel()),
      pane_(new ListingPane(programs)) {
    aspects_->addItems({tr("Figures"), tr("Path"), "CUDA", "PTX", "SASS"});
    aspects_->setAccessibleName(tr("What to compare"));

    auto* column = makeColumn(this);
    QHBoxLayout* controls = addControlRow(this);
    controls->addWidget(aspects_);
    controls->addStretch();
    controls->addWidget(pin_);
    controls->addWidget(unpin_);
    column->addLayout(pages_, 1);
    pages_->addWidget(makeFigures());
    pages_->addWidget(pane_);

    connect(aspects_, &QComboBox::currentIndexChanged, this, &ComparePage::refresh);
    connect(pin_, &QPushButton::clicked, &session, &Session::pin);
    connect(unpin_, &QPushButton::clicked, &session, &Session::unpin);
}

QWidget* ComparePage::makeFigures() {
    values_->setHorizontalHeaderLabels({"", tr("Pinned"), tr("Current")});
    QTreeView* table = makeTable(values_, 0, tr("Pinned and current figures"));
    table->header()->setSectionResizeMode(QHeaderView::Stretch);
    table->setSelectionMode(QAbstractItemView::NoSelection);
    times_->setWordWrap(true);
    times_->setContentsMargins(8, 5, 8, 5);
    setFillColor(times_, Token::Window);

    auto* page = new QWidget;
    auto* column = makeColumn(page);
    addTable(page, table);
    column->addWidget(times_);
    return page;
}

void ComparePage::refresh() {
    const ReportPtr& pinned = session_.pinned().report;
    const ReportPtr& current = session_.report();
    aspects_->setEnabled(pinned != nullptr);
    unpin_->setEnabled(pinned != nullptr);
    pin_->setEnabled(pinned != current);
    pages_->setCurrentWidget(pane_);
    if (!pinned) {
        pane_->showSentence(
            tr("Pin this compile, then edit the kernel or change the target or a parameter, "
               "to compare path, code and time."));
        return;
    }
    switch (static_cast<Aspect>(aspects_->currentIndex())) {
    case Figures:
        return showFigures();
    case Path:
        return showDiff(pathListing(*pinned), pathListing(*current));
    case Cuda:
        return showDiff(cudaListing(*pinned), cudaListing(*current));
    case Ptx:
        return showMachineDiff(CodeForm::ptx, Language::Ptx);
    case Sass:
        return showMachineDiff(CodeForm::sass, Language::Sass);
    }
}

void ComparePage::showFigures() {
    const Outcome& pinned = session_.pinned();
    const Outcome current =
        session_.lastRun().report == session_.report() ? session_.lastRun() : Outcome{session_.report()};
    values_->setRowCount(0);
    for (const ComparedValue& value :
         compareValues({pinned, session_.machineCode(pinned.report, CodeForm::cubin)},
                       {current, session_.machineCode(current.report, CodeForm::cubin)})) {
        values_->appendRow(itemsOf(value));
    }
    if (compared_.first.run != pinned.run || compared_.second.run != current.run) {
        compared_ = {pinned, current};
        results_.clear();
        resultsJob_.start([this, pinned, current](const Progress&) {
            return
                [this, text = pinned.report == current.report ? QString() : compareResults(pinned, current)] {
                    results_ = text;
                    if (session_.report()) {
                        refresh();
                    }
                };
        });
    }
    times_->setText((results_ + '\n' + compareTimes(pinned, current)).trimmed());
    pages_->setCurrentIndex(0);
}

void ComparePage::showMachineDiff(CodeForm form, Language language) {
    const ReportPtr& pinned = session_.pinned().report;
    const ReportPtr& current = session_.report();
    const MachineCodePtr before = session_.machineCode(pinned, form);
    const MachineCodePtr after = session_.machineCode(current, form);
    if (!pinned->plan || !current->plan) {
        pane_->showSentence(tr("One of the two compiles failed, so it has no code to compare."));
    } else if (!before || !after) {
        pane_->showSentence(tr("Compiling both…"));
    } else if (before->failure || after->failure) {
        pane_->showSentence(toText((before->failure ? before : after)->failure->message));
    } else {
        showDiff(machineListing(*pinned, *before, language), machineListing(*current, *after, language));
    }
}

void ComparePage::showDiff(const Listing& pinned, const Listing& current) {
    const Listing diff = diffListings(pinned, current);
    const Listing shown = diff.language == Language::Plain ? diff : foldUnchanged(diff);
    const bool isNew = shown != pane_->edit().listing();
    pane_->setListing(shown);
    const auto first = std::find_if(shown.rows.begin(), shown.rows.end(), [](const ListingRow& row) {
        return row.change == Change::Added || row.change == Change::Removed;
    });
    if (isNew && first != shown.rows.end()) {
        // Once the pane has its size.
        QTimer::singleShot(0, this, [this, row = static_cast<int>(first - shown.rows.begin())] {
            pane_->edit().reveal({.row = row}, 3);
        });
    }
    pane_->setCaption(changeSummary(diff));
}

}  // namespace warpglass::views
