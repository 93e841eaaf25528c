// Find and replace, in a strip under the editor.
#pragma once

#include <QCoreApplication>
#include <QPointer>
#include <QRegularExpression>
#include <QWidget>

class QLabel;
class QLineEdit;
class QToolButton;

namespace warpglass::views {

class SourceEdit;

class FindBar : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(FindBar)

public:
    explicit FindBar(QWidget* parent = nullptr);

    void setEditor(SourceEdit* editor);
    void open(bool withReplace);  // on the editor's selected text
    void findNext();
    void findPrevious();
    void replaceOne();
    void replaceAll();

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    // In the editor's byte positions.
    struct Match {
        long start = 0;
        long end = 0;
        QRegularExpressionMatch groups;
    };

    QRegularExpression expression() const;
    std::vector<Match> matches() const;
    void selectFrom(long position, bool backwards);
    void mark(const std::vector<Match>& found);
    void replace(const Match& match);
    QToolButton* addOption(const QString& sign, const QString& name);

    QPointer<SourceEdit> editor_;
    QLineEdit* pattern_;
    QLineEdit* replacement_;
    QLabel* count_;
    QWidget* replaceRow_;
    QToolButton* matchCase_;
    QToolButton* wholeWords_;
    QToolButton* isExpression_;
};

}  // namespace warpglass::views
