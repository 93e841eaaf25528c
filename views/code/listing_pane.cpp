#include "views/code/listing_pane.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QToolButton>
#include <QToolTip>

#include <algorithm>

#include "views/code/coloring.h"
#include "views/code/furniture.h"
#include "views/code/listing_edit.h"
#include "views/panel/notice_bar.h"
#include "views/session/text.h"
#include "views/theme/icons.h"

namespace warpglass::views {

ListingPane::ListingPane(HelperPrograms programs, QWidget* parent)
    : QWidget(parent),
      programs_(std::move(programs)),
      notice_(new NoticeBar),
      edit_(new ListingEdit),
      empty_(makeSentenceLabel()) {
    footer_ = makeFooter();
    auto* column = makeColumn(this);
    column->addWidget(notice_);
    column->addWidget(edit_, 1);
    column->addWidget(empty_, 1);
    column->addWidget(footer_);
    empty_->hide();
    setFocusProxy(edit_);

    edit_->setAccessibleName(tr("Code listing"));
    edit_->setContextMenuPolicy(Qt::CustomContextMenu);
    edit_->viewport()->setMouseTracking(true);
    edit_->viewport()->installEventFilter(this);
    connect(edit_, &QWidget::customContextMenuRequested, this, &ListingPane::showContextMenu);
    connect(edit_, &ListingEdit::rowChosen, this, &ListingPane::chooseRow);
    connect(&colorJob_, &BackgroundJob::failed, this, &ListingPane::tell);
    connect(&indexJob_, &BackgroundJob::failed, this, &ListingPane::tell);
    updateFooter();
}

QWidget* ListingPane::makeFooter() {
    outline_ = makeIconButton("list", tr("Outline"), [this] { showOutline(); });
    atlas_ = makeIconButton("atlas", tr("Show in the Atlas"), [this] { showInAtlas(); });
    caption_ = makeMutedLabel();
    caption_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    needle_ = new QLineEdit;
    needle_->setPlaceholderText(tr("Find"));
    needle_->setAccessibleName(tr("Find in the listing"));
    needle_->setFont(Theme::uiFont(12));
    needle_->setFixedHeight(22);
    needle_->hide();
    connect(needle_, &QLineEdit::textChanged, this, &ListingPane::search);
    position_ = makeMutedLabel();
    steppers_ = {makeIconButton("chevron-up", tr("Previous (Shift+F3)"), [this] { step(-1); }),
                 makeIconButton("chevron-down", tr("Next (F3)"), [this] { step(1); })};

    auto* footer = new QWidget;
    setFillColor(footer, Token::Window);
    footer->setFixedHeight(26);
    auto* row = new QHBoxLayout(footer);
    row->setContentsMargins(4, 0, 4, 0);
    row->setSpacing(2);
    row->addWidget(outline_);
    row->addWidget(caption_, 1);
    row->addWidget(needle_, 1);
    row->addWidget(atlas_);
    row->addWidget(position_);
    row->addWidget(steppers_[0]);
    row->addWidget(steppers_[1]);
    row->addWidget(makeIconButton("search", tr("Find (Ctrl+F)"),
                                  [this] { needle_->isHidden() ? startSearch() : endSearch(); }));
    return footer;
}

void ListingPane::setListing(Listing listing, const QString& path) {
    sentence_.clear();
    empty_->hide();
    edit_->show();
    footer_->show();
    if (listing == edit_->listing() && path == path_) {
        return;
    }
    path_ = path;
    edit_->setListing(std::move(listing));
    edit_->setMarkedLine(0);
    matches_ = edit_->listing().find(needle_->text());
    edit_->setMatches(matches_, static_cast<int>(needle_->text().size()));
    history_.clear();
    askPrograms();
    updateFooter();
}

void ListingPane::askPrograms() {
    notice_->hide();
    index_ = {};
    indexJob_.cancel();
    const Listing& listing = edit_->listing();
    colorJob_.start([this, listing, program = programs_.highlighter](const Progress& progress) {
        return [this, coloring = colorListing(listing, program, progress)] {
            edit_->setStyles(coloring.rows);
            tell(coloring.problem);
        };
    });
    const auto isDiff = [](const ListingRow& row) { return row.change != Change::None; };
    indexable_ =
        listing.language == Language::Cuda && std::none_of(listing.rows.begin(), listing.rows.end(), isDiff);
    if (indexable_) {
        indexJob_.start([this, listing, path = path_, program = programs_.clang](const Progress& progress) {
            return [this, index = indexCuda(listing, path, program, progress)] {
                index_ = index;
                tell(index.problem);
                updateFooter();
                Q_EMIT indexed();
            };
        });
    }
}

void ListingPane::tell(const QString& problem) {
    if (!problem.isEmpty()) {
        notice_->post(NoticeBar::Tone::Warning, problem);
        notice_->addChoice(tr("Dismiss"), [] {});
    }
}

void ListingPane::showSentence(const QString& sentence) {
    sentence_ = sentence;
    empty_->setText(toHtml(sentence));
    empty_->show();
    notice_->hide();
    edit_->hide();
    footer_->hide();
}

void ListingPane::setCaption(const QString& caption) {
    captionText_ = caption;
    updateFooter();
}

void ListingPane::followLine(int sourceLine) {
    // The end of a run refreshes the panel, and must not take the reader away from what they are reading.
    if (sourceLine == edit_->markedLine()) {
        return;
    }
    edit_->setMarkedLine(sourceLine);
    const std::optional<Passage> heart = edit_->listing().heartOf(sourceLine);
    if (heart && edit_->listing().rows[edit_->cursorPlace().row].sourceLine != sourceLine) {
        edit_->reveal({heart->firstRow, 0}, heart->rows);
    }
    updateFooter();
}

void ListingPane::followCudaLine(int cudaLine) {
    const std::optional<int> row = edit_->listing().firstRowOfCudaLine(cudaLine);
    if (row && cudaLine != cudaLineAtCursor()) {
        edit_->reveal({*row, 0});
        updateFooter();
    }
}

int ListingPane::cudaLineAtCursor() const {
    const std::vector<ListingRow>& rows = edit_->listing().rows;
    return rows.empty() ? 0 : rows[edit_->cursorPlace().row].cudaLine;
}

void ListingPane::chooseRow(int row) {
    if (const int line = edit_->listing().rows[row].sourceLine; line > 0) {
        edit_->setMarkedLine(line);
        Q_EMIT lineChosen(line);
    }
    updateFooter();
}

void ListingPane::startSearch(const QString& needle) {
    const QString selected = edit_->textCursor().selectedText();
    needle_->show();
    if (!needle.isEmpty() || !selected.isEmpty()) {
        needle_->setText(needle.isEmpty() ? selected : needle);
    }
    needle_->selectAll();
    needle_->setFocus();
    updateFooter();
}

void ListingPane::search() {
    matches_ = edit_->listing().find(needle_->text());
    if (!matches_.empty()) {
        const auto next = std::lower_bound(matches_.begin(), matches_.end(), edit_->cursorPlace());
        edit_->reveal(next == matches_.end() ? matches_.front() : *next);
    }
    edit_->setMatches(matches_, static_cast<int>(needle_->text().size()));
    updateFooter();
}

void ListingPane::endSearch() {
    needle_->hide();
    needle_->clear();
    edit_->setFocus();
    updateFooter();
}

std::vector<TextPlace> ListingPane::stops() const {
    if (!needle_->text().isEmpty()) {
        return matches_;
    }
    std::vector<TextPlace> starts;
    for (const Passage& passage : edit_->listing().passagesOf(edit_->markedLine())) {
        starts.push_back({passage.firstRow, 0});
    }
    return starts;
}

void ListingPane::step(int direction) {
    const std::vector<TextPlace> places = stops();
    if (places.empty()) {
        return;
    }
    const TextPlace here = edit_->cursorPlace();
    const auto index = direction > 0
                           ? std::upper_bound(places.begin(), places.end(), here) - places.begin()
                           : std::lower_bound(places.begin(), places.end(), here) - places.begin() - 1;
    edit_->reveal(places[(index + std::ssize(places)) % std::ssize(places)]);
    edit_->setMatches(matches_, static_cast<int>(needle_->text().size()));
    updateFooter();
}

void ListingPane::updateFooter() {
    const TextPlace here = edit_->cursorPlace();
    const std::vector<TextPlace> places = stops();
    const auto passed = std::upper_bound(places.begin(), places.end(), here) - places.begin();
    const int line = edit_->markedLine();
    if (!needle_->text().isEmpty()) {
        position_->setText(places.empty() ? tr("No matches") : tr("%1 of %2").arg(passed).arg(places.size()));
    } else if (places.size() > 1) {
        position_->setText(tr("Line %1: part %2 of %3").arg(line).arg(passed).arg(places.size()));
    } else if (line > 0) {
        position_->setText((places.empty() ? tr("Nothing from line %1") : tr("Line %1")).arg(line));
    } else {
        position_->clear();
    }
    for (QToolButton* stepper : steppers_) {
        stepper->setVisible(places.size() > 1);
    }

    const OutlineEntry* entry = index_.entryAround(here.row);
    caption_->setText(entry != nullptr ? entry->name : captionText_);
    caption_->setVisible(needle_->isHidden());
    atlas_->setVisible(linkOn(here.row).length > 0);
    outline_->setVisible(indexable_);
    outline_->setEnabled(!index_.outline.empty());
}

void ListingPane::jumpTo(TextPlace place) {
    history_.push_back(edit_->cursorPlace());
    edit_->reveal(place);
    edit_->setFocus();
    updateFooter();
}

void ListingPane::showOutline() {
    if (index_.outline.empty()) {
        return;
    }
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const OutlineEntry& entry : index_.outline) {
        const QIcon kind = entry.isKernel ? icon("chip", Token::Accent) : icon("code");
        menu->addAction(kind, QString(entry.name).replace('&', "&&"), this,
                        [this, row = entry.firstRow] { jumpTo({row, 0}); });
    }
    menu->popup(outline_->mapToGlobal(QPoint(0, -menu->sizeHint().height())));
}

