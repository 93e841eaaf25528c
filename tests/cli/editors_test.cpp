// `lsp` and `check --format sarif`, from outside.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "core/device/child_process.h"
#include "core/device/toolkit.h"
#include "tests/core/device/scratch_folder.h"

namespace warpglass {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;

// Its gemm is on line 11, after a character that takes four bytes and two UTF-16 units. No int8 multiply
// covers a depth of 40.
constexpr const char* shallow = R"(# warpglass: depth=40
import tilelang.language as T
def product(depth, rows=64):
    @T.prim_func
    def main(A: T.Tensor((rows, depth), "int8"), C: T.Tensor((rows, rows), "int32")):
        with T.Kernel(1, threads=128):
            a, b = T.alloc_shared((rows, depth), "int8"), T.alloc_shared((rows, depth), "int8")
            c = T.alloc_fragment((rows, rows), "int32")
            T.copy(A, a); T.copy(A, b)
            T.clear(c)
            note = "🙂"; T.gemm(a, b, c, transpose_B=True)
            T.copy(c, C)
    return main
)";

std::string program() {
    return sibling_program("warpglass-cli").value();
}

Json place(int line, int character) {
    return {{"line", line}, {"character", character}};
}

class Lsp : public testing::Test {
protected:
    Lsp() { send("initialize", {{"initializationOptions", {{"arch", "sm_89"}}}}, 0); }

    void send_body(const std::string& body) {
        input_ += "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;
    }

    void send(const std::string& method, const Json& parameters, const Json& id = {}) {
        Json message{{"jsonrpc", "2.0"}, {"method", method}, {"params", parameters}};
        if (!id.is_null()) {
            message["id"] = id;
        }
        send_body(message.dump());
    }

    void about(const std::string& method, Json parameters, const Json& id = {}) {
        parameters["textDocument"]["uri"] = uri_;
        send("textDocument/" + method, parameters, id);
    }

    void open(const std::string& text) {
        about("didOpen", {{"textDocument", {{"text", text}, {"version", 1}}}});
    }

    // The replies by their ids, and the lists of diagnostics in order.
    void finish() {
        send("shutdown", {}, "last");
        send("exit", {});
        const ProgramResult result = run_program({program(), "lsp"}, input_, 120);
        EXPECT_EQ(result.status, 0) << result.errors;
        for (size_t at = 0; at < result.output.size();) {
            const size_t bytes =
                std::stoul(result.output.substr(at + std::string_view("Content-Length:").size(), 12));
            at = result.output.find("\r\n\r\n", at) + 4;
            const Json message = Json::parse(result.output.substr(at, bytes));
            at += bytes;
            if (message.contains("id")) {
                replies_[message["id"].dump()] = message;
            } else if (message["method"] == "textDocument/publishDiagnostics") {
                published_.push_back(message["params"]["diagnostics"]);
            }
        }
    }

    std::string uri_ = "file:///nowhere/k.py";
    std::string input_;
    Json replies_;
    std::vector<Json> published_;
    const Json everything_{{"start", place(0, 0)}, {"end", place(99, 0)}};
};

TEST_F(Lsp, CountsInUtf16AndFollowsEdits) {
    open(shallow);
    about("codeAction", {{"range", everything_}}, 1);
    const Json value{{"range", {{"start", place(0, 19)}, {"end", place(0, 99)}}}, {"text", "64\r\n"}};
    const Json smile{{"range", {{"start", place(11, 20)}, {"end", place(11, 22)}}}, {"text", "é"}};
    about("didChange", {{"contentChanges", {value, smile}}});
    about("inlayHint", {{"range", {{"start", place(11, 0)}, {"end", place(11, 1)}}}}, 2);
    about("hover", {{"position", place(7, 36)}}, 3);
    about("completion", {{"position", place(10, 14)}}, 4);
    finish();
    ASSERT_EQ(published_.size(), 2);
    EXPECT_EQ(published_[0][0]["code"], "gemm-k");
    EXPECT_EQ(published_[0][0]["range"], (Json{{"start", place(10, 25)}, {"end", place(10, 58)}}));
    EXPECT_EQ(replies_["1"]["result"][0]["edit"]["changes"][uri_][0]["range"],
              (Json{{"start", place(0, 19)}, {"end", place(0, 21)}}));
    EXPECT_EQ(published_[1], Json::array());
    EXPECT_EQ(replies_["2"]["result"][0]["position"], place(11, 57));
    EXPECT_THAT(replies_["3"]["result"]["contents"]["value"], HasSubstr("`rows = 64`, from its default"));
    EXPECT_THAT(replies_["4"]["result"].dump(), HasSubstr(R"("label":"alloc_shared")"));
}

