// What clang's syntax tree says of a CUDA file: its outline, where its names are defined, and its matrix
// instructions. The JSON is described in docs/developing.md.
#include <clang/AST/RecursiveASTVisitor.h>
#include <clang/Basic/Version.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/LiteralSupport.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/JSON.h>

#include <map>

#include "app/clang_reader/invocation.h"
#include "app/clang_reader/matrix_opcodes.h"

namespace warpglass::clang_reader {
namespace {

using clang::SourceLocation;
namespace json = llvm::json;

// An asm statement or a wmma call.
struct Site {
    SourceLocation location;
    std::vector<std::string> opcodes;
    bool in_tree = false;  // false where clang dropped the statement for an error in it
};

struct Findings {
    json::Array outline;
    json::Array references;
    json::Array instructions;
    json::Array missing_headers;
    std::map<SourceLocation, Site> sites;
    unsigned errors = 0;
};

std::string as_utf8(llvm::StringRef text) {
    return json::isUTF8(text) ? text.str() : json::fixUTF8(text);
}

void add_reference(Findings& findings, const clang::SourceManager& sources, SourceLocation use, size_t bytes,
                   SourceLocation definition) {
    use = sources.getSpellingLoc(use);
    definition = sources.getFileLoc(definition);
    if (use.isValid() && definition.isValid() && sources.isWrittenInMainFile(use) &&
        sources.isWrittenInMainFile(definition)) {
        findings.references.push_back(json::Array{
            sources.getSpellingLineNumber(use), sources.getSpellingColumnNumber(use), bytes,
            sources.getSpellingLineNumber(definition), sources.getSpellingColumnNumber(definition)});
    }
}

// " m16n16k16" for a wmma call whose fragment's type is known.
std::string fragment_shape(const clang::CallExpr& call) {
    for (const clang::Expr* argument : call.arguments()) {
        const auto* type = llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(
            argument->getType()->getAsCXXRecordDecl());
        if (type == nullptr || type->getName() != "fragment" || type->getTemplateArgs().size() < 4) {
            continue;
        }
        std::string shape = " ";
        for (unsigned axis = 0; axis < 3; ++axis) {
            const clang::TemplateArgument& extent = type->getTemplateArgs()[axis + 1];
            if (extent.getKind() != clang::TemplateArgument::Integral) {
                return "";
            }
            shape += "mnk"[axis] + std::to_string(extent.getAsIntegral().getExtValue());
        }
        return shape;
    }
    return "";
}

// As a launch names it. Empty if it has none.
std::string dtype_of(clang::QualType type, const clang::ASTContext& context) {
    static const std::map<std::string, std::string> named{{"__half", "float16"},
                                                          {"__nv_bfloat16", "bfloat16"},
                                                          {"__nv_fp8_e4m3", "float8_e4m3"},
                                                          {"__nv_fp8_e5m2", "float8_e5m2"}};
    if (const clang::RecordDecl* record = type->getAsRecordDecl()) {
        const auto found = named.find(record->getNameAsString());
        return found != named.end() ? found->second : "";
    }
    if (type->isBooleanType() || !type->isArithmeticType()) {
        return type->isBooleanType() ? "bool" : "";
    }
    const char* const integer = type->isSignedIntegerOrEnumerationType() ? "int" : "uint";
    return (type->isFloatingType() ? "float" : integer) + std::to_string(context.getTypeSize(type));
}

bool has_layout(clang::QualType type) {
    const clang::RecordDecl* record = type->getAsRecordDecl();
    return record != nullptr && record->isCompleteDefinition() && !record->isInvalidDecl() &&
           !type->isDependentType();
}

json::Array parameters_of(const clang::FunctionDecl& kernel) {
    json::Array parameters;
    for (const clang::ParmVarDecl* parameter : kernel.parameters()) {
        const clang::QualType type = parameter->getType();
        const bool is_pointer = type->isPointerType();
        // A file with no includes declares CUtensorMap itself, under any name.
        const clang::ASTContext& context = kernel.getASTContext();
        const bool is_map = has_layout(type) && context.getTypeSizeInChars(type).getQuantity() == 128 &&
                            context.getTypeAlignInChars(type).getQuantity() >= 64;
        parameters.push_back(json::Object{
            {"name", parameter->getName().empty() ? "argument" + std::to_string(parameters.size())
                                                  : as_utf8(parameter->getName())},
            {"type", as_utf8(type.getAsString())},
            {"kind", is_map       ? "tensor_map"
                     : is_pointer ? "pointer"
                                  : "scalar"},
            {"dtype", dtype_of(is_pointer ? type->getPointeeType() : type, context)}});
    }
    return parameters;
}

// NOLINTBEGIN(readability-identifier-naming): clang finds the Visit functions by name.
class Reader : public clang::ASTConsumer, public clang::RecursiveASTVisitor<Reader> {
public:
    Reader(Findings& findings, const clang::SourceManager& sources)
        : findings_(findings), sources_(sources) {}

