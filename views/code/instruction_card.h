// One row of the catalogue: its shape, types and targets, and which thread holds each accumulator element.
#pragma once

#include <QWidget>

#include "core/isa/catalogue.h"

class QLabel;

namespace warpglass::views {

class InstructionCard : public QWidget {
    Q_OBJECT

public:
    explicit InstructionCard(QWidget* parent = nullptr);

    // `row` is null where the catalogue lacks the opcode.
    void setInstruction(const QString& opcode, const Instruction* row);
    const Instruction* row() const { return row_; }

Q_SIGNALS:
    void atlasWanted();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QString describe() const;
    void paintFragment();

    const Instruction* row_ = nullptr;
    QLabel* text_;
    QWidget* fragment_;
};

}  // namespace warpglass::views
