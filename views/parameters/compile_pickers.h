// The pickers for the kernel, for the values that the file itself calls it with, and for the target.
#pragma once

#include <QCoreApplication>
#include <QWidget>

#include <vector>

#include "core/support/diagnostic.h"

class QComboBox;

namespace warpglass::views {

class Session;

// For each variant, the values in which it differs from the others: "M=64, dtype='int8'".
QStringList variantLabels(const std::vector<Settings>& variants);

class CompilePickers : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(CompilePickers)

public:
    explicit CompilePickers(Session& session, QWidget* parent = nullptr);

private:
    QComboBox* addPicker(const QString& name, int characters);
    void refresh();

    Session& session_;
    QComboBox* kernels_;
    QComboBox* variants_;
    QComboBox* targets_;
    std::vector<Settings> variantValues_;
};

}  // namespace warpglass::views
