#include "views/layout/scene.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace warpglass::views {
namespace {

constexpr double strongFade = 0.84;
constexpr double stepFade = 0.4;
constexpr double mildFade = 0.62;

template <typename Test>
void light(Scene& scene, double fade, Test test) {
    std::vector<PictureCell>& cells = scene.picture.cells;
    scene.lit.resize(cells.size());
    scene.fade = fade;
    for (size_t cell = 0; cell < cells.size(); ++cell) {
        scene.lit[cell] = cells[cell].element != PictureCell::none && test(cells[cell]);
        if (scene.lit[cell] && scene.focus == Scene::noCell) {
            scene.focus = static_cast<int>(cell);
        }
    }
}

// The rows of a strided access lie far apart, and a conflict shows best with them one above the other.
void closeUpLitRows(Scene& scene) {
    Picture& picture = scene.picture;
    const auto columns = static_cast<ptrdiff_t>(picture.columns);
    const auto litEnd = std::find(scene.lit.rbegin(), scene.lit.rend(), true).base() - scene.lit.begin();
    int kept = 0;
    for (int row = 0; row < picture.rows; ++row) {
        const ptrdiff_t first = row * columns;
        const auto lit = scene.lit.begin() + first;
        if (first > scene.focus && first < litEnd && std::find(lit, lit + columns, true) == lit + columns) {
            continue;
        }
        if (kept != row) {
            std::copy_n(lit, columns, scene.lit.begin() + kept * columns);
            std::copy_n(picture.cells.begin() + first, columns, picture.cells.begin() + kept * columns);
            picture.row_labels[kept] = picture.row_labels[row];
        }
        ++kept;
    }
    picture.rows = kept;
    picture.row_labels.resize(kept);
    picture.cells.resize(kept * columns);
    scene.lit.resize(kept * columns);
}

// Banks see addresses, so a matrix row is shown as the lane's that supplies it.
void lightStep(Scene& scene, const AccessStep& step) {
    const BufferView& view = *scene.view;
    Request request = view.accesses.at(scene.picture.options.access).trace.requests.at(step.request);
    if (view.in_shared_memory()) {
        std::erase_if(request.lanes,
                      [&](const auto& lane) { return phase_of(request, lane) != step.phase.phase; });
    }
    std::map<int64_t, int> threadAt;  // by an element's place in memory
    for (const LaneAddress& lane : request.lanes) {
        const int64_t last = (lane.bit_offset + request.bits - 1) / view.element_bits;
        for (int64_t place = lane.bit_offset / view.element_bits; place <= last; ++place) {
            threadAt.emplace(place, lane.thread);
        }
    }
    scene.bankWords = step.phase.words;
    light(scene, stepFade, [&](PictureCell& cell) {
        const int64_t bit = view.bit_offsets[cell.element];
        const auto found = threadAt.find(bit / view.element_bits);
        if (found == threadAt.end()) {
            cell = {.element = cell.element, .thread = cell.thread};
            return false;
        }
        assign_thread(scene.picture, cell, found->second);
        cell.contested = !scene.bankWords.empty() && scene.bankWords[bank_of(view.base_byte + bit / 8)] > 1;
        return true;
    });
}

void lightThreads(Scene& scene, double fade, int first, int count) {
    const auto isChosen = [&](int thread) { return thread >= first && thread < first + count; };
    const PictureOptions& options = scene.picture.options;
    light(scene, fade, [&](PictureCell& cell) {
        if (cell.copies < 2 || options.arrangement == Arrangement::registers) {
            return isChosen(cell.thread);
        }
        std::vector<int> threads = threads_of(*scene.view, cell.element, options.access);
        if (cell.bit != PictureCell::none) {
            threads.clear();
            for (const Field& field : scene.view->accesses[options.access].fields[cell.element]) {
                if (field.holds(cell.bit)) {
                    threads.push_back(field.thread);
                }
            }
        }
        const auto found = std::find_if(threads.begin(), threads.end(), isChosen);
        if (found != threads.end()) {
            assign_thread(scene.picture, cell, *found);
            cell.copies = static_cast<int>(threads.size());
        }
        return found != threads.end();
    });
}

void lightBox(Scene& scene, const Box& box) {
    std::vector<bool> inside(scene.view->size());
    for (const int64_t element : elements_in(*scene.view, box)) {
        inside[element] = true;
    }
    light(scene, strongFade, [&](const PictureCell& cell) -> bool { return inside[cell.element]; });
}

void applyEmphasis(Scene& scene, const Emphasis& emphasis) {
    if (emphasis.step) {
        lightStep(scene, *emphasis.step);
        closeUpLitRows(scene);
    } else if (emphasis.keys && scene.picture.shades_warps) {
        lightThreads(scene, strongFade, emphasis.keys->first_key, emphasis.keys->key_count);
    } else if (emphasis.keys) {
        light(scene, strongFade,
              [&](const PictureCell& cell) { return cell.key == emphasis.keys->first_key; });
    } else if (emphasis.thread && emphasis.isolation != Isolation::None) {
        const int count = emphasis.isolation == Isolation::Warp ? warp_size : 1;
        lightThreads(scene, strongFade, *emphasis.thread / count * count, count);
    } else if (emphasis.box) {
        lightBox(scene, *emphasis.box);
    } else if (emphasis.thread) {
        lightThreads(scene, mildFade, *emphasis.thread, 1);
        if (scene.focus == Scene::noCell) {
            scene.lit.clear();
        }
    }
}

}  // namespace

