// A step's question, the means to answer it, and the reply.
#pragma once

#include <QWidget>

#include <vector>

class QLineEdit;
class QPushButton;
class QVBoxLayout;

namespace warpglass::views {

class LessonPlayer;
class OptionButton;
class ProseLabel;
class TintedBox;

class QuestionBox : public QWidget {
    Q_OBJECT

public:
    explicit QuestionBox(LessonPlayer& player);

    void showQuestion();
    void showReply();

private:
    void check();
    void post(const QString& heading, const std::string& markdown, bool isRight);

    LessonPlayer& player_;
    TintedBox* asking_;
    ProseLabel* kind_;
    ProseLabel* question_;
    QLineEdit* guess_;
    QPushButton* check_;
    QVBoxLayout* optionColumn_;
    std::vector<OptionButton*> options_;
    TintedBox* replying_;
    ProseLabel* verdict_;
    ProseLabel* reply_;
};

}  // namespace warpglass::views