void ListingPane::goToDefinition() {
    if (const auto definition = index_.definitionAt(edit_->cursorPlace())) {
        jumpTo(*definition);
    }
}

InstructionLink ListingPane::linkOn(int row) const {
    const std::vector<ListingRow>& rows = edit_->listing().rows;
    return row < std::ssize(rows) ? rows[row].link : InstructionLink();
}

QString ListingPane::opcodeAt(QPoint point) const {
    const TextPlace place = edit_->placeAt(point);
    const InstructionLink link = linkOn(place.row);
    return place.column >= link.column && place.column < link.column + link.length ? link.opcode : QString();
}

void ListingPane::showInAtlas() {
    Q_EMIT instructionChosen(linkOn(edit_->cursorPlace().row).opcode);
}

void ListingPane::goBack() {
    if (!history_.empty()) {
        edit_->reveal(history_.back());
        history_.pop_back();
        updateFooter();
    }
}

void ListingPane::showContextMenu(QPoint point) {
    if (!edit_->textCursor().hasSelection()) {
        edit_->setTextCursor(edit_->cursorForPosition(point));
    }
    QMenu* menu = edit_->createStandardContextMenu();
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (linkOn(edit_->cursorPlace().row).length > 0) {
        menu->addSeparator();
        menu->addAction(icon("atlas"), tr("Show in the Atlas"), this, &ListingPane::showInAtlas);
    }
    if (index_.wasRead) {
        menu->addSeparator();
        menu->addAction(tr("Go to Definition"), Qt::Key_F12, this, &ListingPane::goToDefinition)
            ->setEnabled(index_.definitionAt(edit_->cursorPlace()).has_value());
        menu->addAction(tr("Go Back"), QKeySequence::Back, this, &ListingPane::goBack)
            ->setEnabled(!history_.empty());
    }
    menu->popup(edit_->viewport()->mapToGlobal(point));
}

