// One of the two layouts: its source, the changes that are tried on it, and its picture.
#pragma once

#include <QWidget>

#include "core/inspect/layouts/comparison.h"
#include "core/inspect/layouts/notation.h"
#include "core/inspect/layouts/swizzle.h"
#include "views/layout/scene.h"
#include "views/session/background_job.h"

class QCheckBox;
class QComboBox;
class QLabel;

namespace warpglass::views {

class LayoutCanvas;
class NoticeBar;
class SourceBar;
class SwizzleBar;

class LayoutSide : public QWidget {
    Q_OBJECT

public:
    explicit LayoutSide(const QString& name, QWidget* parent = nullptr);

    SourceBar& source() const { return *source_; }
    void trySwizzle(layouts::Swizzle swizzle);  // in place of the source's own, until the source changes
    void copyAs(layouts::Notation notation);

    const BufferViewPtr& view() const { return scene_.view; }  // null if the source gives none
    const Scene& scene() const { return scene_; }
    bool isBusy() const { return job_.isActive(); }
    QString summary() const;

    void compareWith(const BufferView* other);  // may be null
    void pointAt(std::optional<int64_t> element, bool reveals);

    // With no pointer. Empty where there is no view.
    Scene stillScene() const { return makeSceneAt({}); }

Q_SIGNALS:
    void viewChanged();
    void pointed(std::optional<int64_t> element);
    void chosen(std::optional<int64_t> element);

private:
    struct Loaded {
        BufferViewPtr view;
        layouts::Swizzle swizzle;
        QString failure;
    };

    QLayout* makeOptions();
    QWidget* makeCopyButton();
    void load();
    void accept(const Loaded& loaded);
    void listOptions(const BufferView& view);
    Scene makeSceneAt(std::optional<int64_t> element) const;
    std::optional<int64_t> elementOf(int cell) const;
    void redraw();

    SourceBar* source_;
    QComboBox* arrangement_;
    QComboBox* access_;
    QCheckBox* transposes_;
    SwizzleBar* swizzleBar_;
    QLabel* summary_;
    NoticeBar* notice_;
    QLabel* facts_;
    Scene scene_;
    LayoutCanvas* canvas_;
    std::optional<layouts::Swizzle> swizzle_;
    std::vector<layouts::Move> moves_;
    std::optional<int64_t> element_;
    Colouring colouring_ = Colouring::thread;
    bool isNewSubject_ = true;
    BackgroundJob job_;
};

}  // namespace warpglass::views
