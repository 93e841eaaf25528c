// `lsp`: one thread that answers an editor's messages in order. It compiles when the editor pauses, or when a
// request needs the result, and new input cuts a compile of the first kind short.
#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "app/cli/commands.h"
#include "app/cli/files.h"
#include "app/cli/lsp/analysis.h"
#include "app/cli/lsp/channel.h"
#include "app/cli/option_values.h"
#include "app/cli/uri.h"
#include "core/project/definitions.h"

namespace warpglass::cli::lsp {
namespace {

constexpr int pause_milliseconds = 120;
constexpr int deepest_message = 64;

// JSON-RPC's, and the protocol's own.
enum class Fault : int16_t {
    parse = -32700,
    request = -32600,
    method = -32601,
    parameters = -32602,
    internal = -32603,
    uninitialized = -32002
};

struct OpenFile {
    Document document;
    Json version;
    std::optional<Analysis> analysis;      // absent while it is out of date
    Json own = Json::array();              // its diagnostics, as they were last found
    std::map<std::string, Json> imported;  // and those that it found in other files, by their URIs
};

void send(Json message) {
    message["jsonrpc"] = "2.0";
    Channel::send(message.dump(-1, ' ', false, Json::error_handler_t::replace));
}

// A notification has no id, and its fault goes to the editor's log.
void send_fault(const std::optional<Json>& id, Fault fault, const std::string& text) {
    if (id) {
        send({{"id", *id}, {"error", {{"code", fault}, {"message", text}}}});
    } else if (fault == Fault::parameters || fault == Fault::internal) {
        send({{"method", "window/logMessage"}, {"params", {{"type", 1}, {"message", text}}}});
    }
}

Json member(const Json& object, const char* path) {
    const Json::json_pointer pointer(path);
    return object.contains(pointer) ? object[pointer] : Json();
}

class Server {
public:
    explicit Server(Arch arch) : arch_(arch) {}

    Status serve() {
        while (!exited_) {
            compile_during_pause();
            const std::optional<std::string> body = channel_.receive();
            if (!body) {
                break;
            }
            take(*body);
        }
        return shut_down_ ? Status::fine : Status::kernel;
    }

private:
    using Handler = Json (Server::*)(const Json& parameters);

    static Handler handler_of(const std::string& method) {
        static const std::map<std::string, Handler> handlers{
            {"initialize", &Server::initialize},
            {"shutdown", &Server::shut_down},
            {"workspace/didChangeConfiguration", &Server::configure},
            {"textDocument/didOpen", &Server::open},
            {"textDocument/didChange", &Server::change},
            {"textDocument/didSave", &Server::outdate_all},  // it may be another file's sibling module
            {"workspace/didChangeWatchedFiles", &Server::outdate_all},
            {"textDocument/definition", &Server::find_definition},
            {"textDocument/didClose", &Server::close},
            {"textDocument/codeAction", &Server::answer<code_actions>},
            {"textDocument/inlayHint", &Server::answer<inlay_hints>},
            {"textDocument/hover", &Server::answer<hover>},
            {"textDocument/completion", &Server::complete}};
        const auto found = handlers.find(method);
        return found != handlers.end() ? found->second : nullptr;
    }

    void take(const std::string& body) {
        // Copying a value recurses, so what is nested absurdly is dropped as it is read.
        const auto is_shallow = [](int depth, Json::parse_event_t, Json&) { return depth < deepest_message; };
        const Json message = Json::parse(body, is_shallow, false);
        if (message.is_discarded()) {
            return send_fault(Json(), Fault::parse, "The message is not JSON.");
        }
        const std::optional<Json> id = message.contains("id") ? std::optional(message["id"]) : std::nullopt;
        if (member(message, "/method").is_string()) {
            dispatch(message["method"], member(message, "/params"), id);
        } else if (!message.contains("result") && !message.contains("error")) {
            send_fault(id.value_or(Json()), Fault::request, "The message has no method.");
        }
    }

