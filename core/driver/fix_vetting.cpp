#include "core/driver/fix_vetting.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/support/source_edits.h"

namespace warpglass {
namespace {

// Keeps the time of a compile in step with the kernel's size, however many notes it has.
constexpr size_t most_trials = 24;

class Vetting {
public:
    Vetting(const std::vector<Diagnostic>& before, const std::string& text, const Settings& settings,
            const TrialCompile& compile)
        : before_(before), text_(text), settings_(settings), compile_(compile) {}

    bool works(Fix& fix, const Diagnostic& target) {
        const std::vector<Diagnostic>* after = trial(fix);
        const Diagnostic* error = after != nullptr ? new_error(*after) : nullptr;
        if (error != nullptr && error->code == Code::resources && !error->fixes.empty() &&
            error->fixes[0].edits.empty()) {
            const Fix& make_room = error->fixes[0];
            fix.title = say("{0}. {1}", fix.title, make_room.title);
            fix.set.insert(make_room.set.begin(), make_room.set.end());
            after = trial(fix);
        }
        return after != nullptr && new_error(*after) == nullptr &&
               count_of(target.message, *after) < count_of(target.message, before_);
    }

private:
    static int64_t count_of(const Message& message, const std::vector<Diagnostic>& among) {
        return std::count_if(among.begin(), among.end(),
                             [&](const Diagnostic& each) { return each.message == message; });
    }

    const Diagnostic* new_error(const std::vector<Diagnostic>& after) const {
        const auto found = std::find_if(after.begin(), after.end(), [&](const Diagnostic& each) {
            return each.severity == Severity::error && count_of(each.message, before_) == 0;
        });
        return found == after.end() ? nullptr : &*found;
    }

    const std::vector<Diagnostic>* trial(const Fix& fix) {
        std::pair input{with_edits(text_, fix.edits), fix.set};
        input.second.insert(settings_.begin(), settings_.end());
        if (!trials_.contains(input) && trials_.size() < most_trials) {
            trials_[input] = compile_(input.first, input.second);
        }
        const auto found = trials_.find(input);
        return found == trials_.end() ? nullptr : &found->second;
    }

    const std::vector<Diagnostic>& before_;
    const std::string& text_;
    const Settings& settings_;
    const TrialCompile& compile_;
    std::map<std::pair<std::string, Settings>, std::vector<Diagnostic>> trials_;
};

}  // namespace

void vet_fixes(std::vector<Diagnostic>& diagnostics, const std::string& text, const Settings& settings,
               const TrialCompile& compile) {
    Vetting vetting(diagnostics, text, settings, compile);
    for (Diagnostic& diagnostic : diagnostics) {
        for (Fix& fix : std::exchange(diagnostic.fixes, {})) {
            if (vetting.works(fix, diagnostic)) {
                diagnostic.fixes.push_back(std::move(fix));
            }
        }
    }
}

}  // namespace warpglass
