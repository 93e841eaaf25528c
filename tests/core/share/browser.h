// Headless Chromium, driven through its debugging protocol on a pair of pipes, so that the mouse is real.
#pragma once

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fcntl.h>
#include <poll.h>
#include <array>
#include <csignal>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <vector>

namespace warpglass::share {

class Browser {
public:
    using Json = nlohmann::json;

    explicit Browser(const std::string& profile_folder) {
        std::signal(SIGPIPE, SIG_IGN);
        std::array<int, 2> commands{};
        std::array<int, 2> replies{};
        if (pipe2(commands.data(), O_CLOEXEC) != 0 || pipe2(replies.data(), O_CLOEXEC) != 0) {
            throw std::runtime_error("no pipes");
        }
        // The browser reads descriptor 3 and writes descriptor 4.
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, commands[0], 3);
        posix_spawn_file_actions_adddup2(&actions, replies[1], 4);
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
        const std::string profile = "--user-data-dir=" + profile_folder;
        const char* const words[] = {"chromium",
                                     "--headless",
                                     "--no-sandbox",
                                     "--disable-gpu",
                                     "--disable-dev-shm-usage",
                                     "--disable-background-networking",
                                     "--disable-component-update",
                                     "--no-proxy-server",
                                     "--host-resolver-rules=MAP * ~NOTFOUND",
                                     "--remote-debugging-pipe",
                                     "--window-size=1440,1000",
                                     profile.c_str(),
                                     nullptr};
        if (posix_spawnp(&process_, words[0], &actions, nullptr, const_cast<char* const*>(words), environ) !=
            0) {
            process_ = 0;
        }
        posix_spawn_file_actions_destroy(&actions);
        close(commands[0]);
        close(replies[1]);
        commands_ = commands[1];
        replies_ = replies[0];
    }

    // It ends when its pipe closes.
    ~Browser() {
        close(commands_);
        close(replies_);
        if (is_installed()) {
            waitpid(process_, nullptr, 0);
        }
    }

    Browser(const Browser&) = delete;
    Browser& operator=(const Browser&) = delete;

    bool is_installed() const { return process_ != 0; }

    void open(const std::string& path) {
        if (session_.empty()) {
            const Json target = call("Target.createTarget", {{"url", "about:blank"}})["targetId"];
            session_ = call("Target.attachToTarget", {{"targetId", target}, {"flatten", true}})["sessionId"];
            for (const char* domain : {"Page.enable", "Runtime.enable", "Network.enable", "Log.enable"}) {
                call(domain, Json::object());
            }
        }
        events_.clear();
        call("Page.navigate", {{"url", "file://" + path}});
        while (events("Page.loadEventFired").empty()) {
            events_.push_back(next_message());
        }
    }

    Json evaluate(const std::string& script) {
        return call(
            "Runtime.evaluate",
            {{"expression", script}, {"returnByValue", true}, {"awaitPromise", true}})["result"]["value"];
    }

    Json call(const std::string& method, const Json& parameters) {
        Json command{{"id", ++last_id_}, {"method", method}, {"params", parameters}};
        if (!session_.empty()) {
            command["sessionId"] = session_;
        }
        const std::string text = command.dump() + '\0';
        if (write(commands_, text.data(), text.size()) != std::ssize(text)) {
            throw std::runtime_error("the browser has gone");
        }
        while (true) {
            Json message = next_message();
            if (message.value("id", 0) == last_id_) {
                if (message.contains("error") || message["result"].contains("exceptionDetails")) {
                    throw std::runtime_error(message.dump());
                }
                return message["result"];
            }
            events_.push_back(std::move(message));
        }
    }

    // Since the page was opened.
    std::vector<std::string> events(const std::string& method) const {
        std::vector<std::string> found;
        for (const Json& event : events_) {
            if (event.value("method", "") == method) {
                found.push_back(event.dump());
            }
        }
        return found;
    }

private:
    Json next_message() {
        constexpr int patience_milliseconds = 180000;
        while (unread_.find('\0') == std::string::npos) {
            std::array<char, 65536> bytes{};
            pollfd ready{replies_, POLLIN, 0};
            const ssize_t count =
                poll(&ready, 1, patience_milliseconds) == 1 ? read(replies_, bytes.data(), bytes.size()) : 0;
            if (count <= 0) {
                kill(process_, SIGKILL);
                throw std::runtime_error("the browser does not answer");
            }
            unread_.append(bytes.data(), count);
        }
        const size_t end = unread_.find('\0');
        Json message = Json::parse(unread_.substr(0, end));
        unread_.erase(0, end + 1);
        return message;
    }

    pid_t process_ = 0;
    int commands_ = -1;
    int replies_ = -1;
    int last_id_ = 0;
    std::string session_;
    std::string unread_;
    std::vector<Json> events_;
};

}  // namespace warpglass::share