    void HandleTranslationUnit(clang::ASTContext& context) override {
        for (clang::Decl* declaration : context.getTranslationUnitDecl()->decls()) {
            if (!sources_.isInSystemHeader(sources_.getExpansionLoc(declaration->getLocation()))) {
                TraverseDecl(declaration);
            }
        }
        list_instructions();
    }

    bool VisitFunctionDecl(clang::FunctionDecl* function) {
        findings_.sites.erase(function->getLocation());  // it looked like a call
        if (function->doesThisDeclarationHaveABody()) {
            const bool is_kernel = function->hasAttr<clang::CUDAGlobalAttr>();
            add_symbol(*function, is_kernel ? "kernel" : "function",
                       is_kernel ? parameters_of(*function) : json::Array());
        }
        return true;
    }

    bool VisitTagDecl(clang::TagDecl* type) {
        if (type->isThisDeclarationADefinition() && type->getIdentifier() != nullptr) {
            add_symbol(*type, "type");
        }
        return true;
    }

    bool VisitDeclRefExpr(clang::DeclRefExpr* use) { return refer(use->getLocation(), use->getDecl()); }
    bool VisitMemberExpr(clang::MemberExpr* use) { return refer(use->getMemberLoc(), use->getMemberDecl()); }
    bool VisitTagTypeLoc(clang::TagTypeLoc use) { return refer(use.getNameLoc(), use.getDecl()); }
    bool VisitTypedefTypeLoc(clang::TypedefTypeLoc use) {
        return refer(use.getNameLoc(), use.getTypePtr()->getDecl());
    }

    bool VisitGCCAsmStmt(clang::GCCAsmStmt* statement) {
#if CLANG_VERSION_MAJOR < 21
        const std::string text = statement->getAsmString()->getString().str();
#else
        const std::string text = statement->getAsmString();
#endif
        findings_.sites[statement->getAsmLoc()] = {statement->getAsmLoc(), matrix_opcodes_in(text), true};
        return true;
    }

    bool VisitCallExpr(clang::CallExpr* call) {
        const auto* callee = llvm::dyn_cast<clang::DeclRefExpr>(call->getCallee()->IgnoreParenImpCasts());
        const auto site = findings_.sites.find(callee != nullptr ? callee->getLocation() : SourceLocation());
        if (site == findings_.sites.end()) {
            return true;
        }
        const std::string name = callee->getDecl()->getQualifiedNameAsString();
        if (name.starts_with("nvcuda::wmma::")) {
            site->second = {site->first, {name.substr(name.find("wmma")) + fragment_shape(*call)}, true};
        } else {
            findings_.sites.erase(site);  // the file's own function of that name
        }
        return true;
    }

private:
    void add_symbol(const clang::NamedDecl& symbol, const char* kind, json::Array parameters = {}) {
        const SourceLocation place = sources_.getExpansionLoc(symbol.getLocation());
        if (sources_.isWrittenInMainFile(place)) {
            findings_.outline.push_back(json::Object{{"name", as_utf8(symbol.getQualifiedNameAsString())},
                                                     {"kind", kind},
                                                     {"parameters", std::move(parameters)},
                                                     {"line", line_of(place)},
                                                     {"last_line", line_of(symbol.getEndLoc())}});
        }
    }

    bool refer(SourceLocation use, const clang::NamedDecl* target) {
        if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(target)) {
            target = function->isDefined() ? function->getDefinition() : target;
        }
        if (target->getIdentifier() != nullptr) {
            add_reference(findings_, sources_, use, target->getName().size(), target->getLocation());
        }
        return true;
    }

    void list_instructions() {
        std::vector<Site> sites;
        for (const auto& [location, site] : findings_.sites) {
            sites.push_back(site);
        }
        std::stable_sort(sites.begin(), sites.end(), [this](const Site& left, const Site& right) {
            return sources_.isBeforeInTranslationUnit(left.location, right.location);
        });
        for (const Site& site : sites) {
            const SourceLocation place = sources_.getExpansionLoc(site.location);
            const std::string header =
                sources_.isWrittenInMainFile(place) ? "" : as_utf8(sources_.getFilename(place));
            for (const std::string& opcode : site.opcodes) {
                findings_.instructions.push_back(json::Object{{"opcode", as_utf8(opcode)},
                                                              {"line", line_of(place)},
                                                              {"header", header},
                                                              {"in_tree", site.in_tree}});
            }
        }
    }

