#include "views/code/footprint.h"

#include <QStringList>

#include <algorithm>

#include "views/session/text.h"

namespace warpglass::views {
namespace {

QString contentsOf(const thread::SharedAllocation& allocation) {
    QStringList extents;
    for (const int64_t extent : allocation.shape) {
        extents << QString::number(extent);
    }
    const Buffer& buffer = *allocation.buffer;
    QString contents = buffer.scope == Scope::barrier ? "mbarrier" : toText(name_of(buffer.dtype));
    if (!extents.empty()) {
        contents += '[' + extents.join(", ") + ']';
    }
    return allocation.stages > 1 ? QString("%1 × %2").arg(allocation.stages).arg(contents) : contents;
}

std::vector<SharedRegion> regionsOf(const thread::Kernel& kernel) {
    std::vector<SharedRegion> regions;
    for (const thread::SharedAllocation& allocation : kernel.shared) {
        if (!allocation.view_of) {
            regions.push_back({toText(allocation.buffer->name), contentsOf(allocation),
                               allocation.byte_offset, allocation.bytes, allocation.stages,
                               allocation.buffer->span.line});
        }
    }
    std::stable_sort(regions.begin(), regions.end(), [](const SharedRegion& left, const SharedRegion& right) {
        return left.byteOffset < right.byteOffset;
    });
    std::vector<int64_t> laneEnds;
    for (SharedRegion& region : regions) {
        while (region.lane < std::ssize(laneEnds) && laneEnds[region.lane] > region.byteOffset) {
            ++region.lane;
        }
        laneEnds.resize(std::max<size_t>(laneEnds.size(), region.lane + 1));
        laneEnds[region.lane] = region.byteOffset + region.bytes;
    }
    return regions;
}

std::optional<KernelResources> resourcesOf(const thread::Kernel& kernel, const MachineCode* cubin) {
    if (cubin != nullptr) {
        for (const KernelResources& resources : cubin->resources) {
            if (resources.kernel == kernel.name) {
                return resources;
            }
        }
    }
    return std::nullopt;
}

}  // namespace

std::vector<Footprint> footprintsOf(const Report& report, const MachineCode* cubin) {
    std::vector<Footprint> footprints;
    if (!report.plan) {
        return footprints;
    }
    for (const Launch& launch : report.plan->launches) {
        for (const Variant& variant : launch.variants) {
            const thread::Kernel& kernel = variant.kernel;
            footprints.push_back({toText(kernel.name), kernel.threads, kernel.shared_bytes,
                                  target_of(report.arch).block_shared_bytes, regionsOf(kernel),
                                  resourcesOf(kernel, cubin)});
        }
    }
    return footprints;
}

QString percentText(double fraction) {
    return QString::number(qRound(100 * fraction)) + '%';
}

}  // namespace warpglass::views
