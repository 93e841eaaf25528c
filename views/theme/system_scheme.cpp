#include "views/theme/system_scheme.h"

#include <QDBusConnection>
#include <QDBusMessage>
#include <QGuiApplication>
#include <QPalette>

namespace warpglass::views {
namespace {

constexpr const char* service = "org.freedesktop.portal.Desktop";
constexpr const char* objectPath = "/org/freedesktop/portal/desktop";
constexpr const char* interface = "org.freedesktop.portal.Settings";
constexpr const char* appearanceGroup = "org.freedesktop.appearance";
constexpr const char* schemeKey = "color-scheme";
constexpr uint prefersDark = 1;

}  // namespace

SystemScheme::SystemScheme(QObject* parent)
    : QObject(parent), dark_(QGuiApplication::palette().window().color().lightness() < 128) {
    if (QGuiApplication::platformName() == "offscreen") {
        return;
    }
    QDBusConnection bus = QDBusConnection::sessionBus();
    bus.connect(service, objectPath, interface, "SettingChanged", this,
                SLOT(readSetting(QString, QString, QDBusVariant)));
    QDBusMessage question = QDBusMessage::createMethodCall(service, objectPath, interface, "Read");
    question << QString(appearanceGroup) << QString(schemeKey);
    bus.callWithCallback(question, this, SLOT(readScheme(QDBusVariant)));
}

void SystemScheme::readScheme(const QDBusVariant& value) {
    // `Read` wraps its answer twice.
    const QVariant inner = value.variant();
    const bool wrapped = inner.metaType() == QMetaType::fromType<QDBusVariant>();
    dark_ = (wrapped ? inner.value<QDBusVariant>().variant() : inner).toUInt() == prefersDark;
    Q_EMIT changed(dark_);
}

void SystemScheme::readSetting(const QString& group, const QString& key, const QDBusVariant& value) {
    if (group == appearanceGroup && key == schemeKey) {
        readScheme(value);
    }
}

}  // namespace warpglass::views
