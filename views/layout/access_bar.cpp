#include "views/layout/access_bar.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QSlider>
#include <QToolButton>

#include <algorithm>

#include "core/inspect/buffer_facts.h"
#include "views/layout/line_label.h"
#include "views/panel/tool_button.h"
#include "views/session/text.h"

namespace warpglass::views {
namespace {

QHBoxLayout* rowIn(QWidget* widget, int spacing) {
    auto* row = new QHBoxLayout(widget);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(spacing);
    return row;
}

Token toneOf(const BufferView& view, const AccessView& access) {
    const bool wastes = view.in_shared_memory() ? access.bank_ways > 1 : access.sectors.efficiency() < 0.75;
    return wastes ? Token::Warning : Token::Muted;
}

}  // namespace

AccessBar::AccessBar(LayoutModel& model, Session& session, QWidget* parent)
    : QWidget(parent),
      model_(model),
      session_(session),
      accesses_(new QComboBox),
      verdict_(new LineLabel),
      slider_(new QSlider(Qt::Horizontal)),
      stepText_(new LineLabel),
      withoutRule_(new QCheckBox),
      ruleText_(new LineLabel) {
    accesses_->setAccessibleName(tr("Access"));
    accesses_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    auto* accessRow = new QWidget;
    QHBoxLayout* row = rowIn(accessRow, 8);
    row->addWidget(accesses_);
    row->addWidget(verdict_, 1);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(6, 0, 6, 2);
    column->setSpacing(2);
    column->addWidget(accessRow);
    column->addWidget(makeRuleRow());
    column->addWidget(makeStepRow());
    setFont(Theme::uiFont(12));
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    hide();

    connect(&model, &LayoutModel::sceneChanged, this, &AccessBar::refresh);
    connect(accesses_, &QComboBox::activated, this, [this](int index) {
        model_.setAccess(index);
        Q_EMIT lineChosen(accesses_->itemData(index).toInt());
    });
}

QWidget* AccessBar::makeStepRow() {
    stepRow_ = new QWidget;
    QHBoxLayout* row = rowIn(stepRow_, 2);
    const auto addButton = [&](const char* picture, const QString& name, int step) {
        QToolButton* const button =
            makeToolButton(picture, name, [this, step] { model_.setStep(model_.step() + step); });
        button->setAutoRepeat(true);
        button->setFixedSize(20, 20);
        row->addWidget(button);
    };
    slider_->setAccessibleName(tr("Step of the access"));
    slider_->setMaximumWidth(220);
    addButton("chevron-left", tr("Previous step"), -1);
    row->addWidget(slider_, 1);
    addButton("chevron-right", tr("Next step"), 1);
    row->addSpacing(4);
    row->addWidget(stepText_, 3);
    connect(slider_, &QSlider::valueChanged, &model_, &LayoutModel::setStep);
    return stepRow_;
}

QWidget* AccessBar::makeRuleRow() {
    ruleRow_ = new QWidget;
    QHBoxLayout* row = rowIn(ruleRow_, 8);
    row->setContentsMargins(2, 0, 0, 0);
    row->addWidget(withoutRule_);
    row->addWidget(ruleText_, 1);
    connect(withoutRule_, &QCheckBox::clicked, this, [this](bool without) {
        Rules rules = session_.options().rules;
        rules.*rule_ = !without;
        session_.setRules(rules);
    });
    return ruleRow_;
}

void AccessBar::refresh() {
    const BufferViewPtr& view = model_.scene().view;
    setVisible(model_.access() != nullptr && !model_.snapshot());
    if (isHidden()) {
        return;
    }
    showAccesses(*view);
    showStep(*view);
    const bool byBanks = model_.scene().picture.options.arrangement == Arrangement::banks;
    const bool hasSwizzle = view->swizzle_bytes > 0 || !session_.options().rules.swizzle;
    const bool offersSwizzle = byBanks && view->in_shared_memory() && hasSwizzle;
    ruleRow_->setVisible(offersSwizzle || (!byBanks && view->element_bits < 8));
    if (offersSwizzle) {
        compareSwizzle();
        showSwizzleRule();
    } else {
        showByteRule(*view);
    }
    withoutRule_->setChecked(!(session_.options().rules.*rule_));
}

void AccessBar::showAccesses(const BufferView& view) {
    accesses_->clear();
    for (const AccessView& access : view.accesses) {
        accesses_->addItem(toText(access_label(access)), access.trace.span.line);
        accesses_->setItemData(accesses_->count() - 1, toHtml(toText(join(access.trace.instructions, "\n"))),
                               Qt::ToolTipRole);
    }
    accesses_->setCurrentIndex(static_cast<int>(model_.scene().picture.options.access));
    accesses_->setToolTip(accesses_->currentData(Qt::ToolTipRole).toString());
    verdict_->setLine(toText(cost_of(view, *model_.access())), toneOf(view, *model_.access()));
}

void AccessBar::showStep(const BufferView& view) {
    const std::vector<AccessStep>& steps = model_.steps();
    stepRow_->setVisible(!steps.empty());
    if (steps.empty()) {
        return;
    }
    const QSignalBlocker quiet(slider_);
    slider_->setRange(0, static_cast<int>(steps.size()) - 1);
    slider_->setValue(model_.step());
    const AccessStep& step = steps.at(model_.step());
    const Request& request = model_.access()->trace.requests.at(step.request);
    std::vector<int> lanes;
    for (const LaneAddress& lane : request.lanes) {
        if (!view.in_shared_memory() || phase_of(request, lane) == step.phase.phase) {
            lanes.push_back(lane.thread % warp_size);
        }
    }
    const QString cost = view.in_shared_memory() ? tr("%1-way").arg(step.phase.ways)
                                                 : tr("sectors: %1").arg(sector_use(request).sectors);
    stepText_->setLine(tr("%1/%2 · %3 · warp %4, lanes %5")
                           .arg(model_.step() + 1)
                           .arg(steps.size())
                           .arg(cost)
                           .arg(request.lanes.front().thread / warp_size)
                           .arg(toText(threads_text(lanes))),
                       step.phase.ways > 1 ? Token::Error : Token::Muted);
}

void AccessBar::showByteRule(const BufferView& view) {
    rule_ = &Rules::byte_ownership;
    withoutRule_->setText(tr("Without this rule"));
    withoutRule_->setToolTip(
        toHtml(tr("The rule: a byte has one writer. Without it, elements are distributed evenly over all "
                  "threads, and a run shows what is lost.")));
    size_t contested = 0;
    bool isAtomic = false;
    bool isKnown = true;
    for (const AccessView& access : view.accesses) {
        const std::vector<Request>& requests = access.trace.requests;
        contested = std::max(contested, access.contested_bytes.size());
        isAtomic = isAtomic ||
                   std::any_of(requests.begin(), requests.end(), [](const auto& one) { return one.atomic; });
        isKnown = isKnown && (access.trace.kind == AccessKind::read || !access.trace.depends_on_data);
    }
    if (contested > 0) {
        ruleText_->setLine(tr("Bytes with two writers: %1").arg(contested), Token::Error);
    } else if (!isKnown) {
        ruleText_->setLine(tr("Only a run knows who writes each byte"));
    } else {
        ruleText_->setLine(
            isAtomic ? tr("Split bytes are updated atomically") : tr("No byte has two writers"),
            Token::Success);
    }
}

void AccessBar::showSwizzleRule() {
    rule_ = &Rules::swizzle;
    withoutRule_->setText(tr("Without swizzle"));
    withoutRule_->setToolTip(toHtml(tr("Compiles again with rows stored as they are written.")));
    const AccessView& access = *model_.access();
    const auto other =
        std::find_if(otherAccesses_.begin(), otherAccesses_.end(), [&](const AccessView& candidate) {
            return candidate.trace.span == access.trace.span && candidate.trace.kind == access.trace.kind;
        });
    const auto ways = [](const AccessView& of) {
        return of.trace.requests.empty() ? tr("no thread") : tr("%1-way").arg(of.bank_ways);
    };
    if (other == otherAccesses_.end()) {
        ruleText_->setLine({});
        return;
    }
    const bool swizzled = model_.report()->rules.swizzle;
    ruleText_->setLine(
        tr("%1 with it, %2 without").arg(ways(swizzled ? access : *other), ways(swizzled ? *other : access)));
}

void AccessBar::compareSwizzle() {
    if (compared_ == model_.scene().view) {
        return;
    }
    compared_ = model_.scene().view;
    otherAccesses_.clear();
    comparison_.cancel();
    // The options of an older compile are gone.
    if (model_.report() != session_.latest() || model_.report()->foreign) {
        return;
    }
    CompileOptions options = session_.options();
    options.rules.swizzle = !model_.report()->rules.swizzle;
    options.keep_passes = false;
    comparison_.start([this, options, report = model_.report(), name = compared_->entry.name](
                          const Progress& progress) mutable -> BackgroundJob::Delivery {
        options.progress = progress;
        return [this, accesses = view_buffer(compile(report->text, options), name).accesses] {
            otherAccesses_ = accesses;
            refresh();
        };
    });
}

}  // namespace warpglass::views
