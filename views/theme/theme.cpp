#include "views/theme/theme.h"

#include <QApplication>
#include <QDirIterator>
#include <QFontDatabase>
#include <QPalette>
#include <QToolTip>
#include <QWidget>

#include <algorithm>
#include <array>
#include <cmath>

#include "views/theme/flat_style.h"
#include "views/theme/system_scheme.h"

namespace warpglass::views {
namespace {

struct Shades {
    QRgb light;
    QRgb dark;
};

constexpr auto shades = std::to_array<Shades>({
    {0xf4f5f8, 0x15171c},  // Window
    {0xffffff, 0x1c1f26},  // Surface
    {0xf2f4f8, 0x252932},  // Raised
    {0xdadee6, 0x343945},  // Border
    {0x1d2330, 0xdfe3eb},  // Text
    {0x596274, 0x9fa8b9},  // Muted
    {0x8a92a3, 0x6f788a},  // Faint
    {0x1f5fd6, 0x74a9ff},  // Accent
    {0xe1ebfe, 0x243654},  // AccentSoft
    {0xffffff, 0x0d1526},  // OnAccent
    {0x12703f, 0x5fd098},  // Success
    {0xe0f5e9, 0x19352a},  // SuccessSoft
    {0x8a5700, 0xf0bb5a},  // Warning
    {0xfff3d6, 0x3a301b},  // WarningSoft
    {0xc0262f, 0xff8b8b},  // Error
    {0xfde9e9, 0x422329},  // ErrorSoft
    {0x8a2fc2, 0xcb9cf7},  // Keyword
    {0x0a6f7d, 0x5fccd6},  // Type
    {0x1f55c0, 0x84b4ff},  // Function
    {0x237032, 0x9bd38a},  // String
    {0xa8480a, 0xf3ab74},  // Number
    {0x636c7d, 0x929bad},  // Comment
});
static_assert(shades.size() == static_cast<size_t>(Token::Comment) + 1);

// Okabe and Ito's palette, with grey for its black.
constexpr std::array<QRgb, Theme::categoryCount> categories{0x56b4e9, 0xe69f00, 0x009e73, 0xcc79a7,
                                                            0x0072b2, 0xf0e442, 0xd55e00, 0x999999};

// Stops of viridis.
constexpr auto rampStops = std::to_array<QRgb>({0x440154, 0x414487, 0x2a788e, 0x22a884, 0x7ad151, 0xfde725});

QColor mix(const QColor& from, const QColor& to, double fraction) {
    const auto channel = [fraction](int start, int end) { return qRound(start + (end - start) * fraction); };
    return {channel(from.red(), to.red()), channel(from.green(), to.green()),
            channel(from.blue(), to.blue())};
}

QFont makeFont(const QString& family, QFont::StyleHint hint, int pixels, QFont::Weight weight) {
    QFont font;
    font.setFamilies({family, "Noto Sans CJK SC"});
    font.setStyleHint(hint);
    font.setPixelSize(pixels);
    font.setWeight(weight);
    font.setHintingPreference(QFont::PreferVerticalHinting);
    return font;
}

// The code font's ligatures draw `/=` much like "not equal". Neither Scintilla nor rich text can switch them
// off, so their table is hidden: its name is changed where it first occurs, in the font's table of contents.
void addFont(const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        return;
    }
    QByteArray font = file.readAll();
    if (const qsizetype table = font.indexOf("GSUB"); table >= 0 && path.contains("Mono")) {
        font.replace(table, 4, "GSUX");
    }
    QFontDatabase::addApplicationFontFromData(font);
}

QPalette makePalette() {
    constexpr auto roles = std::to_array<std::pair<QPalette::ColorRole, Token>>({
        {QPalette::Window, Token::Window},
        {QPalette::WindowText, Token::Text},
        {QPalette::Base, Token::Surface},
        {QPalette::AlternateBase, Token::Raised},
        {QPalette::Text, Token::Text},
        {QPalette::PlaceholderText, Token::Faint},
        {QPalette::Button, Token::Surface},
        {QPalette::ButtonText, Token::Text},
        {QPalette::Highlight, Token::AccentSoft},
        {QPalette::HighlightedText, Token::Text},
        {QPalette::ToolTipBase, Token::Raised},
        {QPalette::ToolTipText, Token::Text},
        {QPalette::Link, Token::Accent},
        {QPalette::LinkVisited, Token::Accent},
        {QPalette::Light, Token::Surface},
        {QPalette::Midlight, Token::Raised},
        {QPalette::Mid, Token::Border},
        {QPalette::Dark, Token::Border},
        {QPalette::Shadow, Token::Border},
        {QPalette::BrightText, Token::Error},
    });
    QPalette palette;
    for (const auto& [role, token] : roles) {
        palette.setColor(role, color(token));
    }
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(QPalette::Disabled, role, color(Token::Faint));
    }
    return palette;
}