    void dispatch(const std::string& method, const Json& parameters, const std::optional<Json>& id) {
        const Handler handler = handler_of(method);
        if (method == "exit") {
            exited_ = true;
        } else if (shut_down_) {
            send_fault(id, Fault::request, "The server has been shut down.");
        } else if (!initialized_ && method != "initialize") {
            send_fault(id, Fault::uninitialized, "`initialize` must come first.");
        } else if (handler == nullptr) {
            send_fault(id, Fault::method, "There is no method `" + method + "`.");
        } else {
            try {
                const Json result = (this->*handler)(parameters);
                if (id) {
                    send({{"id", *id}, {"result", result}});
                }
            } catch (const Json::exception& error) {
                send_fault(id, Fault::parameters, method + ": " + error.what());
            } catch (const std::exception& error) {
                send_fault(id, Fault::internal, method + ": " + error.what());
            }
        }
    }

    Json initialize(const Json& parameters) {
        initialized_ = true;
        refreshes_hints_ = member(parameters, "/capabilities/workspace/inlayHint/refreshSupport") == true;
        choose_arch(member(parameters, "/initializationOptions/arch"));
        const Json capabilities{{"positionEncoding", "utf-16"},
                                {"textDocumentSync", {{"openClose", true}, {"change", 2}, {"save", true}}},
                                {"codeActionProvider", {{"codeActionKinds", Json::array({"quickfix"})}}},
                                {"hoverProvider", true},
                                {"definitionProvider", true},
                                {"inlayHintProvider", true},
                                {"completionProvider", {{"triggerCharacters", Json::array({"."})}}}};
        return {{"capabilities", capabilities},
                {"serverInfo", {{"name", "warpglass"}, {"version", version()}}}};
    }

    Json shut_down(const Json& /*parameters*/) {
        shut_down_ = true;
        files_.clear();
        return nullptr;
    }

    void choose_arch(const Json& name) {
        try {
            arch_ =
                name.is_null() ? arch_ : parse_arch(name.is_string() ? name.get<std::string>() : name.dump());
        } catch (const UserError& error) {
            send({{"method", "window/showMessage"}, {"params", {{"type", 1}, {"message", error.what()}}}});
        }
    }

    Json configure(const Json& parameters) {
        choose_arch(member(parameters, "/settings/warpglass/arch"));
        return outdate_all(parameters);
    }

    Json outdate_all(const Json& /*parameters*/) {
        for (auto& file : files_) {
            file.second.analysis.reset();
        }
        if (refreshes_hints_ && !files_.empty()) {
            send({{"id", ++requests_}, {"method", "workspace/inlayHint/refresh"}});
        }
        return nullptr;
    }

    Json open(const Json& parameters) {
        const Json& item = parameters.at("textDocument");
        OpenFile file{Document(item.at("text").get<std::string>()), member(item, "/version")};
        files_.insert_or_assign(item.at("uri").get<std::string>(), std::move(file));
        return nullptr;
    }

    Json change(const Json& parameters) {
        if (const auto file = files_.find(uri_in(parameters)); file != files_.end()) {
            file->second.analysis.reset();
            file->second.version = member(parameters, "/textDocument/version");
            for (const Json& each : parameters.at("contentChanges")) {
                file->second.document.apply(each);
            }
            outdate_importers();
        }
        return nullptr;
    }

    Json close(const Json& parameters) {
        if (const auto closed = files_.extract(uri_in(parameters))) {
            publish(closed.key());
            for (const auto& module : closed.mapped().imported) {
                publish(module.first);
            }
            outdate_importers();
        }
        return nullptr;
    }

    template <Json (*answer_from)(const Document&, const Analysis&, const Json&)>
    Json answer(const Json& parameters) {
        const auto file = files_.find(uri_in(parameters));
        if (file == files_.end()) {
            return nullptr;
        }
        return answer_from(file->second.document, analysis_of(file->first, file->second, {}), parameters);
    }

    Json find_definition(const Json& parameters) {
        const auto file = files_.find(uri_in(parameters));
        if (file == files_.end()) {
            return nullptr;
        }
        const Document& document = file->second.document;
        const std::string path = path_of_uri(file->first);
        const auto [line, column] = document.place_of(parameters.at("position"));
        const std::optional<FileSpan> found =
            projects::find_definition(path, document.text(), line, column, open_texts());
        if (!found) {
            return nullptr;
        }
        return found->path == path ? Json{{"uri", file->first}, {"range", document.range_of(found->span)}}
                                   : location_of(*found, open_texts());
    }