TEST_F(Lsp, SurvivesMalformedMessages) {
    input_ += "noise\r\n\r\nContent-Length: many\r\n\r\n{}";
    for (const std::string& body : {std::string("{\"id\":"), std::string("\xFF"), std::string("[]"),
                                    std::string("7"), std::string(100000, '[') + std::string(100000, ']')}) {
        send_body(body);
    }
    send("textDocument/didOpen", {{"textDocument", 3}});
    open(shallow);
    about("hover", {{"position", "here"}}, 1);
    send("no/such", {}, 2);
    about("hover", {{"position", place(-5, 1 << 30)}}, 3);
    finish();
    EXPECT_EQ(replies_["1"]["error"]["code"], -32602);
    EXPECT_EQ(replies_["2"]["error"]["code"], -32601);
    EXPECT_TRUE(replies_["3"].contains("result"));
    EXPECT_TRUE(replies_["null"].contains("error"));
    EXPECT_EQ(published_.at(0).size(), 1);
}

TEST_F(Lsp, FollowsAnImportedModule) {
    const ScratchFolder folder;
    const std::string module = "file://" + folder.write("parts.py", "def value():\n    return wrong\n");
    uri_ = "file://" + folder.path() + "/k.py";
    open(
        "import tilelang.language as T\nfrom parts import value\n@T.prim_func\ndef main(A: T.Tensor((1,), "
        "'int32')):\n    with T.Kernel(1):\n        A[0] = value()\n");
    about("definition", {{"position", place(5, 16)}}, 1);
    about("inlayHint", {{"range", everything_}}, 2);
    send("textDocument/didOpen",
         {{"textDocument", {{"uri", module}, {"text", "def value():\n    return wrong\n"}}}});
    send("textDocument/didChange", {{"textDocument", {{"uri", module}}},
                                    {"contentChanges", {{{"text", "def value():\n    return 1\n"}}}}});
    about("inlayHint", {{"range", everything_}}, 3);
    finish();
    EXPECT_EQ(replies_["1"]["result"]["uri"], module);
    ASSERT_GE(published_.size(), 4);
    EXPECT_EQ(published_[0][0]["relatedInformation"][0]["location"]["uri"], module);
    EXPECT_EQ(published_[1][0]["range"]["start"], place(1, 11));
    EXPECT_EQ(published_[1][0]["relatedInformation"][0]["location"]["range"]["start"], place(5, 15));
    EXPECT_EQ(published_[2], Json::array());
    EXPECT_EQ(published_[3], Json::array());
}

TEST_F(Lsp, IsSilentAboutOtherPython) {
    for (const char* text : {"def f(:\n", "import tilelang\nprint(tilelang.version)\n"}) {
        open(text);
        about("inlayHint", {{"range", everything_}}, 1);
    }
    finish();
    EXPECT_EQ(published_, (std::vector{Json::array(), Json::array()}));
}

TEST(Neovim, ShowsADiagnosticAndAppliesItsFix) {
    if (run_program({"sh", "-c", "command -v nvim"}, "", 60).status != 0) {
        GTEST_SKIP() << "needs nvim";
    }
    const ScratchFolder folder;
    const ProgramResult result =
        run_program({"env", "-C", folder.path(), "HOME=" + folder.path(), "SERVER=" + program(), "nvim",
                     "--headless", "--clean", "-n", folder.write("a kernel.py", shallow), "-S",
                     std::string(WARPGLASS_SOURCE_DIR) + "/tests/cli/neovim_client.lua"},
                    "", 300);
    Json seen = Json::parse(result.output);
    ASSERT_FALSE(seen.contains("failure")) << seen;
    EXPECT_EQ(seen["code"], "gemm-k");
    EXPECT_EQ(seen["marked"], "T.gemm(a, b, c, transpose_B=True)");
    EXPECT_EQ(seen["first_line"], "# warpglass: depth=32");
    EXPECT_EQ(seen["hint"], "mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32");
    EXPECT_THAT(seen["hover"], testing::AllOf(HasSubstr("T.gemm("), HasSubstr("m16n8k32")));
}

TEST(Sarif, HasRelativeUrisRegionsAndFixes) {
    const ScratchFolder folder;
    folder.write("src/a b.py", shallow);
    folder.write("src/other.py", "print(\n");
    const auto check = [&](const std::string& second, int status) {
        const ProgramResult result = run_program({"env", "-C", folder.path(), program(), "check", "--format",
                                                  "sarif", "--arch", "sm_89", "./src", second},
                                                 "", 120);
        EXPECT_EQ(result.status, status) << result.errors;
        return Json::parse(result.output)["runs"][0];
    };
    const Json run = check(folder.write("top.py", shallow), 1);
    ASSERT_EQ(run["results"].size(), 2);
    const Json& result = run["results"][0];
    const Json& where = result["locations"][0]["physicalLocation"];
    EXPECT_EQ(run["tool"]["driver"]["rules"], Json::parse(R"([{"id": "gemm-k"}])"));
    EXPECT_EQ(result["level"], "error");
    EXPECT_EQ(where["artifactLocation"]["uri"], "src/a%20b.py");
    EXPECT_EQ(where["region"],
              (Json{{"startLine", 11}, {"startColumn", 25}, {"endLine", 11}, {"endColumn", 58}}));
    EXPECT_EQ(result["fixes"][0]["artifactChanges"][0]["replacements"][0]["insertedContent"]["text"], "32");
    EXPECT_EQ(run["results"][1]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "top.py");
    EXPECT_EQ(check("absent.py", 2)["invocations"][0]["executionSuccessful"], false);
}

}  // namespace
}  // namespace warpglass
