#include "views/side_by_side/layout_side.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QLabel>
#include <QMenu>

#include <algorithm>
#include <utility>

#include "core/inspect/buffer_facts.h"
#include "core/inspect/layouts/tables.h"
#include "views/layout/layout_canvas.h"
#include "views/panel/card.h"
#include "views/panel/notice_bar.h"
#include "views/panel/tool_button.h"
#include "views/session/text.h"
#include "views/side_by_side/source_bar.h"
#include "views/side_by_side/swizzle_bar.h"

namespace warpglass::views {
namespace {

using layouts::Notation;

// The one with the most conflicts, and else a read by threads, which is what a swizzle is for.
size_t tellingAccess(const BufferView& view) {
    const auto interest = [](const AccessView& access) {
        return std::tuple(access.bank_ways, !access.trace.requests.empty(),
                          access.trace.kind == AccessKind::read);
    };
    return view.entry.buffer ? std::ranges::max_element(view.accesses, {}, interest) - view.accesses.begin()
                             : 0;
}

std::optional<AccessStep> worstStep(const BufferView& view, size_t access) {
    const std::vector<AccessStep> steps = stepsOf(view, access);
    const auto worst =
        std::ranges::max_element(steps, {}, [](const AccessStep& step) { return step.phase.ways; });
    return worst == steps.end() ? std::nullopt : std::optional(*worst);
}

}  // namespace

LayoutSide::LayoutSide(const QString& name, QWidget* parent)
    : QWidget(parent),
      source_(new SourceBar),
      arrangement_(new QComboBox),
      access_(new QComboBox),
      transposes_(new QCheckBox(tr("Transposed"))),
      swizzleBar_(new SwizzleBar),
      summary_(makeLabel({}, Theme::uiFont(12), Token::Muted)),
      notice_(new NoticeBar),
      facts_(makeLabel({}, Theme::uiFont(13), Token::Text)),
      canvas_(new LayoutCanvas(scene_)) {
    setAccessibleName(name);
    setFillColor(this, Token::Surface);
    summary_->setAccessibleName(tr("Summary"));
    summary_->setMinimumHeight(32);
    facts_->setAccessibleName(tr("The element under the pointer"));
    facts_->setFixedHeight(36);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(14, 12, 14, 2);
    column->addWidget(source_);
    column->addLayout(makeOptions());
    auto* row = new QHBoxLayout;
    row->addWidget(summary_, 1);
    row->addWidget(swizzleBar_);
    column->addLayout(row);
    column->addWidget(notice_);
    column->addWidget(canvas_, 1);
    column->addWidget(facts_);

    connect(source_, &SourceBar::changed, this, [this](bool isSameSubject) {
        isNewSubject_ = isNewSubject_ || !isSameSubject;
        swizzle_ = isSameSubject ? swizzle_ : std::nullopt;
        load();
    });
    connect(swizzleBar_, &SwizzleBar::edited, this, [this] { trySwizzle(swizzleBar_->swizzle()); });
    connect(transposes_, &QCheckBox::toggled, this, &LayoutSide::load);
    connect(canvas_, &LayoutCanvas::hovered, this, [this](int cell) { Q_EMIT pointed(elementOf(cell)); });
    connect(canvas_, &LayoutCanvas::chosen, this, [this](int cell) { Q_EMIT chosen(elementOf(cell)); });
    connect(&theme(), &Theme::changed, canvas_, &LayoutCanvas::showScene);
    connect(&job_, &BackgroundJob::failed, this, [this](const QString& reason) {
        accept({.failure = toText(say("A fault in warpglass itself: {0}", reason.toStdString()))});
    });
}

QLayout* LayoutSide::makeOptions() {
    arrangement_->setAccessibleName(tr("Arrangement"));
    access_->setAccessibleName(tr("Access"));
    auto* row = new QHBoxLayout;
    for (QComboBox* box : {arrangement_, access_}) {
        box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        row->addWidget(box);
        connect(box, &QComboBox::activated, this, &LayoutSide::redraw);
    }
    row->addWidget(transposes_);
    row->addStretch(1);
    row->addWidget(makeCopyButton());
    return row;
}

QWidget* LayoutSide::makeCopyButton() {
    QToolButton* button = makeToolButton("copy", tr("Copy As"), [] {});
    auto* menu = new QMenu(button);
    menu->addAction(tr("CuTe Layout"), this, [this] { copyAs(Notation::cute); });
    menu->addAction(tr("Triton Linear Layout"), this, [this] { copyAs(Notation::triton); });
    menu->addAction(tr("T.Fragment or T.Layout"), this, [this] { copyAs(Notation::tilelang); });
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    button->setText(button->accessibleName());
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    return button;
}

void LayoutSide::copyAs(Notation notation) {
    if (!view()) {
        return;
    }
    try {
        const QString text = toText(layouts::print_layout(*view(), notation));
        QGuiApplication::clipboard()->setText(text);
        notice_->post(NoticeBar::Tone::Information, tr("Copied `%1`").arg(text));
    } catch (const UserError& error) {
        notice_->post(NoticeBar::Tone::Warning, toText(error.diagnostic().message));
    }
    notice_->addChoice(tr("Dismiss"), {});
}

void LayoutSide::trySwizzle(layouts::Swizzle swizzle) {
    swizzle_ = swizzle;
    load();
}

void LayoutSide::load() {
    job_.start([this, loader = source_->loader(), swizzle = swizzle_,
                transposes = transposes_->isChecked()](const Progress& /*progress*/) {
        Loaded loaded;
        try {
            BufferView view = loader();
            if (view.in_shared_memory()) {
                loaded.swizzle = swizzle ? *swizzle : layouts::swizzle_of(view);
                view = swizzle ? layouts::with_swizzle(view, *swizzle) : view;
            }
            loaded.view = std::make_shared<const BufferView>(transposes ? layouts::transposed(view) : view);
        } catch (const UserError& error) {
            loaded.failure = toText(error.diagnostic().message);
        }
        return [this, loaded] { accept(loaded); };
    });
}

void LayoutSide::accept(const Loaded& loaded) {
    scene_ = {.view = loaded.view};
    moves_.clear();
    element_.reset();
    arrangement_->setVisible(view() != nullptr);
    access_->setVisible(view() && !view()->accesses.empty());
    swizzleBar_->setVisible(view() && view()->in_shared_memory() && !view()->window.extents.empty());
    notice_->hide();
    if (!view()) {
        notice_->post(NoticeBar::Tone::Warning, loaded.failure);
    } else {
        if (!swizzleBar_->isHidden() && (isNewSubject_ || !swizzle_)) {
            swizzleBar_->showSwizzle(loaded.swizzle, *view());
        }
        listOptions(*view());
    }
    redraw();
    Q_EMIT viewChanged();
}

void LayoutSide::listOptions(const BufferView& view) {
    const bool isNew = std::exchange(isNewSubject_, false) || access_->count() != std::ssize(view.accesses);
    const int access = isNew ? static_cast<int>(tellingAccess(view)) : access_->currentIndex();
    const Arrangement usual = view.in_shared_memory() ? Arrangement::banks : Arrangement::tile;
    const int arrangement = isNew ? static_cast<int>(usual) : arrangement_->currentData().toInt();
    const std::array names{tr("Tile"), tr("Registers"), tr("Bytes"), tr("Banks")};
    arrangement_->clear();
    for (const Arrangement each : arrangements_of(view)) {
        arrangement_->addItem(names.at(static_cast<size_t>(each)), static_cast<int>(each));
    }
    arrangement_->setCurrentIndex(std::max(0, arrangement_->findData(arrangement)));
    access_->clear();
    for (size_t each = 0; each < view.accesses.size(); ++each) {
        access_->addItem(toText(layouts::access_name(view, each)));
    }
    access_->setCurrentIndex(access);
}

Scene LayoutSide::makeSceneAt(std::optional<int64_t> element) const {
    if (!view()) {
        return {};
    }
    PictureOptions options{.arrangement = static_cast<Arrangement>(arrangement_->currentData().toInt()),
                           .colouring = colouring_,
                           .access = static_cast<size_t>(std::max(access_->currentIndex(), 0))};
    Emphasis emphasis{.element = element};
    if (view()->in_shared_memory() && options.arrangement == Arrangement::banks) {
        emphasis.step = worstStep(*view(), options.access);
    }
    if (view()->in_shared_memory() && !emphasis.step) {
        options.colouring = Colouring::bank;
    } else if (view()->in_registers() && element) {
        emphasis.thread = view()->owners[*element].front().thread;
    }
    Scene scene = makeScene(view(), options, emphasis);
    for (PictureCell& cell : scene.picture.cells) {
        if (cell.element != PictureCell::none && !moves_.empty() &&
            layouts::changes_thread(moves_[cell.element])) {
            cell.contested = true;
        }
    }
    return scene;
}

QString LayoutSide::summary() const {
    if (!view()) {
        return {};
    }
    const int access = access_->currentIndex();
    QString text = toText(describe(*view()));
    text += swizzle_ ? ' ' + tr("(edited)") : QString();
    text += colouring_ == Colouring::lane ? " · " + tr("coloured by lane") : QString();
    return access < 0 ? text : text + " · " + toText(cost_of(*view(), view()->accesses.at(access)));
}

void LayoutSide::redraw() {
    summary_->setText(toHtml(summary()));
    pointAt(element_, false);
}

// A warp's threads have other colours alone than among several warps, so then both sides go by the lane.
void LayoutSide::compareWith(const BufferView* other) {
    const bool hasBoth = view() && other != nullptr;
    moves_ = hasBoth ? layouts::moves_between(*other, *view()) : std::vector<layouts::Move>();
    const bool byLane = hasBoth && view()->in_registers() && other->in_registers() &&
                        (view()->block_threads > warp_size) != (other->block_threads > warp_size);
    colouring_ = byLane ? Colouring::lane : Colouring::thread;
    redraw();
}

// The picture must not move under the pointer, so only the other side brings the element into view.
void LayoutSide::pointAt(std::optional<int64_t> element, bool reveals) {
    const int focus = scene_.focus;
    element_ = element;
    scene_ = makeSceneAt(element);
    if (element && scene_.cursor != Scene::noCell) {
        scene_.focus =
            reveals ? scene_.cursor : std::min(focus, static_cast<int>(scene_.picture.cells.size()) - 1);
    }
    canvas_->showScene();
    QStringList facts;
    if (element) {
        facts << '`' + toText(element_text(*view(), *element)) + '`';
        for (const Message& fact : element_facts(*view(), *element, scene_.picture.options.access)) {
            facts << toText(fact);
        }
    }
    facts_->setText(toHtml(facts.join(" · ")));
}

std::optional<int64_t> LayoutSide::elementOf(int cell) const {
    return cell == Scene::noCell ? std::nullopt
                                 : std::optional<int64_t>(scene_.picture.cells.at(cell).element);
}

}  // namespace warpglass::views
