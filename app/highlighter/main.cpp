// warpglass-highlighter DEFINITION < TEXT
//
// Prints one line for each line of the text: "START LENGTH STYLE" for each of its runs that is not plain.
// Positions count UTF-16 units. A style is one of KSyntaxHighlighting's default styles, such as Keyword.
#include <KSyntaxHighlighting/AbstractHighlighter>
#include <KSyntaxHighlighting/Definition>
#include <KSyntaxHighlighting/Format>
#include <KSyntaxHighlighting/Repository>
#include <KSyntaxHighlighting/State>
#include <KSyntaxHighlighting/Theme>
#include <QCoreApplication>
#include <QFile>
#include <QMetaEnum>

#include <cstdio>

namespace {

using KSyntaxHighlighting::Theme;

class RunPrinter : public KSyntaxHighlighting::AbstractHighlighter {
public:
    void print(const QString& text) {
        KSyntaxHighlighting::State state;
        for (const QString& line : text.split('\n')) {
            state = highlightLine(line, state);
            std::putchar('\n');
        }
    }

protected:
    void applyFormat(int offset, int length, const KSyntaxHighlighting::Format& format) override {
        if (length > 0 && format.isValid() && format.textStyle() != Theme::Normal) {
            std::printf("%d %d %s ", offset, length, styles_.valueToKey(format.textStyle()));
        }
    }

private:
    QMetaEnum styles_ = QMetaEnum::fromType<Theme::TextStyle>();
};

}  // namespace

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    QFile input;
    if (argc != 2 || !input.open(stdin, QIODevice::ReadOnly)) {
        std::fputs("usage: warpglass-highlighter DEFINITION < TEXT\n", stderr);
        return 2;
    }
    const KSyntaxHighlighting::Repository repository;
    RunPrinter printer;
    printer.setDefinition(repository.definitionForName(argv[1]));
    if (!printer.definition().isValid()) {
        std::fprintf(stderr, "There is no syntax definition named %s.\n", argv[1]);
        return 2;
    }
    printer.print(QString::fromUtf8(input.readAll()));
    return 0;
}
