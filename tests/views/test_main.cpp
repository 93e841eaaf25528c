// Runs the tests of a view inside a themed application that needs no display.
#include <gtest/gtest.h>

#include <QApplication>
#include <QStandardPaths>

#include "views/theme/theme.h"

int main(int argc, char** argv) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    testing::InitGoogleTest(&argc, argv);
    const QApplication application(argc, argv);
    QStandardPaths::setTestModeEnabled(true);
    warpglass::views::theme().setMode(warpglass::views::ThemeMode::Light);
    return RUN_ALL_TESTS();
}
