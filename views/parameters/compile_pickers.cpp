#include "views/parameters/compile_pickers.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>

#include <algorithm>

#include "views/session/session.h"
#include "views/session/text.h"
#include "views/theme/theme.h"

namespace warpglass::views {
namespace {

bool isInEffect(const Settings& variant, const std::vector<Parameter>& parameters) {
    return std::all_of(parameters.begin(), parameters.end(), [&variant](const Parameter& parameter) {
        const auto value = variant.find(parameter.name);
        return value == variant.end() ? parameter.source != ParameterSource::set
                                      : value->second == parameter.value;
    });
}

void fitPopup(QComboBox* picker) {
    picker->view()->setMinimumWidth(std::min(picker->view()->sizeHintForColumn(0) + 24, 900));
}

}  // namespace

QStringList variantLabels(const std::vector<Settings>& variants) {
    QStringList labels;
    for (const Settings& variant : variants) {
        QStringList parts;
        for (const auto& entry : variant) {
            const bool inAll = std::all_of(variants.begin(), variants.end(), [&entry](const Settings& other) {
                return other.contains(entry.first) && other.at(entry.first) == entry.second;
            });
            if (!inAll || variants.size() == 1) {
                parts << toText(entry.first + "=" + entry.second);
            }
        }
        labels << (parts.isEmpty() ? CompilePickers::tr("Defaults") : parts.join(", "));
    }
    return labels;
}

CompilePickers::CompilePickers(Session& session, QWidget* parent) : QWidget(parent), session_(session) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 4, 0);
    kernels_ = addPicker(tr("Kernel"), 13);
    variants_ = addPicker(tr("Variant"), 24);
    targets_ = addPicker(tr("Target"), 7);
    for (const Target& target : all_targets()) {
        targets_->addItem(toText(target.name), static_cast<int>(target.arch));
        if (!target.run_on_hardware) {
            targets_->setItemData(targets_->count() - 1,
                                  tr("Assembled and simulated, but not run on hardware"), Qt::ToolTipRole);
        }
    }

    connect(kernels_, &QComboBox::activated, this, [this] {
        CompileOptions options = session_.options();
        options.kernel = kernels_->currentText().toStdString();
        // The values that were set belong to the kernel that we leave.
        if (!session_.latest() || options.kernel != session_.latest()->kernel) {
            options.settings.clear();
        }
        session_.setOptions(options);
    });
    connect(variants_, &QComboBox::activated, this, [this](int index) {
        CompileOptions options = session_.options();
        options.settings = variantValues_.at(index);
        session_.setOptions(options);
    });
    connect(targets_, &QComboBox::activated, this,
            [this] { session_.setArch(static_cast<Arch>(targets_->currentData().toInt())); });
    connect(&session, &Session::compiled, this, &CompilePickers::refresh);
    refresh();
}

QComboBox* CompilePickers::addPicker(const QString& name, int characters) {
    auto* picker = new QComboBox;
    picker->setAccessibleName(name);
    picker->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    picker->setMinimumContentsLength(characters);
    picker->setMaxVisibleItems(20);
    auto* label = new QLabel(name);
    label->setContentsMargins(8, 0, 0, 0);
    label->setBuddy(picker);
    setTextColor(label, Token::Muted);
    layout()->addWidget(label);
    layout()->addWidget(picker);
    return picker;
}

void CompilePickers::refresh() {
    const ReportPtr& latest = session_.latest();
    const ReportPtr& report = latest && !latest->kernels.empty() ? latest : session_.report();
    kernels_->clear();
    variants_->clear();
    variantValues_.clear();
    for (const KernelListing& kernel : report ? report->kernels : std::vector<KernelListing>()) {
        kernels_->addItem(toText(kernel.name));
        if (kernel.name == report->kernel) {
            variantValues_ = kernel.variants;
        }
    }
    kernels_->setPlaceholderText(kernels_->count() > 0 ? tr("Choose one") : tr("None found"));
    kernels_->setCurrentIndex(report ? kernels_->findText(toText(report->kernel)) : -1);

    variants_->addItems(variantLabels(variantValues_));
    variants_->setPlaceholderText(variantValues_.empty() ? tr("None in this file") : tr("Your own values"));
    const auto current =
        std::find_if(variantValues_.begin(), variantValues_.end(),
                     [&](const Settings& variant) { return isInEffect(variant, report->parameters); });
    variants_->setCurrentIndex(
        current == variantValues_.end() ? -1 : static_cast<int>(current - variantValues_.begin()));
    variants_->setToolTip(variants_->currentIndex() < 0 ? QString() : toHtml(variants_->currentText()));

    for (QComboBox* picker : {kernels_, variants_}) {
        picker->setEnabled(picker->count() > 0);
        if (!report) {
            picker->setPlaceholderText("–");
        }
        fitPopup(picker);
    }
    const bool hasOwnTarget = latest && session_.options().file.ends_with(".ptx");
    targets_->setCurrentIndex(
        targets_->findData(static_cast<int>(hasOwnTarget ? latest->arch : session_.arch())));
    targets_->setEnabled(latest != nullptr && !hasOwnTarget);
}

}  // namespace warpglass::views
