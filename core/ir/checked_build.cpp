#include "core/ir/checked_build.h"

#include "core/ir/thread_walk.h"

namespace warpglass {
namespace {

void bound_waits(thread::Kernel& kernel) {
    thread::change_each_statement(kernel.body, [&](thread::Statement& statement) {
        const int site = static_cast<int>(kernel.watch_sites.size());
        if (auto* wait = std::get_if<thread::MbarrierWait>(&statement.node)) {
            wait->watch = site;
            kernel.watch_sites.push_back({statement.span, wait->barrier.buffer->name});
        } else if (auto* loop = std::get_if<thread::While>(&statement.node)) {
            loop->watch = site;
            kernel.watch_sites.push_back({statement.span, ""});
        } else if (auto* check = std::get_if<Assert>(&statement.node)) {
            check->watch = site;
            kernel.watch_sites.push_back({statement.span, "", check->message});
        }
    });
}

}  // namespace

LaunchPlan with_bounded_waits(LaunchPlan plan) {
    for (Launch& launch : plan.launches) {
        for (Variant& variant : launch.variants) {
            bound_waits(variant.kernel);
        }
    }
    return plan;
}

}  // namespace warpglass
