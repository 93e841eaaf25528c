// A flat button with an icon, named for tooltips and screen readers.
#pragma once

#include <QToolButton>

#include <functional>

#include "views/theme/icons.h"

namespace warpglass::views {

inline QToolButton* makeToolButton(const QString& iconName, const QString& name, std::function<void()> act) {
    auto* button = new QToolButton;
    button->setAutoRaise(true);
    if (!iconName.isEmpty()) {
        button->setIcon(icon(iconName));
    }
    button->setToolTip(name);
    button->setAccessibleName(name);
    QObject::connect(button, &QToolButton::clicked, button, std::move(act));
    return button;
}

}  // namespace warpglass::views
