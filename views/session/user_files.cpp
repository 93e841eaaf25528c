#include "views/session/user_files.h"

#include <QFile>
#include <QFileInfo>
#include <QSaveFile>

#include <filesystem>

#include "core/ptx/module.h"
#include "core/support/diagnostic.h"
#include "core/syntax/source.h"

namespace warpglass::views {
namespace {

// Reading a pipe or a device would block the window, and renaming over one would destroy it.
void requirePlainFile(const QString& path) {
    if (const QFileInfo file(path); file.exists() && !file.isFile()) {
        refuse(Code::usage, {}, say("It is not a regular file."));
    }
}

[[noreturn]] void refuseAs(const QFileDevice& file) {
    refuse(Code::usage, {}, say("{0}.", file.errorString().toStdString()));
}

}  // namespace

bool isSameFile(const QString& one, const QString& other) {
    std::error_code ignored;
    return std::filesystem::equivalent(one.toStdString(), other.toStdString(), ignored);
}

QByteArray readFile(const QString& path) {
    requirePlainFile(path);
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        refuseAs(file);
    }
    const bool isPtx = path.endsWith(".ptx");
    if (isPtx && std::cmp_greater(file.size(), ptx::most_ptx_bytes)) {
        refuse(Code::limit, {}, say("PTX can have up to {0} MiB.", ptx::most_ptx_bytes >> 20));
    }
    // One byte past the limit is enough for the decoder to refuse the file.
    QByteArray bytes =
        file.read(std::min<qint64>(file.size(), isPtx ? ptx::most_ptx_bytes : max_source_bytes) + 1);
    if (file.error() != QFile::NoError) {
        refuseAs(file);
    }
    return bytes;
}

void writeFile(const QString& path, const QByteArray& bytes) {
    requirePlainFile(path);
    QSaveFile file(path);
    // Qt 6.4's commit overlooks a failure of its own last flush, and would put a cut file in place.
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size() || !file.flush() ||
        !file.commit()) {
        refuseAs(file);
    }
}

}  // namespace warpglass::views
