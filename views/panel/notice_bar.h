// A coloured strip that says one thing, with buttons for what can be done about it. Hidden until it does.
#pragma once

#include <QWidget>

#include <cstdint>
#include <functional>

class QHBoxLayout;
class QLabel;

namespace warpglass::views {

class NoticeBar : public QWidget {
public:
    enum class Tone : uint8_t { Information, Warning, Error };

    explicit NoticeBar(QWidget* parent = nullptr);

    // Replaces what it said before, and its buttons. `text` is plain.
    void post(Tone tone, const QString& text);
    void addChoice(const QString& title, std::function<void()> act);  // choosing hides the bar
    void restate(Tone tone, const QString& text);                     // keeps the buttons
    QString text() const { return text_; }

private:
    QString text_;
    QLabel* label_;
    QHBoxLayout* choices_;
};

}  // namespace warpglass::views
