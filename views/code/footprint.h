// What each kernel of a report takes from a multiprocessor.
#pragma once

#include <QString>

#include <vector>

#include "core/driver/machine_code.h"

namespace warpglass::views {

struct SharedRegion {
    QString name;
    QString contents;  // "3 × float16[128, 32]"
    int64_t byteOffset = 0;
    int64_t bytes = 0;
    int stages = 1;
    int sourceLine = 0;
    int lane = 0;  // regions that reuse each other's bytes are in different lanes
};

struct Footprint {
    QString kernel;
    int threads = 0;
    int64_t sharedBytes = 0;
    int64_t sharedLimit = 0;
    std::vector<SharedRegion> regions;         // by offset
    std::optional<KernelResources> assembled;  // absent until the kernel is assembled
};

// One for each variant of each launch. `cubin` may be null.
std::vector<Footprint> footprintsOf(const Report& report, const MachineCode* cubin);

QString percentText(double fraction);

}  // namespace warpglass::views