void bindColor(QWidget* widget, QPalette::ColorRole role, Token token) {
    const QByteArray property = "token" + QByteArray::number(role);
    const auto paint = [widget, role, property] {
        QPalette palette = widget->palette();
        palette.setColor(role, color(static_cast<Token>(widget->property(property).toInt())));
        widget->setPalette(palette);
    };
    if (!widget->property(property).isValid()) {
        QObject::connect(&theme(), &Theme::changed, widget, paint);
    }
    widget->setProperty(property, static_cast<int>(token));
    paint();
}

}  // namespace

Theme& theme() {
    static Theme instance;
    return instance;
}

void Theme::setMode(ThemeMode mode) {
    mode_ = mode;
    if (!installed_) {
        install();
    }
    apply();
}

void Theme::install() {
    installed_ = true;
    auto* system = new SystemScheme(QApplication::instance());
    systemDark_ = system->isDark();
    connect(system, &SystemScheme::changed, this, [this](bool dark) {
        systemDark_ = dark;
        apply();
    });
    for (QDirIterator fonts(":/fonts"); fonts.hasNext();) {
        addFont(fonts.next());
    }
    QApplication::setStyle(new FlatStyle);
    QApplication::setFont(uiFont());
    QToolTip::setFont(uiFont(12));
}

void Theme::apply() {
    dark_ = mode_ == ThemeMode::System ? systemDark_ : mode_ == ThemeMode::Dark;
    QApplication::setPalette(makePalette());
    QToolTip::setPalette(makePalette());
    Q_EMIT changed();
    for (QWidget* widget : QApplication::allWidgets()) {
        widget->update();
    }
}

QColor Theme::color(Token token) const {
    const Shades& pair = shades.at(static_cast<size_t>(token));
    return {dark_ ? pair.dark : pair.light};
}

QColor Theme::category(int index) {
    const auto number = static_cast<size_t>(std::abs(index));
    const QColor hue(categories.at(number % categories.size()));
    constexpr std::array lightening{0.0, 0.45, -0.3, 0.7};
    const double amount = lightening.at(number / categories.size() % lightening.size());
    return mix(hue, amount < 0 ? Qt::black : Qt::white, std::abs(amount));
}

QColor Theme::ramp(double fraction) {
    const double position = (fraction > 0 ? std::min(fraction, 1.0) : 0.0) * (rampStops.size() - 1);
    const size_t below = std::min(static_cast<size_t>(position), rampStops.size() - 2);
    return mix(rampStops.at(below), rampStops.at(below + 1), position - static_cast<double>(below));
}

QColor Theme::inkOn(const QColor& fill) {
    return qGray(fill.rgb()) > 110 ? QColor(0x10131a) : QColor(Qt::white);
}

QFont Theme::uiFont(int pixels, bool strong) {
    return makeFont("Inter", QFont::SansSerif, pixels, strong ? QFont::DemiBold : QFont::Normal);
}

QFont Theme::codeFont(int pixels, bool strong) {
    return makeFont("JetBrains Mono", QFont::Monospace, pixels, strong ? QFont::Bold : QFont::Normal);
}

void setTextColor(QWidget* widget, Token token) {
    // Unless it is set, the role changes with the widget's parent.
    widget->setForegroundRole(widget->foregroundRole());
    bindColor(widget, widget->foregroundRole(), token);
}

void setFillColor(QWidget* widget, Token token) {
    widget->setAutoFillBackground(true);
    bindColor(widget, QPalette::Window, token);
}

}  // namespace warpglass::views
