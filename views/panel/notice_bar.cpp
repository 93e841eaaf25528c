#include "views/panel/notice_bar.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QPushButton>

#include <array>
#include <utility>

#include "views/session/text.h"
#include "views/theme/theme.h"

namespace warpglass::views {

NoticeBar::NoticeBar(QWidget* parent) : QWidget(parent), label_(new QLabel), choices_(new QHBoxLayout) {
    label_->setTextFormat(Qt::RichText);
    label_->setWordWrap(true);
    label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label_->setFocusPolicy(Qt::NoFocus);
    label_->setFont(Theme::uiFont(12));
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(10, 4, 6, 4);
    row->addWidget(label_, 1);
    row->addLayout(choices_);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    hide();
}

void NoticeBar::post(Tone tone, const QString& text) {
    restate(tone, text);
    for (QPushButton* button : findChildren<QPushButton*>()) {
        button->setParent(nullptr);
        button->hide();  // or the layout's pending show would make a window of it
        button->deleteLater();
    }
    show();
}

void NoticeBar::restate(Tone tone, const QString& text) {
    constexpr std::array fills{Token::AccentSoft, Token::WarningSoft, Token::ErrorSoft};
    setFillColor(this, fills.at(static_cast<size_t>(tone)));
    text_ = text;
    label_->setText(toHtml(text));
    setAccessibleName(text);
}

void NoticeBar::addChoice(const QString& title, std::function<void()> act) {
    auto* button = new QPushButton(QString(title).replace('&', "&&"));
    button->setFont(Theme::uiFont(12));
    connect(button, &QPushButton::clicked, this, [this, act = std::move(act)] {
        hide();
        if (act) {
            act();
        }
    });
    choices_->addWidget(button);
}

}  // namespace warpglass::views
