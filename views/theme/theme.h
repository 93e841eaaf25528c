// The IDE's colours and fonts, in a light and a dark scheme. Ask for them when painting; do not keep them.
#pragma once

#include <QColor>
#include <QFont>
#include <QObject>

#include <cstdint>

namespace warpglass::views {

enum class ThemeMode : uint8_t { System, Light, Dark };

// Text tokens are readable on Window, Surface and Raised, and on every ...Soft fill.
enum class Token : uint8_t {
    Window,   // bars and titles
    Surface,  // the editor and the panels
    Raised,   // cards, chips, the current line
    Border,
    Text,
    Muted,  // secondary text
    Faint,  // line numbers, disabled text
    Accent,
    AccentSoft,  // the fill of what is selected
    OnAccent,
    Success,
    SuccessSoft,
    Warning,
    WarningSoft,
    Error,
    ErrorSoft,
    Keyword,
    Type,
    Function,
    String,
    Number,
    Comment,
};

class Theme : public QObject {
    Q_OBJECT

public:
    // The first call also installs the style and the fonts in the application.
    void setMode(ThemeMode mode);
    ThemeMode mode() const { return mode_; }
    bool isDark() const { return dark_; }

    QColor color(Token token) const;

    // Eight hues that colour-blind readers can tell apart; later indices repeat them lighter and darker.
    static constexpr int categoryCount = 8;
    static QColor category(int index);
    static QColor ramp(double fraction);      // for ordered values from 0 to 1; rises evenly in lightness
    static QColor inkOn(const QColor& fill);  // for a label on that fill

    // Sizes are in device-independent pixels.
    static QFont uiFont(int pixels = 13, bool strong = false);
    static QFont codeFont(int pixels = 12, bool strong = false);

Q_SIGNALS:
    void changed();

private:
    void install();
    void apply();

    ThemeMode mode_ = ThemeMode::System;
    bool dark_ = false;
    bool systemDark_ = false;
    bool installed_ = false;
};

Theme& theme();

inline QColor color(Token token) {
    return theme().color(token);
}

// Keeps a label's text in this colour through changes of theme.
void setTextColor(QWidget* widget, Token token);

// Keeps a widget filled with this colour through changes of theme.
void setFillColor(QWidget* widget, Token token);

}  // namespace warpglass::views
