// The two questions of a capture: which program to run, and which of its kernels to open.
#pragma once

#include <QString>

#include <optional>
#include <vector>

#include "core/driver/recorded_call.h"

class QWidget;

namespace warpglass::views {

struct CaptureRequest {
    QString command;
    bool keepsTensors = false;
};

std::optional<CaptureRequest> askForProgram(QWidget* parent, const QString& folder,
                                            const CaptureRequest& last);

// Gives a PTX file, or nothing. The last of `calls` is listed first.
QString chooseCapturedKernel(QWidget* parent, const std::vector<RecordedCall>& calls);

}  // namespace warpglass::views
