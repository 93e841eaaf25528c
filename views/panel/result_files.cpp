#include "views/panel/result_files.h"

#include <QCoreApplication>
#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>

#include "views/session/session.h"
#include "views/session/text.h"
#include "views/session/user_files.h"

namespace warpglass::views {
namespace {

struct ResultFiles {
    Q_DECLARE_TR_FUNCTIONS(ResultFiles)
};

}  // namespace

void checkResultPath(const Session& session, const QString& path) {
    const std::string name = path.toStdString();
    if (isSameFile(path, session.path())) {
        refuse(Code::usage, {},
               say("`{0}` is the kernel's own file. Choose another name for the result.", name));
    }
    for (const ReportPtr& report : {session.report(), session.latest()}) {
        if (report && holds_file(report->modules, name)) {
            refuse(
                Code::usage, {},
                say("`{0}` is a module that the kernel imports. Choose another name for the result.", name));
        }
    }
    for (const auto& [tensor, file] : session.inputFiles()) {
        if (session.runOptions().inputs.contains(tensor) && isSameFile(path, file)) {
            refuse(Code::usage, {},
                   say("`{0}` is the input of `{1}`, and the result would replace it. Save it elsewhere.",
                       name, tensor));
        }
    }
    for (const QString& file : session.openFiles()) {
        if (isSameFile(path, file)) {
            refuse(Code::usage, {},
                   say("`{0}` is open in a tab. Close it first, or choose another name.", name));
        }
    }
}

bool mayReplace(QWidget* parent, const QStringList& paths) {
    QStringList names;
    for (const QString& path : paths) {
        if (const QFileInfo file(path); file.exists()) {
            names << '`' + file.fileName() + '`';
        }
    }
    if (names.isEmpty()) {
        return true;
    }
    const QString text = names.size() == 1 ? ResultFiles::tr("%1 is already in `%2`. Replace it?")
                                           : ResultFiles::tr("%1 are already in `%2`. Replace them?");
    QMessageBox question(QMessageBox::NoIcon, ResultFiles::tr("Replace Files"),
                         toHtml(text.arg(names.join(", "), QFileInfo(paths.front()).absolutePath())),
                         QMessageBox::Yes | QMessageBox::Cancel, parent);
    question.setTextFormat(Qt::RichText);
    question.button(QMessageBox::Yes)->setText(ResultFiles::tr("&Replace"));
    question.button(QMessageBox::Cancel)->setText(ResultFiles::tr("Cancel"));
    question.setDefaultButton(QMessageBox::Cancel);
    return question.exec() == QMessageBox::Yes;
}

// The question is ours, because a desktop's own dialog asks it of the name before Qt adds the suffix.
QString chooseResultFile(QWidget* parent, const Session& session, const QString& title,
                         const QString& suggestion) {
    const QString suffix = '.' + QFileInfo(suggestion).suffix();
    QString path = QFileDialog::getSaveFileName(parent, title, suggestion, '*' + suffix, nullptr,
                                                QFileDialog::DontConfirmOverwrite);
    if (path.isEmpty()) {
        return {};
    }
    path += QFileInfo(path).suffix().isEmpty() ? suffix : QString();
    checkResultPath(session, path);
    return mayReplace(parent, {path}) ? path : QString();
}

}  // namespace warpglass::views
