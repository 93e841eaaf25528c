// Chooses what a run starts from (a seed, or .npy files), and saves what it leaves.
#pragma once

#include <QMenu>

#include "views/session/session.h"

namespace warpglass::views {

class InputsMenu : public QMenu {
    Q_OBJECT

public:
    InputsMenu(Session& session, QWidget* parent);

    // Each change runs the kernel again. Files are read and written off the UI thread.
    void setSeed(uint64_t seed);
    enum class Use : uint8_t { Input, Expected };
    void load(const std::string& tensor, const QString& path, const QString& key = {},
              Use use = Use::Input);  // of an archive
    void forgetFiles();

    // Those that the kernel writes, each as NAME.npy. It asks before it replaces a file.
    void saveTensors(const QString& folder);

    QString summary() const;  // "Seed 0", "2 files"
    bool isBusy() const { return loading_.isActive() || saving_.isActive(); }

Q_SIGNALS:
    void failed(const QString& reason);

private:
    void rebuild();
    void chooseKey(const std::string& tensor, const QString& path, const std::vector<std::string>& keys,
                   Use use);
    void addLoading(QMenu& menu, const QString& title, const std::string& tensor, Use use);
    void addExpecting();
    void chooseFormula();
    void change(const std::function<void(RunOptions&)>& edit);

    Session& session_;
    BackgroundJob loading_;
    BackgroundJob saving_;
};

}  // namespace warpglass::views
