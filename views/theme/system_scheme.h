// Whether the desktop prefers dark windows. Qt 6.4 cannot say, so this asks the desktop's settings portal.
#pragma once

#include <QDBusVariant>
#include <QObject>

namespace warpglass::views {

class SystemScheme : public QObject {
    Q_OBJECT

public:
    // Until the portal answers, and where there is none, the platform's own palette decides.
    explicit SystemScheme(QObject* parent);

    bool isDark() const { return dark_; }

Q_SIGNALS:
    void changed(bool dark);

private Q_SLOTS:
    void readScheme(const QDBusVariant& value);
    void readSetting(const QString& group, const QString& key, const QDBusVariant& value);

private:
    bool dark_;
};

}  // namespace warpglass::views
