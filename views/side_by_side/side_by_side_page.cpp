#include "views/side_by_side/side_by_side_page.h"

#include <QBoxLayout>
#include <QLabel>
#include <QShortcut>
#include <QSplitter>

#include <algorithm>

#include "views/panel/card.h"
#include "views/panel/tool_button.h"
#include "views/session/text.h"
#include "views/side_by_side/layout_side.h"
#include "views/side_by_side/pair_drawing.h"
#include "views/side_by_side/source_bar.h"

namespace warpglass::views {
namespace {

constexpr const char* warpRow = "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32";
constexpr const char* warpgroupRow = "wgmma.mma_async.sync.aligned.m64n16k16.f32.f16.f16";

// An operand of the same shape, else another fragment of it, else itself.
const BufferEntry& neighbourOf(const BufferEntry& entry, const std::vector<BufferEntry>& entries) {
    return *std::ranges::max_element(entries, {}, [&](const BufferEntry& other) {
        const bool isAlike =
            other.name != entry.name && other.shape == entry.shape && other.scope == entry.scope;
        return std::tuple(isAlike, isAlike && other.role == BufferRole::operand_a, other.name == entry.name,
                          other.span.line);
    });
}

}  // namespace

SideBySidePage::SideBySidePage(const Session& session, QWidget* parent)
    : QWidget(parent),
      session_(session),
      sides_{new LayoutSide(tr("Left layout")), new LayoutSide(tr("Right layout"))},
      verdict_(makeLabel({}, Theme::uiFont(13, true), Token::Text)) {
    setAccessibleName(tr("Side by Side"));
    verdict_->setAccessibleName(tr("What moves"));
    verdict_->setAlignment(Qt::AlignCenter);
    verdict_->setContentsMargins(14, 9, 14, 9);
    auto* splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    for (size_t index = 0; index < sides_.size(); ++index) {
        LayoutSide* const side = sides_.at(index);
        splitter->addWidget(side);
        connect(side, &LayoutSide::viewChanged, this, &SideBySidePage::compare);
        connect(side, &LayoutSide::pointed, this, [this, index](std::optional<int64_t> element) {
            point(element ? Pointer{index, element} : pinned_);
        });
        connect(side, &LayoutSide::chosen, this, [this, index](std::optional<int64_t> element) {
            pinned_ = {index, element};
            point(pinned_);
        });
    }
    splitter->setSizes({10000, 10000});
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(makeBar());
    column->addWidget(splitter, 1);
    column->addWidget(verdict_);

    connect(&session, &Session::compiled, this, [this] {
        if (isVisible()) {
            followReport();
        }
    });
    auto* leave = new QShortcut(Qt::Key_Escape, this, this, &SideBySidePage::closeRequested);
    leave->setContext(Qt::WidgetWithChildrenShortcut);
    showRow(*find_instruction(warpRow));
}

QWidget* SideBySidePage::makeBar() {
    QToolButton* back =
        makeToolButton("chevron-left", tr("Leave This Page (Esc)"), [this] { Q_EMIT closeRequested(); });
    back->setText(tr("Back"));
    back->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    auto* bar = new QWidget;
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(6, 4, 12, 4);
    row->setSpacing(16);
    row->addWidget(back);
    row->addWidget(makeLabel(tr("Side by Side"), Theme::uiFont(15, true), Token::Text), 1);
    row->addWidget(makeSaveButton([this] { return drawing(); }));
    return bar;
}

void SideBySidePage::showEvent(QShowEvent* /*event*/) {
    followReport();
}

void SideBySidePage::followReport() {
    for (const LayoutSide* side : sides_) {
        side->source().setReport(session_.report());
    }
}

bool SideBySidePage::showBuffer(const std::string& name) {
    const std::vector<BufferEntry> entries =
        session_.report() ? list_buffers(*session_.report()) : std::vector<BufferEntry>();
    const auto entry = std::ranges::find(entries, name, &BufferEntry::name);
    if (entry == entries.end()) {
        return false;
    }
    followReport();
    side(0).source().showBuffer(name);
    side(1).source().showBuffer(entry->scope == Scope::shared ? name : neighbourOf(*entry, entries).name);
    if (entry->scope == Scope::shared) {
        side(1).trySwizzle({});
    }
    return true;
}

void SideBySidePage::showRow(const Instruction& row) {
    side(0).source().showRow(row, "C");
    side(1).source().showRow(*find_instruction(row.family == Family::wgmma ? warpRow : warpgroupRow), "C");
}

void SideBySidePage::compare() {
    pinned_ = {};
    side(0).compareWith(side(1).view().get());
    side(1).compareWith(side(0).view().get());
    point(pinned_);
    verdict_->setText(toHtml(verdict()));
}

QString SideBySidePage::verdict() const {
    QStringList sentences;
    if (side(0).view() && side(1).view()) {
        for (const Message& sentence : layouts::describe_moves(*side(0).view(), *side(1).view())) {
            sentences << toText(sentence);
        }
    }
    return sentences.join(' ');
}

void SideBySidePage::point(Pointer pointer) {
    LayoutSide& own = side(pointer.side);
    LayoutSide& other = side(1 - pointer.side);
    own.pointAt(pointer.element, pointer.element == pinned_.element);
    other.pointAt(pointer.element && other.view()
                      ? layouts::counterpart(*own.view(), *pointer.element, *other.view())
                      : std::nullopt,
                  true);
}

Drawing SideBySidePage::drawing() const {
    const auto titled = [](const LayoutSide& each) {
        return TitledScene{each.source().title(), each.summary(), each.stillScene()};
    };
    return pairDrawing({titled(side(0)), titled(side(1))}, verdict());
}

bool SideBySidePage::isBusy() const {
    return side(0).isBusy() || side(1).isBusy();
}

}  // namespace warpglass::views
