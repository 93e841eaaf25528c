#include "views/window/language.h"

#include <QCoreApplication>
#include <QLibraryInfo>
#include <QLocale>
#include <QTranslator>
#include <QVariant>

namespace warpglass::views {
namespace {

// Our catalogue has one context for all texts.
class Catalogue : public QTranslator {
public:
    using QTranslator::QTranslator;

    QString translate(const char* /*context*/, const char* text, const char* /*disambiguation*/,
                      int count) const override {
        return QTranslator::translate("warpglass", text, nullptr, count);
    }
};

void install(QTranslator* translator, const QString& file) {
    if (translator->load(file)) {
        QCoreApplication::installTranslator(translator);
    }
}

}  // namespace

std::vector<SpokenLanguage> allLanguages() {
    return {{"en", "English"}, {"zh_CN", "简体中文（模型翻译）"}};
}

QString installedLanguage() {
    return QCoreApplication::instance()->property("language").toString();
}

void installLanguage(const QString& code) {
    QCoreApplication* application = QCoreApplication::instance();
    qDeleteAll(application->findChildren<QTranslator*>(Qt::FindDirectChildrenOnly));
    const QLocale locale = code.isEmpty() ? QLocale(QLocale::system().uiLanguages().value(0)) : QLocale(code);
    const bool isChinese = locale.script() == QLocale::SimplifiedHanScript;
    application->setProperty("language", isChinese ? "zh_CN" : "en");
    if (!isChinese) {
        return;
    }
    // Qt's own words, in its dialogs and context menus, come from its packages where they are installed.
    install(new QTranslator(application),
            QLibraryInfo::path(QLibraryInfo::TranslationsPath) + "/qtbase_zh_CN");
    install(new Catalogue(application), ":/translations/warpglass_zh_CN");
}

}  // namespace warpglass::views
