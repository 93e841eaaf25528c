#include "views/window/language.h"

#include <QCoreApplication>
#include <QLibraryInfo>
#include <QLocale>
#include <QTranslator>

#include <cstring>

namespace warpglass::views {
namespace {

// Our catalogue names each class without its namespace.
class Catalogue : public QTranslator {
public:
    using QTranslator::QTranslator;

    QString translate(const char* context, const char* text, const char* disambiguation,
                      int count) const override {
        const char* colon = context == nullptr ? nullptr : std::strrchr(context, ':');
        return QTranslator::translate(colon == nullptr ? context : colon + 1, text, disambiguation, count);
    }
};

}  // namespace

std::vector<Language> allLanguages() {
    return {{"en", "English"}, {"zh_CN", "简体中文（模型翻译）"}};
}

void installLanguage(const QString& code) {
    QCoreApplication* application = QCoreApplication::instance();
    qDeleteAll(application->findChildren<QTranslator*>(Qt::FindDirectChildrenOnly));
    const QLocale locale = code.isEmpty() ? QLocale(QLocale::system().uiLanguages().value(0)) : QLocale(code);
    if (locale.script() != QLocale::SimplifiedHanScript) {
        return;
    }
    // Qt's own words, in its dialogs and context menus, come from its packages where they are installed.
    const QString qtFolder = QLibraryInfo::path(QLibraryInfo::TranslationsPath);
    for (const QString& file : {qtFolder + "/qtbase_zh_CN", QString(":/translations/warpglass_zh_CN")}) {
        auto* translator = new Catalogue(application);
        if (translator->load(file)) {
            QCoreApplication::installTranslator(translator);
        }
    }
}

}  // namespace warpglass::views
