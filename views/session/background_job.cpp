#include "views/session/background_job.h"

#include <QThread>

#include <utility>

#include "views/session/text.h"

namespace warpglass::views {
namespace {

// The parser and the evaluator recurse. Pages that they never reach cost nothing.
constexpr uint stackBytes = 256U << 20U;

}  // namespace

BackgroundJob::~BackgroundJob() {
    cancel();
    for (QThread* thread : threads_) {
        thread->wait();
    }
}

void BackgroundJob::start(Work work) {
    cancel();
    cancelled_ = std::make_shared<std::atomic<bool>>(false);
    QThread* thread = QThread::create([this, cancelled = cancelled_, work = std::move(work)] {
        Delivery delivery;
        try {
            delivery = work(progressFor(cancelled));
        } catch (const Cancelled&) {
            return;
        } catch (const std::exception& fault) {
            delivery = [this, reason = QString::fromUtf8(fault.what())] { Q_EMIT failed(reason); };
        }
        post(cancelled, [this, delivery] {
            cancelled_.reset();
            delivery();
        });
    });
    thread->setParent(this);
    thread->setStackSize(stackBytes);
    threads_.push_back(thread);
    connect(thread, &QThread::finished, this, [this, thread] {
        thread->wait();
        std::erase(threads_, thread);
        thread->deleteLater();
    });
    thread->start();
}

void BackgroundJob::cancel() {
    if (const Flag cancelled = std::exchange(cancelled_, nullptr)) {
        *cancelled = true;
    }
}

Progress BackgroundJob::progressFor(const Flag& cancelled) {
    const auto advance = [this, cancelled](const Message& activity, double fraction) {
        post(cancelled, [this, activity, fraction] { Q_EMIT advanced(toText(activity), fraction); });
    };
    return {.cancelled = [cancelled] { return cancelled->load(); }, .advanced = advance};
}

void BackgroundJob::post(const Flag& cancelled, Delivery delivery) {
    const auto deliver = [this, cancelled, delivery = std::move(delivery)] {
        if (cancelled == cancelled_) {
            delivery();
        }
    };
    QMetaObject::invokeMethod(this, deliver, Qt::QueuedConnection);
}

}  // namespace warpglass::views
