#include "app/ide/arguments.h"

#include <QCommandLineParser>
#include <QRegularExpression>

#include "core/device/launcher.h"
#include "core/lower/rule_names.h"
#include "views/session/text.h"
#include "views/window/language.h"
#include "views/window/saved_state.h"

namespace warpglass::ide {
namespace {

void describe(QCommandLineParser& parser) {
    parser.setApplicationDescription("An IDE for TileLang kernels. For scripts and CI, see warpglass-cli.");
    parser.addPositionalArgument("FILE", "A TileLang file, a project's folder, or a .cu file to read.",
                                 "[FILE...]");
    parser.addOptions({
        {{"h", "help"}, "Prints this text."},
        {"version", "Prints the version."},
        {"kernel", "The function to compile.", "NAME"},
        {"set", "A parameter's value. May be repeated.", "NAME=VALUE"},
        {"arch", "The target. Default: the GPU's, else sm_90a.", "ARCH"},
        {"without", "Switches a rule of the compiler off. May be repeated.", "RULE"},
        {"on", "Where runs take place: sim, gpu or reference.", "PLACE"},
        {"via", "Starts the GPU worker through a launcher, such as \"ssh box\".", "COMMAND"},
        {"theme", "system, light or dark.", "THEME"},
        {"language", "en or zh_CN.", "CODE"},
        {"size", "The window's size, such as 1440x900.", "SIZE"},
        {"present", "Starts in presentation mode, enlarged for a projector."},
        {"lessons", "Adds a folder of lessons to the list. May be repeated.", "FOLDER"},
        {"lesson", "Opens a lesson by its folder's name, such as 04-banks, or 04-banks:3 for its third step.",
         "NAME"},
        {"check-lessons",
         "Plays a folder's lessons with right and wrong answers, prints their faults and exits.", "FOLDER"},
        {"export-lesson", "Writes the lesson that --lesson names as one web page, and exits.", "OUT.html"},
        {"screenshot", "Compiles, runs, saves a picture of the window and exits.", "OUT.png"},
        {"no-run", "Screenshot: does not run the kernel."},
        {"line", "Screenshot: selects this source line.", "N"},
        {"buffer", "Screenshot: selects this buffer.", "NAME"},
        {"element", "Screenshot: selects the buffer's element at this row-major position.", "N"},
        {"thread", "Screenshot: selects this thread.", "N"},
        {"view", "Screenshot: turns a panel to one of its views, such as code=ptx.", "PANEL=VIEW"},
        {"action", "Screenshot: triggers a command, such as lessons or atlas. May be repeated.", "NAME"},
        {"only", "Screenshot: gives one panel the whole window.", "PANEL"},
    });
}

[[noreturn]] void refuseValue(const char* option, const QString& value, const QString& wanted) {
    refuse(Code::usage, {},
           verbatim(QString("--%1 takes %2, not \"%3\".").arg(option, wanted, value).toStdString()));
}

qsizetype indexAmong(const char* option, const QString& value, const QStringList& names) {
    if (!names.contains(value)) {
        refuseValue(option, value, "one of " + names.join(", "));
    }
    return names.indexOf(value);
}

std::pair<QString, QString> splitPair(const char* option, const QString& value, const char* form) {
    if (value.indexOf('=') < 1) {
        refuseValue(option, value, form);
    }
    return {value.section('=', 0, 0), value.section('=', 1)};
}

std::optional<int> numberOf(const QCommandLineParser& parser, const char* option) {
    if (!parser.isSet(option)) {
        return std::nullopt;
    }
    bool valid = false;
    const int number = parser.value(option).toInt(&valid);
    if (!valid || number < 0) {
        refuseValue(option, parser.value(option), "a whole number");
    }
    return number;
}

views::Choices choicesOf(const QCommandLineParser& parser) {
    views::Choices choices{.kernel = parser.value("kernel").toStdString()};
    for (const QString& setting : parser.values("set")) {
        const auto [name, value] = splitPair("set", setting, "NAME=VALUE");
        choices.settings[name.toStdString()] = value.toStdString();
    }
    choices.arch = find_arch(parser.value("arch").toStdString());
    if (parser.isSet("arch") && !choices.arch) {
        QStringList names;
        for (const Target& target : all_targets()) {
            names << views::toText(target.name);
        }
        refuseValue("arch", parser.value("arch"), "one of " + names.join(", "));
    }
    QStringList rules;
    for (const RuleName& rule : rule_names) {
        rules << views::toText(rule.name);
    }
    for (const QString& name : parser.values("without")) {
        choices.rules.*rule_names.at(indexAmong("without", name, rules)).is_on = false;
    }
    return choices;
}

QSize sizeOf(const QString& value) {
    const QRegularExpressionMatch match =
        QRegularExpression(R"(^([1-9]\d{2,3})x([1-9]\d{2,3})$)").match(value);
    if (!match.hasMatch()) {
        refuseValue("size", value, "WIDTHxHEIGHT, each from 100 to 9999");
    }
    return {match.captured(1).toInt(), match.captured(2).toInt()};
}

void readLook(const QCommandLineParser& parser, Arguments& arguments) {
    arguments.presents = arguments.actions.removeAll("present") > 0 || parser.isSet("present");
    if (parser.isSet("theme")) {
        arguments.theme = static_cast<views::ThemeMode>(
            indexAmong("theme", parser.value("theme"), views::themeModeNames()));
    }
    if (parser.isSet("language")) {
        QStringList codes;
        for (const views::SpokenLanguage& language : views::allLanguages()) {
            codes << language.code;
        }
        arguments.language = codes.at(indexAmong("language", parser.value("language"), codes));
    }
    if (parser.isSet("size")) {
        arguments.size = sizeOf(parser.value("size"));
    }
}

void readLessons(const QCommandLineParser& parser, Arguments& arguments) {
    arguments.lessonFolders = parser.values("lessons");
    arguments.checkedLessons = parser.value("check-lessons");
    arguments.lesson = parser.value("lesson");
    arguments.lessonPage = parser.value("export-lesson");
    if (parser.isSet("export-lesson") &&
        (arguments.lesson.isEmpty() || !arguments.lessonPage.endsWith(".html"))) {
        refuseValue("export-lesson", arguments.lessonPage,
                    "a name that ends in .html, together with --lesson NAME");
    }
    if (const auto match = QRegularExpression(R"(^(.*):(\d+)$)").match(arguments.lesson); match.hasMatch()) {
        arguments.lesson = match.captured(1);
        arguments.lessonStep = match.captured(2).toInt() - 1;
    }
}

}  // namespace

Arguments parseArguments(const QStringList& words) {
    QCommandLineParser parser;
    describe(parser);
    if (!parser.parse(words)) {
        refuse(Code::usage, {}, verbatim(parser.errorText().toStdString() + " See warpglass --help."));
    }
    Arguments arguments{.asksForHelp = parser.isSet("help"),
                        .asksForVersion = parser.isSet("version"),
                        .files = parser.positionalArguments(),
                        .choices = choicesOf(parser),
                        .screenshot = parser.value("screenshot"),
                        .runs = !parser.isSet("no-run"),
                        .selected = {.line = numberOf(parser, "line").value_or(0),
                                     .buffer = parser.value("buffer").toStdString(),
                                     .element = numberOf(parser, "element"),
                                     .thread = numberOf(parser, "thread")},
                        .only = parser.value("only"),
                        .actions = parser.values("action")};
    if (parser.isSet("on")) {
        arguments.on = static_cast<Place>(indexAmong("on", parser.value("on"), {"sim", "gpu", "reference"}));
    }
    if (parser.isSet("via")) {
        arguments.via = split_launcher(parser.value("via").toStdString());
    }
    for (const QString& name : QStringList{"on", "via"}) {
        if (parser.isSet(name)) {
            arguments.lastingWords << "--" + name + '=' + parser.value(name);
        }
    }
    for (const QString& view : parser.values("view")) {
        arguments.views.push_back(splitPair("view", view, "PANEL=VIEW"));
    }
    readLook(parser, arguments);
    readLessons(parser, arguments);
    return arguments;
}

QString helpText() {
    QCommandLineParser parser;
    describe(parser);
    return parser.helpText();
}

}  // namespace warpglass::ide
