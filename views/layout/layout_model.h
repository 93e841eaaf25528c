// What the layout panel shows: one buffer of a report, how it is drawn, and what is selected in it. Buffers
// are traced off the UI thread; the last scene stays until the next is ready.
#pragma once

#include <QObject>

#include <map>

#include "core/debug/fault.h"
#include "views/layout/journey_model.h"
#include "views/layout/register_model.h"
#include "views/session/session.h"

namespace warpglass::views {

class LayoutModel : public QObject {
    Q_OBJECT

public:
    explicit LayoutModel(QObject* parent = nullptr);

    // Stays on the same buffer, drawn the same way, if the new report has one of that name.
    void setReport(ReportPtr report);
    const ReportPtr& report() const { return report_; }
    const std::vector<BufferEntry>& entries() const { return entries_; }
    const BufferEntry* findEntry(const std::string& name) const;

    // `line`, if it touches the buffer, chooses the access.
    void showBuffer(const std::string& name, int line = 0);
    void showLine(int line);
    const std::string& buffer() const { return buffer_; }

    // Its view is null until the first buffer is ready.
    const Scene& scene() const { return scene_; }
    const AccessView* access() const;
    bool isLoading() const { return job_.isActive(); }
    const QString& failure() const { return failure_; }

    void setArrangement(Arrangement arrangement);
    void setColouring(Colouring colouring);
    void setAccess(size_t access);

    // There are steps only in the arrangement by banks. Each access opens at its worst.
    const std::vector<AccessStep>& steps() const { return steps_; }
    int step() const { return step_; }
    void setStep(int step);

    // `position` is row-major in the whole buffer. The element's journey stays while other buffers are shown.
    // `bit` chooses among its fields, if it is packed by hand.
    void selectElement(const std::string& buffer, int64_t position, int bit = PictureCell::none);
    void setInputs(std::function<RunOptions()> inputs) {
        inputs_ = std::move(inputs);
    }  // for a field's values
    void forgetElement();
    void selectThread(std::optional<int> thread);
    std::optional<int> thread() const { return thread_; }
    void isolate(Isolation isolation);
    Isolation isolation() const { return isolation_; }
    void isolateKeys(const std::optional<LegendEntry>& keys);
    const std::optional<LegendEntry>& isolatedKeys() const { return keys_; }

    // While there is a snapshot, the scene has its values, and the report must be the snapshot's.
    void setSnapshot(std::optional<debug::Snapshot> snapshot, std::optional<debug::Spot> culprit);
    const std::optional<debug::Snapshot>& snapshot() const { return snapshot_; }
    void setStage(std::optional<int> stage);  // absent: the one that was last used
    void colourByValue();

    JourneyModel& journey() { return journey_; }
    RegisterModel& registers() { return registers_; }

Q_SIGNALS:
    void entriesChanged();
    void sceneChanged();

private:
    using Block = std::array<int64_t, 3>;

    struct Anchor {
        std::string buffer;
        Shape coordinates;
        int bit = PictureCell::none;
    };

    // What the worker thread takes and gives back.
    struct Loaded {
        Block block{};
        bool keepsBlock = false;  // it is the one being debugged
        std::map<std::string, BufferViewPtr> views;
        std::vector<JourneyStop> stops;
    };

    static void fill(Loaded& loaded, const Report& report, const std::string& buffer,
                     const std::optional<Anchor>& anchor, const RunOptions& inputs, const Progress& progress);
    void load();
    void accept(Loaded loaded);
    void chooseOptions(const BufferView& view);
    void restartSteps(const BufferView& view);
    void rebuild(BufferViewPtr view);
    void addValues();

    ReportPtr report_;
    std::function<RunOptions()> inputs_;
    std::vector<BufferEntry> entries_;
    std::string buffer_;
    int wantedLine_ = 0;
    std::optional<Arrangement> wantedArrangement_;  // asked for while a buffer was loading
    PictureOptions options_;
    std::vector<AccessStep> steps_;
    int step_ = 0;
    std::optional<Anchor> anchor_;
    std::optional<int> thread_;
    Isolation isolation_ = Isolation::None;
    std::optional<LegendEntry> keys_;
    std::optional<debug::Snapshot> snapshot_;
    std::optional<debug::Spot> culprit_;
    std::optional<int> stage_;
    bool coloursByValue_ = true;
    Loaded loaded_;
    Scene scene_;
    QString failure_;
    JourneyModel journey_;
    RegisterModel registers_;
    BackgroundJob job_;
};

// The row-major position in the whole buffer of one of a view's elements.
int64_t positionOf(const BufferView& view, int64_t element);

}  // namespace warpglass::views