std::vector<AccessStep> stepsOf(const BufferView& view, size_t access) {
    std::vector<AccessStep> steps;
    if (access >= view.accesses.size()) {
        return steps;
    }
    const std::vector<Request>& requests = view.accesses[access].trace.requests;
    for (size_t request = 0; request < requests.size(); ++request) {
        if (!view.in_shared_memory()) {
            steps.push_back({request});
            continue;
        }
        for (BankPhase& phase : bank_phases(requests[request], view.base_byte)) {
            steps.push_back({request, std::move(phase)});
        }
    }
    return steps;
}

Scene makeScene(BufferViewPtr view, const PictureOptions& options, const Emphasis& emphasis) {
    Scene scene{.view = std::move(view)};
    scene.picture = picture_of(*scene.view, options);
    applyEmphasis(scene, emphasis);
    const std::vector<PictureCell>& cells = scene.picture.cells;
    for (size_t cell = 0; emphasis.element && cell < cells.size(); ++cell) {
        // A replicated element is in several rows of the registers.
        if (cells[cell].element == *emphasis.element &&
            (scene.cursor == Scene::noCell ||
             (cells[cell].bit != PictureCell::none ? cells[cell].bit == emphasis.bit
                                                   : cells[cell].thread == emphasis.thread))) {
            scene.cursor = static_cast<int>(cell);
        }
    }
    if (scene.cursor != Scene::noCell && !emphasis.step) {
        scene.focus = scene.cursor;
    }
    return scene;
}

LiveCells liveCellsOf(const Scene& scene, const debug::LiveBuffer& buffer) {
    LiveCells live{.dtype = buffer.dtype, .stages = buffer.stages, .stage = buffer.stage};
    live.values.reserve(scene.picture.cells.size());
    for (const PictureCell& cell : scene.picture.cells) {
        debug::LiveValue value =
            cell.element == PictureCell::none ? debug::LiveValue() : buffer.at(cell.element, cell.thread);
        if (cell.bit != PictureCell::none) {
            value.bits = (value.bits >> cell.bit) &
                         ((Bits{1} << (scene.view->element_bits / scene.picture.group_columns)) - 1);
        }
        const double size =
            value.presence == debug::Presence::written ? std::fabs(to_double(value.bits, buffer.dtype)) : 0;
        live.largest = std::isfinite(size) ? std::max(live.largest, size) : live.largest;
        live.changed += value.changed ? 1 : 0;
        live.values.push_back(value);
    }
    return live;
}

}  // namespace warpglass::views
