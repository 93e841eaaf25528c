#include "views/layout/layout_file.h"

#include <QCoreApplication>
#include <QFileInfo>

#include "core/inspect/buffer_export.h"
#include "views/session/text.h"
#include "views/session/user_files.h"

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
        writeFile(path, QByteArray::fromStdString(bytes));
    } catch (const UserError& error) {
        return QCoreApplication::translate("LayoutFile", "Could not write %1: %2")
            .arg(path, toText(error.diagnostic().message));
    }
    return {};
}

}  // namespace warpglass::views
