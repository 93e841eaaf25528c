#include "views/path/path_panel.h"

#include <QAction>
#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QLabel>
#include <QListView>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QTabBar>

#include "core/driver/caveats.h"
#include "views/panel/notice_bar.h"
#include "views/panel/row_choice.h"
#include "views/path/path_delegate.h"
#include "views/session/text.h"
#include "views/theme/icons.h"

namespace warpglass::views {

PathPanel::PathPanel(Session& session, Selection& selection, QWidget* parent)
    : Panel(session, selection, parent),
      ledger_(session),
      list_(new QListView),
      variants_(new QTabBar),
      guard_(new QLabel),
      caveat_(new NoticeBar) {
    setAccessibleName(tr("Instruction path"));
    list_->setAccessibleName(tr("Operations and their instructions"));
    model_.setLedger(&ledger_);
    list_->setModel(&model_);
    list_->setFrameShape(QFrame::NoFrame);
    list_->setResizeMode(QListView::Adjust);
    list_->setWordWrap(true);
    list_->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->verticalScrollBar()->setSingleStep(16);
    auto* delegate = new PathDelegate(model_, list_);
    list_->setItemDelegate(delegate);

    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(caveat_);
    column->addWidget(makeVariantBar());
    column->addWidget(list_, 1);
    content->setFocusProxy(list_);
    setContent(content);
    addActions();

    connect(delegate, &PathDelegate::fixClicked, &session, &Session::requestFix);
    connect(delegate, &PathDelegate::opcodeClicked, &session, &Session::requestAtlas);
    connect(delegate, &PathDelegate::ruleClicked, this, [this](const RuleName& rule, int line) {
        model_.noteSwitch(rule, line);
        ledger_.flip(rule);
    });
    connect(&ledger_, &RuleLedger::changed, this, &PathPanel::invalidate);
    connect(&session, &Session::estimated, this, &PathPanel::invalidate);
    whenChosen(list_, [this](const QModelIndex& index) { publish(index); });
    connect(&session, &Session::runEnded, this, [this, &session] {
        if (const auto& run = session.lastRun().run; run && !run->variants.empty()) {
            showView(toText(run->variants.front()));
            followSelection(Selection::Line);
        }
    });
    connect(list_, &QListView::clicked, this, &PathPanel::publish);
}

QWidget* PathPanel::makeVariantBar() {
    variants_->setAccessibleName(tr("Variant chosen at launch"));
    variants_->setDrawBase(false);
    variants_->setExpanding(false);
    variants_->setUsesScrollButtons(false);
    guard_->setTextFormat(Qt::RichText);
    guard_->setWordWrap(true);
    guard_->setFont(Theme::uiFont(11));
    guard_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    guard_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    setTextColor(guard_, Token::Muted);
    variantBar_ = new QWidget;
    auto* row = new QHBoxLayout(variantBar_);
    row->setContentsMargins(6, 2, 6, 2);
    row->setSpacing(10);
    row->addWidget(variants_);
    row->addWidget(guard_, 1);
    connect(variants_, &QTabBar::currentChanged, this, [this](int index) {
        if (!following_ && index >= 0) {
            model_.setVariant(model_.variants().at(index).name);
            showVariant();
        }
    });
    return variantBar_;
}

void PathPanel::addActions() {
    const auto add = [this](const QString& text, const char* picture, const QKeySequence& keys,
                            auto handler) {
        auto* action = new QAction(icon(picture), text, this);
        action->setShortcut(keys);
        action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
        connect(action, &QAction::triggered, this, handler);
        addAction(action);
    };
    add(tr("Apply the Step's Fix"), "fix", Qt::Key_Return, &PathPanel::applyFirstFix);
    add(tr("Show the Step's Instruction in the Atlas"), "atlas", Qt::Key_F12, &PathPanel::showInAtlas);
    add(tr("Copy the Step"), "copy", {}, [this] {
        QGuiApplication::clipboard()->setText(list_->currentIndex().data(Qt::AccessibleTextRole).toString());
    });
    setContextMenuPolicy(Qt::ActionsContextMenu);
}

bool PathPanel::showView(const QString& name) {
    for (const PathVariant& variant : model_.variants()) {
        if (toText(variant.name) == name) {
            model_.setVariant(name.toStdString());
            showVariant();
            return true;
        }
    }
    return false;
}

// Cards wrap to the width, so the current one moves.
void PathPanel::resizeEvent(QResizeEvent* event) {
    Panel::resizeEvent(event);
    QMetaObject::invokeMethod(
        this,
        [this] {
            list_->doItemsLayout();
            list_->scrollTo(list_->currentIndex());
        },
        Qt::QueuedConnection);
}

bool PathPanel::isStale() const {
    return model_.report() != session().latest();
}

void PathPanel::refresh() {
    const ReportPtr& latest = session().latest();
    const ReportPtr shown = latest && hasRefusedGemm(*latest) ? latest : session().report();
    const bool isNew = !model_.report() || !shown || model_.report()->kernel != shown->kernel;
    const int scrolled = list_->verticalScrollBar()->value();
    ledger_.follow(shown);
    const auto& found = session().estimate();
    model_.setReport(shown, shown == latest, found && shown == session().report() ? &*found : nullptr);
    showVariant();
    if (model_.rowCount() == 0) {
        showEmpty(
            shown && shown->ok()
                ? tr("This kernel has no tile operations, so there was no instruction to choose.")
                : tr("Once a kernel compiles, this shows the instruction chosen for each operation, and why "
                     "each better one was passed over."));
        return;
    }
    showContent();
    if (const auto caveat = hardware_caveat(shown->arch)) {
        caveat_->post(NoticeBar::Tone::Information, toText(*caveat));
    } else {
        caveat_->hide();
    }
    list_->doItemsLayout();
    list_->verticalScrollBar()->setValue(scrolled);
    if (isNew || hasRefusedGemm(*shown)) {
        QMetaObject::invokeMethod(this, &PathPanel::showFirstOfInterest, Qt::QueuedConnection);
    }
}

// The multiply is what a reader looks for first, and one with a complaint before any other.
void PathPanel::showFirstOfInterest() {
    int best = -1;
    int bestRank = 0;
    for (int index = 0; index < model_.rowCount(); ++index) {
        const PathRow& row = model_.row(index);
        int rank = row.tiling != nullptr ? 1 : 0;
        for (const PathNote& note : row.notes) {
            rank = std::max(rank,
                            note.kind == PathNote::Error || note.kind == PathNote::Warning ? note.kind : 0);
        }
        if (rank > bestRank) {
            best = index;
            bestRank = rank;
        }
    }
    if (best >= 0 && (!list_->currentIndex().isValid() || bestRank == PathNote::Error)) {
        list_->scrollTo(model_.index(best));
    }
}

void PathPanel::showVariant() {
    const QScopedValueRollback following(following_, true);
    while (variants_->count() > 0) {
        variants_->removeTab(0);
    }
    for (const PathVariant& variant : model_.variants()) {
        const int tab = variants_->addTab(toText(variant.name));
        if (variant.name == model_.variant()) {
            variants_->setCurrentIndex(tab);
            const bool isFallback = tab > 0 && &variant == &model_.variants().back();
            const PathVariant& guarded = isFallback ? model_.variants().at(tab - 1) : variant;
            // The line breaks between conditions, not within one.
            const QString condition =
                toText(guarded.guard).replace(' ', QChar::Nbsp).replace("\u00A0and", " and");
            guard_->setText(
                toHtml((isFallback ? tr("runs unless `%1`") : tr("runs if `%1`")).arg(condition)));
        }
    }
    // A hidden tab bar does not tell its layout that it has grown.
    variants_->updateGeometry();
    variantBar_->setVisible(!model_.variants().empty());
}

void PathPanel::followSelection(Selection::Parts parts) {
    const ReportPtr& report = model_.report();
    if (!report || !parts.testAnyFlags(Selection::Line | Selection::Step)) {
        return;
    }
    const Selected& selected = selection().current();
    QModelIndex index = model_.indexOfLine(selected.line);
    if (selected.step && *selected.step < report->path.size() &&
        report->path[*selected.step].span.line == selected.line) {
        showView(toText(report->path[*selected.step].variant));
        index = model_.indexOfStep(*selected.step);
    }
    const QScopedValueRollback following(following_, true);
    list_->selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect);
}

void PathPanel::publish(const QModelIndex& current) {
    if (following_ || !current.isValid()) {
        return;
    }
    // A report that the other panels do not show has steps that they do not know.
    const PathRow& row = model_.row(current.row());
    if (model_.report() == session().report() && row.step) {
        selection().selectStep(*row.step, row.span.line, this);
    } else {
        selection().selectLine(row.span.line, this);
    }
}

void PathPanel::showInAtlas() {
    const QModelIndex current = list_->currentIndex();
    session().requestAtlas(current.isValid() ? linkedOpcodes(model_.row(current.row())).value(0) : QString());
}

void PathPanel::applyFirstFix() {
    if (!list_->currentIndex().isValid()) {
        return;
    }
    for (const PathNote& note : model_.row(list_->currentIndex().row()).notes) {
        if (note.fix != nullptr) {
            session().requestFix(Fix(*note.fix));
            return;
        }
    }
}

}  // namespace warpglass::views