std::function<void()> ListingPane::commandFor(const QKeyEvent& key) {
    const bool shifted = key.modifiers().testFlag(Qt::ShiftModifier);
    const bool entered = key.key() == Qt::Key_Return || key.key() == Qt::Key_Enter;
    if (key.matches(QKeySequence::Find)) {
        return [this] { startSearch(); };
    }
    if (key.key() == Qt::Key_F3 || (entered && !needle_->isHidden())) {
        return [this, shifted] { step(shifted ? -1 : 1); };
    }
    if (key.key() == Qt::Key_Escape && !needle_->isHidden()) {
        return [this] { endSearch(); };
    }
    if (key.key() == Qt::Key_F12) {
        return [this] { goToDefinition(); };
    }
    if (key.matches(QKeySequence::Back)) {
        return [this] { goBack(); };
    }
    return nullptr;
}

// While the focus is in the pane, its keys go before the window's shortcuts of the same keys.
bool ListingPane::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride || event->type() == QEvent::KeyPress) {
        if (const auto command = commandFor(*static_cast<QKeyEvent*>(event))) {
            if (event->type() == QEvent::KeyPress) {
                command();
            }
            event->accept();
            return true;
        }
    }
    return QWidget::event(event);
}

// With Ctrl held, an instruction is a link to the atlas, and any other name to its definition.
bool ListingPane::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        if (const QString opcode = opcodeAt(help->pos()); !opcode.isEmpty()) {
            QToolTip::showText(help->globalPos(),
                               toHtml(tr("Ctrl+click shows `%1` in the atlas.").arg(opcode)), edit_);
            return true;
        }
    }
    if (event->type() == QEvent::MouseMove || event->type() == QEvent::MouseButtonRelease) {
        const auto* mouse = static_cast<QMouseEvent*>(event);
        const QString opcode = opcodeAt(mouse->pos());
        const bool onLink =
            mouse->modifiers().testFlag(Qt::ControlModifier) &&
            (!opcode.isEmpty() || index_.definitionAt(edit_->placeAt(mouse->pos())).has_value());
        edit_->viewport()->setCursor(onLink ? Qt::PointingHandCursor : Qt::IBeamCursor);
        if (onLink && mouse->button() == Qt::LeftButton) {
            opcode.isEmpty() ? goToDefinition() : Q_EMIT instructionChosen(opcode);
        }
    }
    return QWidget::eventFilter(watched, event);
}

}  // namespace warpglass::views
