#include "views/code/launch_dialog.h"

#include <QCoreApplication>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QVBoxLayout>

#include "core/ptx/launch.h"
#include "core/support/diagnostic.h"
#include "views/panel/notice_bar.h"
#include "views/session/text.h"
#include "views/session/user_files.h"
#include "views/theme/theme.h"

namespace warpglass::views {
namespace {

class LaunchDialog : public QDialog {
    Q_DECLARE_TR_FUNCTIONS(LaunchDialog)

public:
    LaunchDialog(QWidget* parent, QString path, const QString& draft)
        : QDialog(parent), path_(std::move(path)) {
        setWindowTitle(tr("Launch: %1").arg(QFileInfo(path_).fileName()));
        auto* help =
            new QLabel(tr("Give the grid, the block, each tensor's dtype and shape, and the arguments in the "
                          "kernel's order."));
        help->setWordWrap(true);
        text_->setAccessibleName(tr("The launch, as JSON"));
        text_->setFont(Theme::codeFont());
        text_->setTabChangesFocus(true);
        auto* buttons = new QDialogButtonBox;
        QPushButton* save = buttons->addButton(tr("&Save"), QDialogButtonBox::AcceptRole);
        buttons->addButton(tr("Cancel"), QDialogButtonBox::RejectRole);
        connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        auto* column = new QVBoxLayout(this);
        column->addWidget(help);
        column->addWidget(text_, 1);
        column->addWidget(problem_);
        column->addWidget(buttons);
        problem_->hide();
        resize(640, 480);
        save->setEnabled(tries([&] {
            found_ = onDisk();
            text_->setPlainText(found_.isEmpty() ? draft : QString::fromUtf8(found_));
        }));
    }

    void accept() override {
        const QByteArray bytes = text_->toPlainText().toUtf8();
        const bool isSaved = tries([&] {
            ptx::parse_launch(bytes.toStdString());
            if (const QByteArray now = onDisk(); std::exchange(found_, now) != now) {
                refuse(Code::usage, {},
                       say("Another program has changed the file. Save again to replace that."));
            }
            writeFile(path_, bytes);
        });
        if (isSaved) {
            QDialog::accept();
        }
    }

private:
    QByteArray onDisk() const { return QFileInfo::exists(path_) ? readFile(path_) : QByteArray(); }

    bool tries(const std::function<void()>& work) {
        try {
            work();
            return true;
        } catch (const UserError& error) {
            problem_->post(NoticeBar::Tone::Error, toText(error.diagnostic().message));
            return false;
        }
    }

    QString path_;
    QByteArray found_;
    QPlainTextEdit* text_ = new QPlainTextEdit;
    NoticeBar* problem_ = new NoticeBar;
};

}  // namespace

bool editLaunch(QWidget* parent, const QString& path, const QString& draft) {
    return LaunchDialog(parent, path, draft).exec() == QDialog::Accepted;
}

}  // namespace warpglass::views
