// The fragments of a row, the registers of one thread, and the field that takes questions about both.
#pragma once

#include <QWidget>

#include "core/atlas/questions.h"

class QLabel;
class QLineEdit;
class QScrollArea;

namespace warpglass::views {

class FragmentBoard;
class RegisterStrips;

class FragmentsView : public QWidget {
    Q_OBJECT

public:
    explicit FragmentsView(QWidget* parent = nullptr);

    // The question in the field is put to the new row too.
    void setRow(const Instruction& row);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QLayout* makeAskRow();
    void ask(bool isFinal);
    void choose(const std::optional<atlas::Question>& question);
    void showAnswer(const std::optional<atlas::Question>& question);
    void scrollToAnswer();
    void zoomBy(double factor);

    const Instruction* row_ = nullptr;
    QLineEdit* question_;
    QLabel* answer_;
    QLabel* threadTitle_;
    FragmentBoard* board_;
    RegisterStrips* strips_;
    QScrollArea* boardArea_;
    QScrollArea* stripsArea_;
    std::optional<atlas::Question> asked_;  // what is shown while the mouse is elsewhere
    double zoom_ = 1;
};

}  // namespace warpglass::views
