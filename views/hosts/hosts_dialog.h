// Where hosts are added, changed and tried. Every edit goes straight into the list, so none is lost.
#pragma once

#include <QDialog>

#include "views/hosts/host_list.h"
#include "views/hosts/host_probe.h"

class QLabel;
class QLineEdit;
class QListWidget;
class QPushButton;

namespace warpglass::views {

class HostsDialog : public QDialog {
    Q_OBJECT

public:
    // Opens on the host with the `current` launcher, which is added if it is not saved yet.
    HostsDialog(HostList& hosts, const Launcher& current, QWidget* parent = nullptr);

Q_SIGNALS:
    void hostChosen(const warpglass::views::Launcher& launcher);

protected:
    void done(int result) override;

private:
    QLayout* buildList();
    QLayout* buildForm();
    QWidget* buildResult();
    QLayout* buildButtons();

    Host typed() const;
    void add(const Host& host);
    void removeCurrent();
    void showCurrent();
    void storeEdit();
    void showState();

    HostList& hosts_;
    HostProbe probe_;
    QListWidget* list_;
    QLineEdit* name_;
    QLineEdit* command_;
    QLabel* words_;
    QLabel* sign_;
    QLabel* summary_;
    QLabel* details_;
    QPushButton* test_;
    QPushButton* copy_;
    QPushButton* use_;
};

}  // namespace warpglass::views
