// The editor with the compiler's findings drawn in it: underlines, signs in the margin, the instruction
// chosen beside each operation, and hover texts. All of these follow their lines through later edits.
#pragma once

#include <map>
#include <optional>

#include "views/editor/line_map.h"
#include "views/editor/source_edit.h"
#include "views/session/session.h"

namespace warpglass::views {

class AnnotatedEdit : public SourceEdit {
    Q_OBJECT

public:
    explicit AnnotatedEdit(QWidget* parent = nullptr);

    // `shown` is the report that the panels show; the diagnostics are those of `latest` and of its run.
    void annotate(ReportPtr shown, const ReportPtr& latest, std::vector<Diagnostic> diagnostics);
    void markBuffer(const std::string& name);

    const LineMap& shownLines() const;
    const LineMap& diagnosedLines() const;

    // These take the editor's own lines.
    std::vector<Diagnostic> diagnosticsOn(int line) const;
    QString noteOn(int line) const;
    std::optional<Severity> underlineAt(int line, int column) const;
    QString hoverText(int line, int column) const;

    std::string bufferAtCursor() const;

Q_SIGNALS:
    void signClicked(int line);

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

    ReportPtr shown_;
    QString diagnosedText_;
    std::vector<Diagnostic> diagnostics_;  // the gravest first
    std::map<int, QString> notes_;
    mutable std::optional<LineMaps> lineMaps_;  // made when asked for, and dropped at each edit
};

}  // namespace warpglass::views
