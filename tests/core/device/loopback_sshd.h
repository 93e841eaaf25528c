// A real sshd on the loopback address, with keys, settings and a home folder of its own. A login there sees
// none of our programs, as on another machine.
#pragma once

#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <memory>
#include <thread>

#include "core/device/child_process.h"
#include "tests/core/device/scratch_folder.h"

namespace warpglass {

class LoopbackSshd {
public:
    static bool is_available() {
        // As root, sshd insists on this folder, which its service would make.
        return access(server, X_OK) == 0 && access("/usr/bin/ssh", X_OK) == 0 &&
               (geteuid() != 0 || mkdir("/run/sshd", 0755) == 0 || errno == EEXIST);
    }

    LoopbackSshd() {
        for (const char* key : {"host_key", "user_key"}) {
            run_program({"ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key}, "", 60);
        }
        folder.write("home/profile", "");
        folder.write("login", "cd " + folder / "home" + R"(
export PATH=/usr/bin:/bin WARPGLASS_DRIVER=/no/such/driver
echo $$ $PPID >> logins
. ./profile
case $SSH_ORIGINAL_COMMAND in /* | \'/* | warpglass-worker) echo "not found" >&2; exit 127;; esac
eval "exec $SSH_ORIGINAL_COMMAND"
)");
        // Another program may take the port between our finding it and sshd's binding it.
        for (int attempt = 0; attempt < 5; ++attempt) {
            if (listen_on(free_port())) {
                return;
            }
        }
        throw std::runtime_error("sshd did not start: " + folder.read("log"));
    }

    std::vector<std::string> launcher() const { return {"ssh", "-F", folder / "ssh_config", "box"}; }
    void stop() { process_.reset(); }

    // Shell commands that each login runs first.
    void set_profile(const std::string& commands) const { folder.write("home/profile", commands); }

    struct Login {
        int command = 0;  // process ids
        int session = 0;
    };

    std::vector<Login> logins() const {
        std::istringstream lines(folder.read("home/logins"));
        std::vector<Login> found;
        for (Login login; lines >> login.command >> login.session;) {
            found.push_back(login);
        }
        return found;
    }

    const ScratchFolder folder;

private:
    static constexpr const char* server = "/usr/sbin/sshd";

    static std::string free_port() {
        sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        socklen_t length = sizeof address;
        const int probe = socket(AF_INET, SOCK_STREAM, 0);
        if (bind(probe, reinterpret_cast<sockaddr*>(&address), length) != 0 ||
            getsockname(probe, reinterpret_cast<sockaddr*>(&address), &length) != 0) {
            throw std::runtime_error("no loopback port");
        }
        close(probe);
        return std::to_string(ntohs(address.sin_port));
    }

    bool listen_on(const std::string& port) {
        folder.write(
            "sshd_config",
            join({"ListenAddress 127.0.0.1:" + port, "HostKey " + folder / "host_key",
                  "AuthorizedKeysFile " + folder / "user_key.pub", "AuthenticationMethods publickey",
                  "StrictModes no", "UsePAM no", "PidFile none", "DisableForwarding yes", "PermitUserRC no",
                  "SetEnv HOME=" + folder / "home", "ForceCommand exec sh " + folder / "login", ""},
                 "\n"));
        folder.write("known_hosts", "box " + folder.read("host_key.pub"));
        folder.write("ssh_config",
                     join({"HostName 127.0.0.1", "Port " + port, "HostKeyAlias box", "BatchMode yes",
                           "IdentityFile " + folder / "user_key", "IdentitiesOnly yes", "IdentityAgent none",
                           "UserKnownHostsFile " + folder / "known_hosts", "GlobalKnownHostsFile /dev/null",
                           "StrictHostKeyChecking yes", "KexAlgorithms curve25519-sha256", ""},
                          "\n"));
        process_ = std::make_unique<ChildProcess>(
            std::vector<std::string>{server, "-D", "-f", folder / "sshd_config", "-E", folder / "log"});
        while (process_->running()) {
            if (folder.read("log").find("listening on 127.0.0.1 port " + port) != std::string::npos) {
                return true;
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
        return false;
    }

    std::unique_ptr<ChildProcess> process_;
};

}  // namespace warpglass
