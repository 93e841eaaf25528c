#include "views/layout/layout_model.h"

#include <algorithm>
#include <utility>

#include "core/debug/field_journey.h"
#include "views/layout/buffer_choice.h"

namespace warpglass::views {
namespace {

// That which a read unpacks from the element and holds the bit, or else its first.
std::optional<Field> fieldAt(const BufferView& view, const Box& box, int bit) {
    const std::optional<int64_t> element =
        element_count(box.extents) == 1 ? element_of(view, box.first) : std::nullopt;
    for (const AccessView& access : view.accesses) {
        if (element && access.trace.kind == AccessKind::read && !access.fields.empty() &&
            !access.fields[*element].empty()) {
            const std::vector<Field>& fields = access.fields[*element];
            const auto found =
                std::ranges::find_if(fields, [&](const Field& field) { return field.holds(bit); });
            return found != fields.end() ? *found : fields.front();
        }
    }
    return std::nullopt;
}

}  // namespace

LayoutModel::LayoutModel(QObject* parent) : QObject(parent) {
    connect(&job_, &BackgroundJob::failed, this, [this](const QString& reason) {
        failure_ = reason;
        rebuild(nullptr);
    });
}

const BufferEntry* LayoutModel::findEntry(const std::string& name) const {
    const auto found = std::find_if(entries_.begin(), entries_.end(),
                                    [&](const BufferEntry& entry) { return entry.name == name; });
    return found == entries_.end() ? nullptr : &*found;
}

void LayoutModel::setReport(ReportPtr report) {
    if (report == report_) {
        return;
    }
    const bool sameKernel = report && report_ && report->kernel == report_->kernel;
    report_ = std::move(report);
    entries_ = report_ ? list_buffers(*report_) : std::vector<BufferEntry>();
    loaded_ = {};
    if (!sameKernel || findEntry(buffer_) == nullptr) {
        buffer_ = report_ ? firstBuffer(*report_, entries_) : "";
    }
    if (anchor_ && (!sameKernel || findEntry(anchor_->buffer) == nullptr)) {
        anchor_.reset();
    }
    Q_EMIT entriesChanged();
    load();
}

void LayoutModel::showBuffer(const std::string& name, int line) {
    if (findEntry(name) != nullptr) {
        buffer_ = name;
        wantedLine_ = line;
        load();
    }
}

void LayoutModel::showLine(int line) {
    const std::vector<std::string> names =
        report_ ? buffersOnLine(*report_, entries_, line) : std::vector<std::string>();
    if (!names.empty()) {
        showBuffer(std::find(names.begin(), names.end(), buffer_) == names.end() ? names.front() : buffer_,
                   line);
    }
}

void LayoutModel::fill(Loaded& loaded, const Report& report, const std::string& buffer,
                       const std::optional<Anchor>& anchor, const RunOptions& inputs,
                       const Progress& progress) {
    const auto viewOf = [&](const std::string& name) -> const BufferView& {
        progress.stop_if_cancelled();
        BufferViewPtr& view = loaded.views[name];
        if (!view) {
            view = std::make_shared<const BufferView>(view_buffer(report, name, loaded.block));
        }
        return *view;
    };
    loaded.stops.clear();
    if (anchor && !loaded.keepsBlock && viewOf(anchor->buffer).entry.scope == Scope::global) {
        const auto block = block_storing(report, anchor->buffer, anchor->coordinates);
        if (block && *block != loaded.block) {
            loaded = {.block = *block};
        }
    }
    viewOf(buffer);
    if (anchor) {
        std::vector<FlowStop> stops =
            follow_element(report, anchor->buffer, anchor->coordinates, loaded.block);
        std::optional<Field> field;
        for (const FlowStop& stop : stops) {
            field = field || stop.direction < 0 ? field : fieldAt(viewOf(stop.buffer), stop.box, anchor->bit);
        }
        if (field) {
            RunOptions options = inputs;
            options.progress = {.cancelled = progress.cancelled};
            stops = debug::follow_field(report, options, std::move(stops), *field, loaded.block);
        }
        for (const FlowStop& flow : stops) {
            loaded.stops.push_back(describeStop(flow, viewOf(flow.buffer)));
        }
    }
}

void LayoutModel::load() {
    failure_.clear();
    if (buffer_.empty()) {
        job_.cancel();
        journey_.setStops({});
        rebuild(nullptr);
        return;
    }
    const Block block =
        snapshot_ ? snapshot_->setting().indices_of(snapshot_->course().block) : loaded_.block;
    if (block != loaded_.block) {
        loaded_ = {.block = block};
    }
    loaded_.keepsBlock = snapshot_.has_value();
    job_.start([this, report = report_, buffer = buffer_, anchor = anchor_,
                inputs = anchor_ && inputs_ ? inputs_() : RunOptions(),
                known = loaded_](const Progress& progress) -> BackgroundJob::Delivery {
        Loaded loaded = known;
        fill(loaded, *report, buffer, anchor, inputs, progress);
        return [this, loaded = std::move(loaded)] { accept(loaded); };
    });
}

void LayoutModel::accept(Loaded loaded) {
    loaded_ = std::move(loaded);
    journey_.setStops(loaded_.stops);
    const BufferViewPtr view = loaded_.views.at(buffer_);
    const PictureOptions before = options_;
    chooseOptions(*view);
    if (view != scene_.view || options_ != before) {
        keys_.reset();
        restartSteps(*view);
    }
    rebuild(view);
}

void LayoutModel::chooseOptions(const BufferView& view) {
    const BufferView* const old = scene_.view.get();
    const bool isSame =
        old != nullptr && old->entry.name == view.entry.name && old->entry.dtype == view.entry.dtype;
    const auto agentAt = [&](const BufferView& of) {
        return options_.access < of.accesses.size() ? of.accesses[options_.access].trace.agent
                                                    : Agent::threads;
    };
    if (!isSame || old->accesses.size() != view.accesses.size() || agentAt(*old) != agentAt(view)) {
        const bool staysOnBanks =
            old != nullptr && options_.arrangement == Arrangement::banks && !view.in_registers();
        options_ = default_picture(view);
        if (snapshot_ && options_.arrangement == Arrangement::banks) {
            options_.arrangement = Arrangement::tile;  // values read best by their coordinates
        }
        options_.arrangement = staysOnBanks ? Arrangement::banks : options_.arrangement;
    }
    options_.arrangement = std::exchange(wantedArrangement_, std::nullopt).value_or(options_.arrangement);
    const int line = std::exchange(wantedLine_, 0);
    const auto isOnLine = [line](const AccessView& access) { return access.trace.span.line == line; };
    const auto found = std::find_if(view.accesses.begin(), view.accesses.end(), isOnLine);
    if (found != view.accesses.end() && !isOnLine(view.accesses[options_.access])) {
        options_.access = found - view.accesses.begin();
    }
}

void LayoutModel::restartSteps(const BufferView& view) {
    steps_ = options_.arrangement == Arrangement::banks ? stepsOf(view, options_.access)
                                                        : std::vector<AccessStep>();
    const auto worst = std::max_element(
        steps_.begin(), steps_.end(),
        [](const auto& left, const auto& right) { return left.phase.ways < right.phase.ways; });
    step_ = static_cast<int>(worst - steps_.begin());
}

void LayoutModel::rebuild(BufferViewPtr view) {
    // No thread holds tensor memory.
    const std::optional<int> thread = view && view->in_tensor_memory() ? std::nullopt : thread_;
    registers_.setThread(view, thread);
    if (!view) {
        steps_.clear();
        scene_ = {};
        Q_EMIT sceneChanged();
        return;
    }
    Emphasis emphasis{.keys = keys_, .isolation = isolation_, .thread = thread};
    if (!steps_.empty() && !snapshot_) {
        emphasis.step = steps_.at(step_);
    }
    if (anchor_ && anchor_->buffer == view->entry.name) {
        emphasis.element = element_of(*view, anchor_->coordinates);
        emphasis.bit = anchor_->bit;
    } else if (const QModelIndex stop = journey_.indexOfBuffer(view->entry.name); stop.isValid()) {
        const FlowStop& flow = journey_.stops().at(stop.row()).flow;
        if (element_count(flow.box.extents) == 1) {
            emphasis.element = element_of(*view, flow.box.first);
        } else {
            emphasis.box = flow.box;
        }
    }
    scene_ = makeScene(std::move(view), options_, emphasis);
    addValues();
    Q_EMIT sceneChanged();
}

// A scene that is still of another report has none.
void LayoutModel::addValues() {
    const auto loaded = loaded_.views.find(scene_.view->entry.name);
    if (!snapshot_ || snapshot_->setting().report != report_ || loaded == loaded_.views.end() ||
        loaded->second != scene_.view) {
        return;
    }
    LiveCells live = liveCellsOf(scene_, snapshot_->buffer(scene_.view, stage_));
    live.coloursByValue = coloursByValue_;
    if (!keys_ && isolation_ == Isolation::None) {
        scene_.lit.clear();  // what is faded is what has not changed
    }
    if (culprit_ && culprit_->buffer == scene_.view->entry.name &&
        (culprit_->stage < 0 || culprit_->stage == live.stage)) {
        live.culprit = element_of(*scene_.view, unflatten(culprit_->position, scene_.view->entry.shape));
    }
    const auto isWanted = [&](size_t cell) {
        return live.culprit ? scene_.picture.cells[cell].element == live.culprit : live.values[cell].changed;
    };
    for (size_t cell = 0; scene_.cursor == Scene::noCell && cell < live.values.size(); ++cell) {
        if (isWanted(cell)) {
            scene_.focus = static_cast<int>(cell);
            break;
        }
    }
    scene_.live = std::move(live);
}

void LayoutModel::setSnapshot(std::optional<debug::Snapshot> snapshot, std::optional<debug::Spot> culprit) {
    const bool isOtherBlock =
        snapshot && snapshot->setting().indices_of(snapshot->course().block) != loaded_.block;
    snapshot_ = std::move(snapshot);
    culprit_ = std::move(culprit);
    if (isOtherBlock) {
        load();
    }
    rebuild(scene_.view);
}

void LayoutModel::setStage(std::optional<int> stage) {
    if (std::exchange(stage_, stage) != stage) {
        rebuild(scene_.view);
    }
}

void LayoutModel::colourByValue() {
    coloursByValue_ = true;
    keys_.reset();
    rebuild(scene_.view);
}

const AccessView* LayoutModel::access() const {
    return scene_.view && options_.access < scene_.view->accesses.size()
               ? &scene_.view->accesses[options_.access]
               : nullptr;
}

void LayoutModel::setArrangement(Arrangement arrangement) {
    wantedArrangement_ = isLoading() ? std::optional(arrangement) : std::nullopt;
    options_.arrangement = arrangement;
    setAccess(options_.access);
}

void LayoutModel::setColouring(Colouring colouring) {
    options_.colouring = colouring;
    coloursByValue_ = !snapshot_;
    keys_.reset();
    rebuild(scene_.view);
}

void LayoutModel::setAccess(size_t access) {
    if (scene_.view && (access == 0 || access < scene_.view->accesses.size())) {
        options_.access = access;
        keys_.reset();
        restartSteps(*scene_.view);
        rebuild(scene_.view);
    }
}

void LayoutModel::setStep(int step) {
    if (step >= 0 && step < std::ssize(steps_) && step != step_) {
        step_ = step;
        rebuild(scene_.view);
    }
}

void LayoutModel::selectElement(const std::string& buffer, int64_t position, int bit) {
    const BufferEntry* const entry = findEntry(buffer);
    if (entry != nullptr && position >= 0 && position < element_count(entry->shape)) {
        anchor_ = {buffer, unflatten(position, entry->shape), bit};
        showBuffer(buffer);
        // The cursor does not wait for the journey, so that no key press starts from an old place.
        if (scene_.view && scene_.view->entry.name == buffer) {
            rebuild(scene_.view);
        }
    }
}

void LayoutModel::forgetElement() {
    if (anchor_) {
        anchor_.reset();
        load();
    }
}

void LayoutModel::selectThread(std::optional<int> thread) {
    if (thread == thread_) {
        return;
    }
    thread_ = thread;
    isolation_ = thread ? isolation_ : Isolation::None;
    rebuild(scene_.view);
}

void LayoutModel::isolate(Isolation isolation) {
    isolation_ = isolation;
    keys_.reset();
    rebuild(scene_.view);
}

void LayoutModel::isolateKeys(const std::optional<LegendEntry>& keys) {
    keys_ = keys;
    rebuild(scene_.view);
}

int64_t positionOf(const BufferView& view, int64_t element) {
    const Shape coordinates = coordinates_of(view, element);
    if (coordinates.size() != view.entry.shape.size()) {
        return element;
    }
    int64_t position = 0;
    for (size_t axis = 0; axis < coordinates.size(); ++axis) {
        position = position * view.entry.shape[axis] + coordinates[axis];
    }
    return position;
}

}  // namespace warpglass::views