    UnsavedModules open_texts() const {
        UnsavedModules texts;
        for (const auto& [uri, file] : files_) {
            texts[path_of_uri(uri)] = file.document.text();
        }
        return texts;
    }

    void outdate_importers() {
        const UnsavedModules texts = open_texts();
        const auto is_current = [&](const Report& report) { return are_current(report.modules, texts); };
        for (auto& [uri, file] : files_) {
            if (file.analysis && !std::ranges::all_of(*file.analysis, is_current)) {
                file.analysis.reset();
            }
        }
    }

    Json complete(const Json& parameters) {
        const auto file = files_.find(uri_in(parameters));
        return file != files_.end() ? completions(file->second.document, parameters) : Json();
    }

    static std::string uri_in(const Json& parameters) { return parameters.at("textDocument").at("uri"); }

    // A file's own diagnostics, and those that the files which import it have found there.
    void publish(const std::string& uri) const {
        Json parameters{{"uri", uri}, {"diagnostics", Json::array()}};
        Json& list = parameters["diagnostics"];
        for (const auto& [other, file] : files_) {
            const Json found = other == uri                  ? file.own
                               : file.imported.contains(uri) ? file.imported.at(uri)
                                                             : Json::array();
            list.insert(list.end(), found.begin(), found.end());
        }
        if (const auto file = files_.find(uri);
            file != files_.end() && file->second.version.is_number_integer()) {
            parameters["version"] = file->second.version;
        }
        send({{"method", "textDocument/publishDiagnostics"}, {"params", parameters}});
    }

    // As the editor spells it, if the file is open.
    std::string uri_of(const std::string& path) const {
        const auto open =
            std::ranges::find_if(files_, [&](const auto& file) { return path_of_uri(file.first) == path; });
        return open != files_.end() ? open->first : uri_of_path(path);
    }

    const Analysis& analysis_of(const std::string& uri, OpenFile& file, const Progress& progress) const {
        if (file.analysis) {
            return *file.analysis;
        }
        const std::string path = path_of_uri(uri);
        const UnsavedModules texts = open_texts();
        const Analysis& analysis =
            file.analysis.emplace(analyse(file.document, {.folder = path.empty() ? "" : folder_of(path),
                                                          .arch = arch_,
                                                          .progress = progress,
                                                          .unsaved_modules = texts,
                                                          .assumes_values = true,
                                                          .arch_follows_file = true,
                                                          .file = path}));
        file.own = diagnostics_of(file.document, analysis);
        std::map<std::string, Json> touched = std::exchange(file.imported, {});
        for (const auto& [module, list] : imported_diagnostics(uri, file.document, analysis, texts)) {
            touched[uri_of(module)] = file.imported[uri_of(module)] = list;
        }
        publish(uri);
        for (const auto& module : touched) {
            publish(module.first);
        }
        return analysis;
    }

    void compile_during_pause() {
        const auto is_outdated = [](const auto& file) { return !file.second.analysis; };
        if (std::ranges::none_of(files_, is_outdated) || channel_.has_input(pause_milliseconds)) {
            return;
        }
        for (auto& [uri, file] : files_) {
            try {
                analysis_of(uri, file, {.cancelled = [this] { return channel_.has_input(0); }});
            } catch (const Cancelled&) {
                return;
            } catch (const std::exception& error) {
                file.analysis.emplace();
                send_fault(std::nullopt, Fault::internal, uri + ": " + error.what());
            }
        }
    }

    Channel channel_;
    Arch arch_;
    std::map<std::string, OpenFile> files_;
    bool initialized_ = false;
    bool shut_down_ = false;
    bool exited_ = false;
    bool refreshes_hints_ = false;
    int requests_ = 0;
};

}  // namespace
}  // namespace warpglass::cli::lsp

warpglass::cli::Status warpglass::cli::lsp_command(const Options& options) {
    return lsp::Server(options.compile.arch).serve();
}
