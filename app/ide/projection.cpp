#include "app/ide/projection.h"

#include <unistd.h>

#include <QScreen>
#include <QWidget>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <system_error>
#include <vector>

#include "core/support/diagnostic.h"

namespace warpglass::ide {
namespace {

// The least room in which the window is comfortable.
constexpr QSizeF comfortableSize(1280, 720);

constexpr const char* projectionVariable = "WARPGLASS_PROJECTION";  // FACTOR:SCREEN
constexpr const char* scaleVariable = "QT_SCALE_FACTOR";

}  // namespace

const QScreen& Projection::screen() const {
    const QList<QScreen*> screens = QGuiApplication::screens();
    const auto found = std::ranges::find(screens, screenName, &QScreen::name);
    return found != screens.end() ? **found : *QGuiApplication::primaryScreen();
}

Projection projectionFor(const QWidget& window) {
    const QSize room =
        QGuiApplication::platformName() == "offscreen" ? window.size() : window.screen()->size();
    const double fits =
        std::min(room.width() / comfortableSize.width(), room.height() / comfortableSize.height());
    // In quarters, which keep lines crisp.
    return {std::clamp(std::floor(fits * 4) / 4, 1.25, 3.0), window.screen()->name()};
}

void restart(const Restart& next) {
    if (next.projection) {
        qputenv(projectionVariable, QByteArray::number(next.projection->factor) + ':' +
                                        next.projection->screenName.toLocal8Bit());
    }
    QByteArrayList words{QCoreApplication::applicationFilePath().toLocal8Bit()};
    for (const QString& word : next.words) {
        words << word.toLocal8Bit();
    }
    std::vector<char*> pointers;
    for (QByteArray& word : words) {
        pointers.push_back(word.data());
    }
    pointers.push_back(nullptr);
    execv(pointers.front(), pointers.data());
    refuse(Code::missing_tool, {},
           verbatim("Cannot start " + words.front().toStdString() +
                    " again: " + std::generic_category().message(errno) + "."));
}

std::optional<Projection> takeProjection() {
    const QString handed = qEnvironmentVariable(projectionVariable);
    qunsetenv(projectionVariable);
    const double factor = handed.section(':', 0, 0).toDouble();
    return factor > 0 ? std::optional(Projection{factor, handed.section(':', 1)}) : std::nullopt;
}

std::unique_ptr<QApplication> makeApplication(int& argc, char** argv,
                                              const std::optional<Projection>& projection) {
    if (!projection) {
        return std::make_unique<QApplication>(argc, argv);
    }
    const QByteArray usual = qgetenv(scaleVariable);
    qputenv(scaleVariable,
            QByteArray::number((usual.toDouble() > 0 ? usual.toDouble() : 1) * projection->factor));
    auto application = std::make_unique<QApplication>(argc, argv);
    // The programs that this one starts, and its own next start, keep their size.
    if (usual.isEmpty()) {
        qunsetenv(scaleVariable);
    } else {
        qputenv(scaleVariable, usual);
    }
    return application;
}

}  // namespace warpglass::ide
