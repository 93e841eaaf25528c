#include "views/panel/panel.h"

#include <QBoxLayout>
#include <QLabel>
#include <QStackedLayout>

#include "views/panel/notice_bar.h"
#include "views/session/session.h"
#include "views/session/text.h"
#include "views/theme/theme.h"

namespace warpglass::views {

Panel::Panel(Session& session, Selection& selection, QWidget* parent)
    : QWidget(parent),
      session_(session),
      selection_(selection),
      staleBanner_(new NoticeBar),
      empty_(new QLabel),
      pages_(new QStackedLayout) {
    setFillColor(this, Token::Surface);
    empty_->setTextFormat(Qt::RichText);
    empty_->setAlignment(Qt::AlignCenter);
    empty_->setWordWrap(true);
    empty_->setContentsMargins(24, 4, 24, 4);
    empty_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    setTextColor(empty_, Token::Muted);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(staleBanner_);
    column->addLayout(pages_, 1);
    pages_->addWidget(empty_);

    connect(&session, &Session::compiled, this, &Panel::invalidate);
    connect(&theme(), &Theme::changed, this, &Panel::invalidate);
    connect(&selection, &Selection::changed, this, [this](Selection::Parts parts, const QObject* origin) {
        if (!isVisible()) {
            outdated_ = true;
        } else if (origin != this) {
            followSelection(parts);
        }
    });
}

bool Panel::showsStaleBanner() const {
    return !staleBanner_->isHidden();
}

QString Panel::emptySentence() const {
    return pages_->currentWidget() == empty_ ? emptySentence_ : QString();
}

bool Panel::isStale() const {
    return session_.isStale();
}

void Panel::invalidate() {
    outdated_ = !isVisible();
    if (outdated_) {
        return;
    }
    refresh();
    followSelection(Selection::Everything);
    if (isStale() && emptySentence().isEmpty()) {
        staleBanner_->post(NoticeBar::Tone::Warning, tr("Stale: this is the last version that compiled."));
    } else {
        staleBanner_->hide();
    }
}

QHBoxLayout* Panel::controls() {
    if (controls_ == nullptr) {
        controls_ = new QHBoxLayout;
        controls_->setContentsMargins(6, 4, 6, 4);
        controls_->setSpacing(4);
        qobject_cast<QBoxLayout*>(layout())->insertLayout(1, controls_);
    }
    return controls_;
}

void Panel::setContent(QWidget* content) {
    pages_->addWidget(content);
    setFocusProxy(content);
    showContent();
}

void Panel::showContent() {
    pages_->setCurrentIndex(pages_->count() - 1);
}

void Panel::showEmpty(const QString& sentence) {
    emptySentence_ = sentence;
    empty_->setText(toHtml(sentence));
    pages_->setCurrentWidget(empty_);
}

void Panel::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    if (outdated_) {
        invalidate();
    }
}

}  // namespace warpglass::views
