#include "views/code/passes_page.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>

#include <algorithm>

#include "views/code/furniture.h"
#include "views/code/listing_diff.h"
#include "views/code/listing_pane.h"
#include "views/session/text.h"

namespace warpglass::views {

PassesPage::PassesPage(const HelperPrograms& programs, QWidget* parent)
    : QWidget(parent),
      passes_(new QComboBox),
      changesOnly_(new QCheckBox(tr("Changes only"))),
      pane_(new ListingPane(programs)) {
    passes_->setAccessibleName(tr("Compiler pass"));
    passes_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    changesOnly_->setChecked(true);

    auto* column = makeColumn(this);
    QHBoxLayout* controls = addControlRow(this);
    controls->addWidget(passes_, 1);
    controls->addWidget(changesOnly_);
    column->addWidget(pane_, 1);
    connect(passes_, &QComboBox::currentIndexChanged, this, &PassesPage::showPass);
    connect(changesOnly_, &QCheckBox::toggled, this, &PassesPage::showPass);
}

void PassesPage::setReport(ReportPtr report) {
    if (report == report_) {
        return;
    }
    report_ = std::move(report);
    const QSignalBlocker quiet(passes_);
    const int chosen = passes_->currentIndex();
    passes_->clear();
    for (const PassRecord& pass : report_->passes) {
        passes_->addItem(
            QString("%1. %2  ·  %3")
                .arg(QString::number(passes_->count() + 1), toText(pass.name), secondsText(pass.seconds)));
    }
    passes_->setCurrentIndex(std::min(std::max(chosen, 0), passes_->count() - 1));
    showPass();
}

void PassesPage::showPass() {
    const std::vector<PassRecord>& passes = report_->passes;
    const auto hasText = [](const PassRecord& pass) { return !pass.text.empty(); };
    if (std::none_of(passes.begin(), passes.end(), hasText)) {
        pane_->showSentence(tr("The IR after each pass appears here when the next compile has printed it."));
        return;
    }
    const auto pass = passes.begin() + passes_->currentIndex();
    if (!hasText(*pass)) {
        pane_->showSentence(tr("This pass leaves no IR to print."));
        return;
    }
    const auto previous = std::find_if(std::make_reverse_iterator(pass), passes.rend(), hasText);
    const Listing whole = plainListing(toText(pass->text), Language::Ir);
    changesOnly_->setEnabled(previous != passes.rend());
    if (previous == passes.rend() || !changesOnly_->isChecked()) {
        pane_->setListing(whole);
        pane_->setCaption(tr("%1 lines").arg(whole.rows.size()));
        return;
    }
    const Listing diff = diffListings(plainListing(toText(previous->text), Language::Ir), whole);
    pane_->setListing(foldUnchanged(diff));
    pane_->setCaption(tr("Since %1: %2").arg(toText(previous->name), changeSummary(diff)));
}

}  // namespace warpglass::views
