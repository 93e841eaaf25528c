// A started worker that has greeted us, as a stream of bytes.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/device/child_process.h"
#include "core/device/wire.h"

namespace warpglass {

[[noreturn]] void refuse_garbled_reply();

// A worker that does not start, ends or falls silent is a UserError.
class Connection : public wire::Stream {
public:
    Connection(std::vector<std::string> launcher, Progress progress);

    // Small writes are gathered until the next read.
    void write(const char* bytes, size_t count) override;
    void read(char* bytes, size_t count) override;

    // Reads up to the answer, or throws the worker's diagnostic.
    void await_answer();

    const std::vector<std::string>& launcher() const { return launcher_; }
    const std::string& banner() const { return banner_; }
    void set_progress(Progress progress) { progress_ = std::move(progress); }

    // Whether it is alive and between requests.
    bool reusable() { return !failed_ && child_->running(); }
    void set_failed(bool failed) { failed_ = failed; }

private:
    std::optional<std::string> start(const std::string& program);
    Message last_words() const;
    Message why_it_ended(int status) const;
    void flush();
    void check(ChildProcess::Outcome outcome);

    std::vector<std::string> launcher_;
    Progress progress_;
    std::unique_ptr<ChildProcess> child_;
    std::string banner_;
    std::string unsent_;
    bool greeted_ = false;
    bool failed_ = false;
};

}  // namespace warpglass
