#include "views/theme/icons.h"

#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>

#include <utility>

namespace warpglass::views {
namespace {

class TintedIcon : public QIconEngine {
public:
    TintedIcon(QString name, Token token) : name_(std::move(name)), token_(token) {}

    QIconEngine* clone() const override { return new TintedIcon(name_, token_); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
        const int side = std::min(rect.width(), rect.height());
        QRect square(0, 0, side, side);
        square.moveCenter(rect.center());
        painter->drawPixmap(square,
                            pixmap(square.size() * painter->device()->devicePixelRatio(), mode, state));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        const Token lit = state == QIcon::On && token_ == Token::Muted ? Token::Accent : token_;
        const QString tint = color(mode == QIcon::Disabled ? Token::Faint : lit).name();
        const int side = std::min(size.width(), size.height());
        const QString key = "icon/" + name_ + tint + QString::number(side);
        QPixmap drawn;
        if (side > 0 && !QPixmapCache::find(key, &drawn)) {
            drawn = draw(side, tint);
            QPixmapCache::insert(key, drawn);
        }
        return drawn;
    }

private:
    QPixmap draw(int side, const QString& tint) const {
        QPixmap drawn(side, side);
        drawn.fill(Qt::transparent);
        QFile file(":/icons/" + name_ + ".svg");
        if (file.open(QIODevice::ReadOnly)) {
            QPainter painter(&drawn);
            QSvgRenderer(file.readAll().replace("currentColor", tint.toLatin1())).render(&painter);
        } else {
            qWarning("There is no icon named %s", qUtf8Printable(name_));
        }
        return drawn;
    }

    QString name_;
    Token token_;
};

}  // namespace

QIcon icon(const QString& name, Token token) {
    return QIcon(new TintedIcon(name, token));
}

}  // namespace warpglass::views
