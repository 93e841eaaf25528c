#include "views/atlas/picture_file.h"

#include <QBuffer>
#include <QCoreApplication>
#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>
#include <QPainter>
#include <QRegularExpression>
#include <QSvgGenerator>

#include "core/support/diagnostic.h"
#include "views/panel/result_files.h"
#include "views/panel/tool_button.h"
#include "views/session/text.h"
#include "views/session/user_files.h"
#include "views/theme/theme.h"

namespace warpglass::views {
namespace {

struct PictureFile {
    Q_DECLARE_TR_FUNCTIONS(PictureFile)
};

// A picture that a scroll area has stretched needs only its least height.
int drawnHeight(const QWidget& widget) {
    return widget.layout() == nullptr && widget.minimumHeight() > 0 ? widget.minimumHeight()
                                                                    : widget.height();
}

void paintOn(QPaintDevice& device, const Drawing& drawing) {
    QPainter painter(&device);
    painter.fillRect(QRect(QPoint(), drawing.size), color(Token::Surface));
    drawing.paint(painter);
}

QByteArray svgOf(const Drawing& drawing) {
    QBuffer bytes;
    QSvgGenerator svg;
    svg.setOutputDevice(&bytes);
    svg.setResolution(96);
    svg.setSize(drawing.size);
    svg.setViewBox(QRect(QPoint(), drawing.size));
    svg.setDescription("Made with warpglass");
    paintOn(svg, drawing);
    // Cells are drawn as an image with a pixel for each, which a browser would blur. Its reader may lack our
    // fonts.
    const QByteArray code = Theme::codeFont().family().toUtf8();
    const QByteArray text = Theme::uiFont().family().toUtf8();
    return QByteArray(bytes.data())
        .replace("<image ", "<image style=\"image-rendering:pixelated\" ")
        .replace("font-family=\"" + code + '"', "font-family=\"" + code + ", monospace\"")
        .replace("font-family=\"" + text + '"', "font-family=\"" + text + ", sans-serif\"");
}

// At twice the size, to stay sharp on a slide.
QByteArray pngOf(const Drawing& drawing) {
    QImage image(drawing.size * 2, QImage::Format_RGB32);
    image.setDevicePixelRatio(2);
    paintOn(image, drawing);
    QBuffer bytes;
    image.save(&bytes, "PNG");
    return bytes.data();
}

}  // namespace

Drawing stackedDrawing(const QString& name, const std::vector<QWidget*>& widgets) {
    constexpr int gap = 8;
    constexpr int titleHeight = 28;
    const QFont font = Theme::codeFont(13, true);
    QSize size(QFontMetrics(font).horizontalAdvance(name) + (4 * gap), gap + titleHeight);
    for (const QWidget* widget : widgets) {
        size = {std::max(size.width(), widget->width() + (2 * gap)),
                size.height() + drawnHeight(*widget) + gap};
    }
    return {name, size, [=](QPainter& painter) {
                painter.setFont(font);
                painter.setPen(color(Token::Text));
                painter.drawText(2 * gap, titleHeight - gap / 2, name);
                painter.translate(gap, gap + titleHeight);
                for (QWidget* widget : widgets) {
                    widget->render(&painter, {}, {}, QWidget::DrawChildren);
                    painter.translate(0, drawnHeight(*widget) + gap);
                }
            }};
}

void saveDrawing(const Drawing& drawing, const QString& path) {
    const QString suffix = QFileInfo(path).suffix().toLower();
    if (suffix != "svg" && suffix != "png") {
        refuse(Code::usage, {}, say("End the picture's name in .svg or .png."));
    }
    writeFile(path, suffix == "svg" ? svgOf(drawing) : pngOf(drawing));
}

void askAndSaveDrawing(QWidget* parent, const Drawing& drawing, const QString& suffix) {
    const QString title = PictureFile::tr("Save the Picture");
    const QString name = QString(drawing.name).replace(QRegularExpression(R"([^\w-]+)"), "_");
    QString path = QFileDialog::getSaveFileName(parent, title, name + '.' + suffix, "*.svg *.png", nullptr,
                                                QFileDialog::DontConfirmOverwrite);
    path += !path.isEmpty() && QFileInfo(path).suffix().isEmpty() ? '.' + suffix : QString();
    try {
        if (!path.isEmpty() && mayReplace(parent, {path})) {
            saveDrawing(drawing, path);
        }
    } catch (const UserError& error) {
        QMessageBox::warning(parent, title, toHtml(toText(error.diagnostic().message)));
    }
}

QToolButton* makeSaveButton(std::function<Drawing()> draw) {
    QToolButton* button = makeToolButton("export", PictureFile::tr("Save the Picture"), [] {});
    auto* menu = new QMenu(button);
    for (const QString& suffix : QStringList{"svg", "png"}) {
        menu->addAction(PictureFile::tr("Save as %1…").arg(suffix.toUpper()), button,
                        [button, draw, suffix] { askAndSaveDrawing(button, draw(), suffix); });
    }
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    return button;
}

}  // namespace warpglass::views
