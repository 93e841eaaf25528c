// Presentation mode raises Qt's scale factor, so every font, icon, margin and painted view grows alike and
// stays sharp, and no widget needs to know. Qt reads the factor only at its start, so the program starts
// again.
#pragma once

#include <QApplication>
#include <QStringList>

#include <memory>
#include <optional>

namespace warpglass::ide {

struct Projection {
    double factor = 1;
    QString screenName;

    const QScreen& screen() const;  // the primary one, if that one is gone
};

// What suits the screen of a window that is not enlarged.
Projection projectionFor(const QWidget& window);

// The command line, without the program's name, and the projection of the next start.
struct Restart {
    QStringList words;
    std::optional<Projection> projection;
};

// Replaces this process. Throws a UserError if it cannot.
[[noreturn]] void restart(const Restart& next);

// What `restart` handed to this process, once.
std::optional<Projection> takeProjection();

std::unique_ptr<QApplication> makeApplication(int& argc, char** argv,
                                              const std::optional<Projection>& projection);

}  // namespace warpglass::ide
