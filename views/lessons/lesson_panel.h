// The guide beside the editor: one step of a lesson, and the way to the others.
#pragma once

#include "views/panel/panel.h"

class QPushButton;
class QScrollArea;
class QToolButton;

namespace warpglass::views {

class LessonPlayer;
class ProseLabel;
class QuestionBox;
class StepStrip;

class LessonPanel : public Panel {
    Q_OBJECT

public:
    LessonPanel(Session& session, Selection& selection, LessonPlayer& player);

    bool isBusy() const override;

Q_SIGNALS:
    void listWanted();
    void finished();

protected:
    void refresh() override;
    bool isStale() const override { return false; }

private:
    QWidget* makeBody();
    QLayout* makeButtons();
    void showStep();
    void showReply();
    void showPlace();
    void advance();

    LessonPlayer& player_;
    ProseLabel* place_;
    StepStrip* strip_;
    NoticeBar* strayed_;
    QScrollArea* scroll_;
    ProseLabel* title_;
    ProseLabel* text_;
    QuestionBox* question_;
    QToolButton* back_ = nullptr;
    QPushButton* giveAway_;
    QPushButton* next_;
    bool followsEnd_ = false;  // a reply is to stay in view while the text is laid out
};

}  // namespace warpglass::views
