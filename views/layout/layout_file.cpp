#include "views/layout/layout_file.h"

#include <QCoreApplication>
#include <QFileInfo>
#include <QSaveFile>

#include "core/report/buffer_export.h"
#include "views/session/text.h"

namespace warpglass::views {

QString saveLayout(const BufferView& view, const PictureOptions& options, const QString& path) {
    const QString suffix = QFileInfo(path).suffix().toLower();
    std::string bytes;
    try {
        if (suffix == "svg") {
            bytes = to_svg(view, options);
        } else if (suffix == "png") {
            bytes = to_png(view, options);
        } else if (suffix == "csv") {
            bytes = to_csv(view);
        } else {
            return QCoreApplication::translate("LayoutFile", "End the file's name in .svg, .png or .csv.");
        }
    } catch (const UserError& error) {
        return toText(error.diagnostic().message);
    }
    QSaveFile file(path);
    const auto size = static_cast<qint64>(bytes.size());
    // In Qt 6.4 a commit ignores a failed last flush.
    if (file.open(QIODevice::WriteOnly) && file.write(bytes.data(), size) == size && file.flush() &&
        file.commit()) {
        return {};
    }
    return QCoreApplication::translate("LayoutFile", "Could not write %1: %2").arg(path, file.errorString());
}

}  // namespace warpglass::views
