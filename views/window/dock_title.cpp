#include "views/window/dock_title.h"

#include <QDockWidget>
#include <QHBoxLayout>
#include <QLabel>
#include <QTabBar>

#include <algorithm>

#include "views/theme/icons.h"

namespace warpglass::views {

// A dock comes forward only as it rises above its siblings. There it would cover the grips between docks.
void bringToFront(QDockWidget* dock) {
    if (dock->isFloating()) {
        dock->raise();
        return;
    }
    dock->lower();
    dock->raise();
    dock->lower();
}

DockTitle::DockTitle(QDockWidget* dock, const QString& iconName)
    : dock_(dock), heading_(new QWidget), tabs_(new QTabBar) {
    constexpr int titleHeight = 30;
    auto* sign = new QLabel;
    const auto drawSign = [sign, iconName] {
        sign->setPixmap(icon(iconName).pixmap(QSize(14, 14), sign->devicePixelRatio()));
    };
    drawSign();
    connect(&theme(), &Theme::changed, sign, drawSign);
    auto* title = new QLabel(dock->windowTitle());
    title->setFont(Theme::uiFont(12, true));
    auto* words = new QHBoxLayout(heading_);
    words->setContentsMargins(6, 0, 0, 0);
    words->setSpacing(7);
    words->addWidget(sign);
    words->addWidget(title);

    tabs_->setAccessibleName(QDockWidget::tr("Panels in this place"));
    tabs_->setFont(Theme::uiFont(12, true));
    tabs_->setDrawBase(false);
    tabs_->setExpanding(false);
    connect(tabs_, &QTabBar::currentChanged, this, &DockTitle::turnTo);

    setFillColor(this, Token::Window);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(4, 0, 4, 0);
    row->setSpacing(0);
    row->addStrut(titleHeight);
    row->addWidget(heading_);
    row->addWidget(tabs_);
    row->addStretch(1);
    tabs_->hide();
}

void DockTitle::addButton(QWidget* button) {
    button->setFixedSize(22, 22);
    layout()->addWidget(button);
}

void DockTitle::showTabs(const std::vector<QDockWidget*>& group) {
    if (group == group_) {
        return;
    }
    group_ = group;
    const QSignalBlocker quiet(tabs_);
    while (tabs_->count() > 0) {
        tabs_->removeTab(0);
    }
    for (const QDockWidget* each : group_) {
        tabs_->addTab(each->windowTitle());
    }
    tabs_->setCurrentIndex(static_cast<int>(std::ranges::find(group_, dock_) - group_.begin()));
    heading_->setVisible(group_.size() < 2);
    tabs_->setVisible(group_.size() > 1);
    tabs_->updateGeometry();
}

// The other dock shows its own bar, so this one stays at its own tab.
void DockTitle::turnTo(int tab) {
    QDockWidget* other = group_.at(tab);
    const QSignalBlocker quiet(tabs_);
    tabs_->setCurrentIndex(static_cast<int>(std::ranges::find(group_, dock_) - group_.begin()));
    if (tabs_->hasFocus()) {
        static_cast<DockTitle*>(other->titleBarWidget())->tabs_->setFocus();
    }
    bringToFront(other);
}

}  // namespace warpglass::views
