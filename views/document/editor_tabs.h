// The open files, a tab each.
#pragma once

#include <QWidget>

#include <vector>

class QStackedWidget;
class QTabBar;

namespace warpglass::views {

class Document;
class FindBar;

class EditorTabs : public QWidget {
    Q_OBJECT

public:
    // With no folder, unsaved text is not copied to disk.
    explicit EditorTabs(QString recoveryFolder, QWidget* parent = nullptr);

    // Each of these shows the tab. A file that is open already is not opened twice.
    Document* open(const QString& path);  // throws UserError
    Document* openText(const QString& name, const QString& text);
    void openViewer(const QString& path, QWidget* viewer);  // a page that only reads its file
    bool showFile(const QString& path);                     // false if it is not open

    // Brings back the texts that a process left unsaved when it ended. Returns a sentence for each copy that
    // stays where it is.
    QStringList recoverUnsaved();

    // These may ask the user, and return false if they fail or the user cancels.
    bool save(Document* document);
    bool saveAs(Document* document);
    bool closeTab(int index);
    bool settleUnsaved();

    int count() const;
    int currentIndex() const;
    void setCurrentIndex(int index);  // wraps around
    QString pathAt(int index) const;
    int indexOf(const QString& path) const;  // -1 if it is not open
    Document* documentAt(int index) const;   // null for a viewer
    Document* currentDocument() const { return documentAt(currentIndex()); }
    std::vector<Document*> documents() const;
    FindBar* findBar() const { return findBar_; }

Q_SIGNALS:
    void documentAdded(warpglass::views::Document* document);
    void currentChanged();
    void tabsChanged();  // a tab came or went, or its name or state changed

private:
    Document* add(std::unique_ptr<Document> document);
    QWidget* makeFileList();
    void addPage(QWidget* page);
    void updateTitles();
    void showCurrent();
    bool mayClose(Document* document);

    QString recoveryFolder_;
    QTabBar* bar_;
    QStackedWidget* pages_;
    FindBar* findBar_;
    QWidget* shown_ = nullptr;
};

}  // namespace warpglass::views