    unsigned line_of(SourceLocation place) const { return sources_.getExpansionLineNumber(place); }

    Findings& findings_;
    const clang::SourceManager& sources_;
};
// NOLINTEND(readability-identifier-naming)

// A statement that uses a type from a missing header never reaches the tree. So sites are first noted from
// the preprocessed tokens, and the tree then confirms or corrects each.
class SiteWatcher {
public:
    SiteWatcher(Findings& findings, clang::Preprocessor& preprocessor)
        : findings_(findings), preprocessor_(preprocessor) {}

    void operator()(const clang::Token& token) {
        if (token.is(clang::tok::kw_asm) && is_users(token)) {
            open_asm_ = token.getLocation();
        } else if (open_asm_.isValid() && token.is(clang::tok::string_literal)) {
            literals_.push_back(token);
        } else if (open_asm_.isValid() && (!literals_.empty() || token.is(clang::tok::semi))) {
            close_asm();
        } else if (token.is(clang::tok::l_paren) && previous_.is(clang::tok::identifier) && is_users(token)) {
            const std::string name = previous_.getIdentifierInfo()->getName().str();
            if (is_wmma_instruction(name)) {
                findings_.sites[previous_.getLocation()] = {previous_.getLocation(), {"wmma::" + name}};
            }
        }
        previous_ = token;
    }

private:
    bool is_users(const clang::Token& token) const {
        const clang::SourceManager& sources = preprocessor_.getSourceManager();
        return !sources.isInSystemHeader(sources.getExpansionLoc(token.getLocation()));
    }

    void close_asm() {
        if (!literals_.empty()) {
            const clang::StringLiteralParser text(literals_, preprocessor_);
            findings_.sites[open_asm_] = {open_asm_, matrix_opcodes_in(text.GetString())};
        }
        open_asm_ = {};
        literals_.clear();
    }

    Findings& findings_;
    clang::Preprocessor& preprocessor_;
    SourceLocation open_asm_;
    std::vector<clang::Token> literals_;
    clang::Token previous_{};
};

class MacrosAndHeaders : public clang::PPCallbacks {
public:
    MacrosAndHeaders(Findings& findings, const clang::SourceManager& sources)
        : findings_(findings), sources_(sources) {}

    bool FileNotFound(llvm::StringRef name) override {
        findings_.missing_headers.push_back(as_utf8(name));
        return true;  // read on without it
    }

    void MacroExpands(const clang::Token& name, const clang::MacroDefinition& macro, clang::SourceRange,
                      const clang::MacroArgs*) override {
        add_reference(findings_, sources_, name.getLocation(), name.getLength(),
                      macro.getMacroInfo()->getDefinitionLoc());
    }

private:
    Findings& findings_;
    const clang::SourceManager& sources_;
};

class IndexAction : public clang::ASTFrontendAction {
public:
    explicit IndexAction(std::optional<Findings>& findings) : findings_(findings) {}

protected:
    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                          llvm::StringRef) override {
        Findings& findings = findings_.emplace();
        clang::Preprocessor& preprocessor = compiler.getPreprocessor();
        preprocessor.addPPCallbacks(
            std::make_unique<MacrosAndHeaders>(findings, compiler.getSourceManager()));
        preprocessor.setTokenWatcher(SiteWatcher(findings, preprocessor));
        return std::make_unique<Reader>(findings, compiler.getSourceManager());
    }

    void EndSourceFileAction() override {
        findings_->errors = getCompilerInstance().getDiagnostics().getClient()->getNumErrors();
    }

private:
    std::optional<Findings>& findings_;
};

}  // namespace

int print_index(const Source& source) {
    std::optional<Findings> findings;
    run_clang(std::make_unique<IndexAction>(findings), source,
              {"-ferror-limit=0", "-fno-spell-checking", "-DWARPGLASS_INDEX"});
    if (!findings) {
        return 1;
    }
    llvm::outs() << json::Object{{"outline", std::move(findings->outline)},
                                 {"references", std::move(findings->references)},
                                 {"instructions", std::move(findings->instructions)},
                                 {"missing_headers", std::move(findings->missing_headers)},
                                 {"errors", findings->errors}}
                 << "\n";
    return 0;
}

}  // namespace warpglass::clang_reader
