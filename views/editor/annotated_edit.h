// The editor with the compiler's findings drawn in it: underlines, signs in the margin, the instruction
// chosen beside each operation, and hover texts. All of these follow their lines through later edits.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>

#include "views/editor/line_map.h"
#include "views/editor/source_edit.h"
#include "views/session/session.h"

namespace warpglass::views {

// What a debugging session shows on a line.
struct LineMark {
    QString label;           // the warps that are there
    bool isPresent = false;  // the followed warp is
    std::vector<int> sides;  // of a fault, by their numbers
};

class AnnotatedEdit : public SourceEdit {
    Q_OBJECT

public:
    explicit AnnotatedEdit(QWidget* parent = nullptr);

    // `shown` is the report that the panels show; the diagnostics are those of `latest` and of its run.
    void annotate(ReportPtr shown, const ReportPtr& latest, std::vector<Diagnostic> diagnostics);
    void markBuffer(const std::string& name);

    // Each line's share of the estimated time, as a bar behind its number. The lines are those of `shown`.
    void showShares(std::vector<estimate::LineShare> shares);
    const estimate::LineShare* shareOn(int line) const;

    const LineMap& shownLines() const;
    const LineMap& diagnosedLines() const;

    // These take the editor's own lines.
    std::vector<Diagnostic> diagnosticsOn(int line) const;
    QString noteOn(int line) const;
    std::optional<Severity> underlineAt(int line, int column) const;
    QString hoverText(int line, int column) const;

    std::string bufferAtCursor() const;

    // Breakpoints move with their lines. A click in the margin sets or clears one, except on a problem's
    // sign.
    std::set<int> breakpoints() const;
    void setBreakpoints(const std::set<int>& lines);
    void toggleBreakpoint(int line);

    // A breakpoint on a line for which `canStopAt` is false is drawn hollow.
    void showMarks(std::map<int, LineMark> marks, std::function<bool(int)> canStopAt = {});
    const std::map<int, LineMark>& marks() const { return marks_; }
    void revealLine(int line);

Q_SIGNALS:
    void signClicked(int line);
    void breakpointsChanged();

protected:
    void paintEvent(QPaintEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    struct LineMaps {
        LineMap shown;
        LineMap diagnosed;
    };

    const LineMaps& lineMaps() const;
    std::string bufferAt(int position) const;
    void styleIndicators();
    void underline(const Diagnostic& diagnostic);
    void paintMargins(QPainter& painter, int line, const QRect& row);
    void keepRowUnder(int line, bool wanted);
    void paintNote(QPainter& painter, int line);
    bool hasBreakpoint(int line) const;
    void hoverMargin(int line);
    void paintBreakpoint(QPainter& painter, int line, const QRect& row) const;
    void paintMark(QPainter& painter, const LineMark& mark, int line, const QRect& row) const;

    ReportPtr shown_;
    QString diagnosedText_;
    std::vector<Diagnostic> diagnostics_;  // the gravest first
    std::map<int, QString> notes_;
    std::vector<estimate::LineShare> shares_;
    std::map<int, LineMark> marks_;
    std::function<bool(int)> canStopAt_;
    int hoveredMargin_ = 0;                     // its line
    mutable std::optional<LineMaps> lineMaps_;  // made when asked for, and dropped at each edit
};

}  // namespace warpglass::views
