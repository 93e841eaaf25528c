// The time of one frame while the layout panel pans. Zoomed in, a tile of 16 times the elements should take
// no longer, because only the visible cells are drawn.
#include <benchmark/benchmark.h>

#include <QApplication>
#include <QImage>

#include "views/layout/layout_canvas.h"
#include "views/theme/theme.h"

namespace warpglass::views {
namespace {

BufferViewPtr square_fragment(int64_t side) {
    const RegisterLayout layout = blocked_layout({side, side}, {0, 256}, 4);
    return std::make_shared<const BufferView>(
        BufferView{.entry = {"tile", Scope::fragment, DType::float32, layout.shape},
                   .window = {{0, 0}, layout.shape},
                   .element_bits = 32,
                   .owners = owners_of(layout),
                   .slot_count = layout.slot_count()});
}

void pan(benchmark::State& state) {
    const Scene scene = makeScene(square_fragment(state.range(0)), {}, {});
    LayoutCanvas canvas(scene);
    canvas.resize(static_cast<int>(state.range(2)), static_cast<int>(state.range(2) * 3 / 4));
    canvas.showScene();
    canvas.zoomBy(static_cast<double>(state.range(1)) / canvas.viewport().cell.width());
    QImage frame(canvas.size(), QImage::Format_RGB32);
    int frames = 0;
    for ([[maybe_unused]] const auto iteration : state) {
        canvas.panBy(QPointF(7, 5) * (frames++ % 32 < 16 ? 1 : -1));
        canvas.render(&frame);
    }
}

// Cells are never smaller than those that fit the whole tile.
BENCHMARK(pan)
    ->ArgNames({"side", "cell_pixels", "width"})
    ->ArgsProduct({{256}, {1, 8, 32}, {440, 1600}})
    ->Args({1024, 32, 1600})
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace warpglass::views

int main(int argc, char** argv) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    benchmark::Initialize(&argc, argv);
    const QApplication application(argc, argv);
    warpglass::views::theme().setMode(warpglass::views::ThemeMode::Light);
    benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
}
