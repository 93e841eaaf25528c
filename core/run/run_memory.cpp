#include "core/run/run_memory.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "core/run/tensor_roles.h"
#include "core/sim/reference/reference.h"
#include "core/support/parallel.h"

namespace warpglass {
namespace {

// The program itself, and the state of one block on each core.
constexpr double fixed_bytes = 24 << 20;
constexpr double bytes_per_core = 12 << 20;

}  // namespace

RunMemory memory_of_run(const tile::Program& program, const std::vector<Shape>& shapes,
                        const RunOptions& options) {
    RunMemory memory;
    const auto bytes_of = [&](size_t index) {
        return padded_bytes(program.tensors[index]->dtype, element_count(shapes[index]));
    };
    for (size_t index = 0; index < shapes.size(); ++index) {
        memory.tensor_bytes = saturating_add(memory.tensor_bytes, bytes_of(index));
    }
    double written = 0;
    double written_elements = 0;
    for (const size_t index : written_tensors(program)) {
        written += static_cast<double>(bytes_of(index));
        written_elements += static_cast<double>(element_count(shapes[index]));
    }
    const Place place = options.on.value_or(Place::sim);
    memory.history_bytes = std::max(SimulatorOptions().history_bytes, memory.tensor_bytes / 4);
    memory.records_writers =
        options.record_writers && place == Place::sim && written_elements <= most_recorded_writers;

    // The stages follow each other. All hold the tensors, and the first values of those that are written.
    const auto all = static_cast<double>(memory.tensor_bytes);
    const double judging =
        static_cast<double>(Reference::bytes_taken(program, shapes)) + (written_elements / 8);
    double stage = judging;
    if (place == Place::sim) {
        const double undoing = program.kernels.size() > 1 ? written : 0;
        stage = std::max(stage, undoing + (written / 4) + static_cast<double>(memory.history_bytes));
    } else if (place == Place::gpu) {
        const double worker = options.via.empty() ? all : 0;
        stage = options.timed ? judging + written + all + worker : std::max(judging + written, all + worker);
    }
    if (options.first_result) {
        stage = std::max(stage, all);
    }
    const double writers = memory.records_writers ? written_elements * sizeof(Writer) : 0;
    const double peak = fixed_bytes + (bytes_per_core * usable_cores()) + all + written + stage + writers;
    memory.peak_bytes = static_cast<int64_t>(std::min(peak, 0x1p62));
    return memory;
}

int64_t usable_bytes() {
    int64_t bytes = saturating_multiply(sysconf(_SC_PHYS_PAGES), sysconf(_SC_PAGESIZE));
    if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur < static_cast<rlim_t>(bytes)) {
        bytes = static_cast<int64_t>(limit.rlim_cur);
    }
    if (int64_t limit = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> limit) {
        bytes = std::min(bytes, limit);
    }
    return bytes;
}

void require_room(const RunMemory& memory) {
    if (const int64_t room = usable_bytes(); memory.peak_bytes > room) {
        refuse(Code::limit, {},
               say("The tensors take {0} MiB, so the run would take about {1} MiB of memory, and there are "
                   "{2} MiB. Use smaller sizes.",
                   memory.tensor_bytes >> 20, memory.peak_bytes >> 20, room >> 20));
    }
}

}  // namespace warpglass
