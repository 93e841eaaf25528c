#include "views/window/capture_dialogs.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QCoreApplication>
#include <QDateTime>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTreeWidget>

#include <ranges>

#include "views/panel/card.h"
#include "views/session/text.h"
#include "views/theme/icons.h"

namespace warpglass::views {
namespace {

class CaptureDialog : public QDialog {
    Q_DECLARE_TR_FUNCTIONS(CaptureDialog)

public:
    CaptureDialog(QWidget* parent, const QString& title) : QDialog(parent) { setWindowTitle(title); }

    // Gives the button that accepts.
    QPushButton* arrange(const QList<QWidget*>& parts, const QString& accept) {
        auto* column = new QVBoxLayout(this);
        column->setSpacing(10);
        for (QWidget* part : parts) {
            column->addWidget(part);
        }
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
        connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        column->addWidget(buttons);
        QPushButton* button = buttons->addButton(accept, QDialogButtonBox::AcceptRole);
        button->setDefault(true);
        return button;
    }
};

constexpr int ptxRole = Qt::UserRole;
constexpr int remarkRole = Qt::UserRole + 1;

// A call with no launch has a row too, which says why.
void addRowsOfCall(QTreeWidget& list, const RecordedCall& call) {
    QStringList remarks{call.failure ? toText(why_not_kept(call)) : toText(call.folder.string())};
    for (const Message& note : call.notes) {
        remarks << toText(note);
    }
    const QDateTime time = QFileInfo(toText(call.folder.string())).lastModified();
    for (size_t index = 0; index < std::max<size_t>(call.launches.size(), 1); ++index) {
        const QString name =
            toText(call.name) + (call.launches.size() > 1 ? " · " + toText(call.launches[index]) : QString());
        auto* row = new QTreeWidgetItem(
            &list, {name, toText(call.compiler), QFileInfo(toText(call.file)).fileName(),
                    call.kept_inputs.empty() ? CaptureDialog::tr("shapes") : CaptureDialog::tr("contents"),
                    time.toString("yyyy-MM-dd hh:mm")});
        row->setFont(0, Theme::codeFont());
        row->setIcon(0, call.launches.empty() ? icon("warning", Token::Warning) : icon("code"));
        row->setData(0, ptxRole, call.launches.empty() ? QString() : toText(call.ptx_file(index)));
        row->setData(0, remarkRole, remarks.join('\n'));
    }
}

}  // namespace

std::optional<CaptureRequest> askForProgram(QWidget* parent, const QString& folder,
                                            const CaptureRequest& last) {
    CaptureDialog dialog(parent, CaptureDialog::tr("Capture a Run"));
    auto* command = new QLineEdit(last.command);
    command->setAccessibleName(CaptureDialog::tr("The program and its arguments"));
    command->setFont(Theme::codeFont());
    auto* tensors = new QCheckBox(CaptureDialog::tr("Also keep the contents of each call's tensors"));
    tensors->setChecked(last.keepsTensors);
    QLabel* purpose =
        makeLabel(CaptureDialog::tr(
                      "This runs your program in `%1`. It keeps the PTX and the launch of each Triton and "
                      "TileLang kernel that is called, and the values that a TileLang kernel is given.")
                      .arg(folder),
                  Theme::uiFont(), Token::Text);
    dialog.arrange({purpose, command, tensors}, CaptureDialog::tr("Run This Program"));
    dialog.setMinimumWidth(520);
    if (dialog.exec() != QDialog::Accepted || command->text().trimmed().isEmpty()) {
        return std::nullopt;
    }
    return CaptureRequest{command->text(), tensors->isChecked()};
}

QString chooseCapturedKernel(QWidget* parent, const std::vector<RecordedCall>& calls) {
    CaptureDialog dialog(parent, CaptureDialog::tr("Captured Kernels"));
    auto* list = new QTreeWidget;
    list->setAccessibleName(dialog.windowTitle());
    list->setRootIsDecorated(false);
    list->setHeaderLabels({CaptureDialog::tr("Kernel"), CaptureDialog::tr("Compiler"),
                           CaptureDialog::tr("File"), CaptureDialog::tr("Tensors"),
                           CaptureDialog::tr("Captured")});
    list->header()->setStretchLastSection(false);
    list->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    list->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    for (const RecordedCall& call : calls | std::views::reverse) {
        addRowsOfCall(*list, call);
    }
    QLabel* remark =
        makeLabel(CaptureDialog::tr("None yet. Choose Kernel > Capture a Run, to keep the kernels "
                                    "that your program calls."),
                  Theme::uiFont(12), Token::Muted);
    remark->setTextInteractionFlags(Qt::TextSelectableByMouse);
    QPushButton* open = dialog.arrange({list, remark}, CaptureDialog::tr("Open the PTX"));
    open->setEnabled(false);
    QString path;
    QObject::connect(list, &QTreeWidget::currentItemChanged, &dialog, [&](const QTreeWidgetItem* row) {
        if (row != nullptr) {
            path = row->data(0, ptxRole).toString();
            remark->setText(toHtml(row->data(0, remarkRole).toString()));
            open->setEnabled(!path.isEmpty());
        }
    });
    QObject::connect(list, &QTreeWidget::itemActivated, open, &QPushButton::click);
    list->setCurrentItem(list->topLevelItem(0));
    dialog.resize(760, 380);
    const bool isChosen = dialog.exec() == QDialog::Accepted;
    list->disconnect(&dialog);
    return isChosen ? path : QString();
}

}  // namespace warpglass::views
