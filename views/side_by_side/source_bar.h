// Where one side's layout comes from: a buffer of the kernel, an operand of an atlas row, or a pasted text.
#pragma once

#include <QWidget>

#include <functional>

#include "core/inspect/buffer_view.h"
#include "views/session/session.h"

class QComboBox;
class QLineEdit;
class QPlainTextEdit;

namespace warpglass::views {

class SourceBar : public QWidget {
    Q_OBJECT

public:
    explicit SourceBar(QWidget* parent = nullptr);

    void setReport(ReportPtr report);  // may be null
    void showBuffer(const std::string& name);
    void showRow(const Instruction& row, const std::string& operand);
    void showText(const QString& text);

    // For any thread. It throws a UserError that says what is lacking.
    std::function<BufferView()> loader() const;
    QString title() const;

Q_SIGNALS:
    void changed(bool isSameSubject);  // true where only the kernel was compiled again

private:
    enum class Kind : uint8_t { Buffer, Row, Text };

    void makeFields();
    Kind kind() const;
    void choose(Kind kind);
    void follow();
    void listOperands();

    ReportPtr report_;
    QComboBox* kind_;
    QComboBox* buffer_;
    QLineEdit* opcode_;
    QComboBox* operand_;
    QLineEdit* tile_;
    QComboBox* dtype_;
    QPlainTextEdit* text_;
};

}  // namespace warpglass::views
