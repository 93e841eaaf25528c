#include "core/project/definitions.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include "core/eval/project_files.h"
#include "core/syntax/parser.h"
#include "core/syntax/source.h"

namespace warpglass::projects {
namespace {

using syntax::Node;
using syntax::NodeKind;
using Nodes = std::vector<const Node*>;

// Modules may hand a name round in a ring.
constexpr int most_imports = 32;

struct Module {
    std::string path;
    std::shared_ptr<const syntax::Tree> tree;
};

// A module as a whole has no node.
struct Definition {
    const Module* module = nullptr;
    const Node* node = nullptr;
};

bool opens_a_scope(const Node& node) {
    return node.kind == NodeKind::function || node.kind == NodeKind::lambda ||
           node.kind == NodeKind::class_type || node.kind == NodeKind::comprehension;
}

// What the node gives values to.
Nodes targets_of(const Node& node) {
    switch (node.kind) {
    case NodeKind::assign:
        return {node.children.begin(), node.children.end() - 1};
    case NodeKind::annotated:
    case NodeKind::for_loop:
    case NodeKind::for_clause:
    case NodeKind::walrus:
        return {node.children[0]};
    case NodeKind::with_item:
        return node.children[1] != nullptr ? Nodes{node.children[1]} : Nodes{};
    default:
        return {};
    }
}

// A name, or with `kind` an attribute, within a pattern of them.
const Node* named_in(const Nodes& targets, const std::string& name, NodeKind kind) {
    for (const Node* target : targets) {
        const bool is_pattern = target->kind == NodeKind::tuple || target->kind == NodeKind::list ||
                                target->kind == NodeKind::starred;
        if (const Node* found = is_pattern ? named_in(target->children, name, kind) : target;
            found != nullptr && found->kind == kind && found->text == name) {
            return found;
        }
    }
    return nullptr;
}

class Search {
public:
    Search(const std::string& path, const std::string& text, const UnsavedModules& unsaved)
        : unsaved_(unsaved), main_(modules_[path] = {path, syntax::parse_file(text)}) {}

    std::optional<Definition> at(int line, int column) {
        const std::pair place(line, column);
        Nodes around;
        for (const Node* statement : main_.tree->statements) {
            syntax::walk(*statement, [&](const Node& node) {
                if (std::pair(node.span.line, node.span.column) <= place &&
                    place <= std::pair(node.span.end_line, node.span.end_column)) {
                    around.push_back(&node);
                }
                return true;
            });
        }
        if (around.empty()) {
            return std::nullopt;
        }
        std::ranges::copy_if(around, std::back_inserter(scopes_),
                             [](const Node* node) { return opens_a_scope(*node); });
        const Node& inner = *around.back();
        if (inner.kind == NodeKind::alias) {
            return imported(main_, **std::next(around.rbegin()), inner, true);
        }
        return inner.kind == NodeKind::import_from ? module_of(main_, inner.text) : meaning_of(inner);
    }

private:
    std::optional<Definition> meaning_of(const Node& node) {
        if (node.kind == NodeKind::name) {
            for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
                const bool is_seen = (*scope)->kind != NodeKind::class_type || scope == scopes_.rbegin();
                if (const auto found =
                        is_seen ? bound_in(main_, (*scope)->children, node.text) : std::nullopt) {
                    return found;
                }
            }
            return bound_in(main_, main_.tree->statements, node.text);
        }
        if (node.kind == NodeKind::call) {
            return meaning_of(node[0]);
        }
        const std::optional<Definition> owner =
            node.kind == NodeKind::attribute ? type_of(meaning_of(node[0])) : std::nullopt;
        return owner ? member_of(*owner, node.text) : std::nullopt;
    }

    // A parameter stands for the class that annotates it, and `self` for its own.
    std::optional<Definition> type_of(const std::optional<Definition>& value) {
        if (!value || value->node == nullptr || value->node->kind != NodeKind::parameter) {
            return value;
        }
        const Node* annotation = value->node->children[0];
        if (annotation != nullptr && annotation->kind == NodeKind::name) {
            return bound_in(main_, main_.tree->statements, annotation->text);
        }
        const auto own = std::ranges::find(scopes_, NodeKind::class_type, &Node::kind);
        return value->node->text == "self" && own != scopes_.end() ? std::optional(Definition{&main_, *own})
                                                                   : std::nullopt;
    }

    std::optional<Definition> member_of(const Definition& owner, const std::string& name) {
        const Module& module = *owner.module;
        if (owner.node == nullptr) {
            const std::optional<Definition> found = bound_in(module, module.tree->statements, name);
            return found || !module.path.ends_with("__init__.py") ? found : module_of(module, "." + name);
        }
        if (owner.node->kind != NodeKind::class_type || ++imports_ > most_imports) {
            return std::nullopt;
        }
        std::optional<Definition> found = bound_in(module, owner.node->children, name);
        syntax::walk(*owner.node, [&](const Node& node) {
            const Node* field = found ? nullptr : named_in(targets_of(node), name, NodeKind::attribute);
            found = field != nullptr ? Definition{&module, field} : found;
            return !found;
        });
        const Node* bases = owner.node->children[0];
        for (const Node* base : bases != nullptr ? bases->children : Nodes{}) {
            const bool is_named =
                !found && base != nullptr && base->kind == NodeKind::name && base->text != owner.node->text;
            if (const auto parent =
                    is_named ? bound_in(module, module.tree->statements, base->text) : std::nullopt) {
                found = member_of(*parent, name);
            }
        }
        return found;
    }

    // The first binding in these parts of one scope.
    std::optional<Definition> bound_in(const Module& module, const Nodes& parts, const std::string& name) {
        std::optional<Definition> found;
        const auto visit = [&](const Node& node) {
            found = found ? found : bound_by(module, node, name);
            return !found && !opens_a_scope(node);
        };
        for (const Node* part : parts) {
            if (part != nullptr) {
                syntax::walk(*part, visit);
            }
        }
        return found;
    }

    std::optional<Definition> bound_by(const Module& module, const Node& node, const std::string& name) {
        const bool is_parameter =
            node.kind >= NodeKind::parameter && node.kind <= NodeKind::options_parameter;
        if ((is_parameter || node.kind == NodeKind::function || node.kind == NodeKind::class_type) &&
            node.text == name) {
            return Definition{&module, &node};
        }
        if (const Node* target = named_in(targets_of(node), name, NodeKind::name)) {
            return Definition{&module, target};
        }
        for (const Node* alias :
             node.kind == NodeKind::import || node.kind == NodeKind::import_from ? node.children : Nodes{}) {
            const bool is_renamed = alias->children[0] != nullptr;
            if ((is_renamed ? (*alias)[0].text : alias->text.substr(0, alias->text.find('.'))) == name) {
                return imported(module, node, *alias, is_renamed).value_or(Definition{&module, alias});
            }
            if (const auto all = alias->text == "*" ? module_of(module, node.text) : std::nullopt) {
                if (const auto found = member_of(*all, name)) {
                    return found;
                }
            }
        }
        return std::nullopt;
    }

    // `import a.b` binds `a`, unless `whole`.
    std::optional<Definition> imported(const Module& module, const Node& statement, const Node& alias,
                                       bool whole) {
        if (statement.kind == NodeKind::import) {
            return module_of(module, whole ? alias.text : alias.text.substr(0, alias.text.find('.')));
        }
        const std::optional<Definition> from = module_of(module, statement.text);
        const std::optional<Definition> found =
            from && from->module != &module ? member_of(*from, alias.text) : std::nullopt;
        return found ? found
                     : module_of(module,
                                 statement.text + (statement.text.ends_with('.') ? "" : ".") + alias.text);
    }

    std::optional<Definition> module_of(const Module& importer, const std::string& name) {
        if (importer.path.empty() || ++imports_ > most_imports) {
            return std::nullopt;
        }
        const std::string folder = std::filesystem::path(importer.path).parent_path();
        for (const std::string& path : places_of_module(name, folder, folder, Reach::project)) {
            ModuleFiles unwatched;
            if (const std::optional<std::string> bytes = read_module(path, unsaved_, unwatched)) {
                const auto [known, is_new] = modules_.try_emplace(path, Module{path});
                known->second.tree =
                    is_new ? syntax::parse_file(decode_source(*bytes).text) : known->second.tree;
                return Definition{&known->second};
            }
        }
        return std::nullopt;
    }

    const UnsavedModules& unsaved_;
    std::map<std::string, Module> modules_;
    const Module& main_;
    Nodes scopes_;  // around the name, the outermost first
    int imports_ = 0;
};

}  // namespace

std::optional<FileSpan> find_definition(const std::string& path, const std::string& text, int line,
                                        int column, const UnsavedModules& unsaved) {
    try {
        Search search(path, text, unsaved);
        const std::optional<Definition> found = search.at(line, column);
        if (!found) {
            return std::nullopt;
        }
        const Span start = found->node != nullptr ? found->node->span : Span{1, 1};
        return FileSpan{found->module->path, {start.line, start.column, start.line, start.column}};
    } catch (const UserError&) {
        return std::nullopt;  // a file on the way is not text, or is too large
    }
}

}  // namespace warpglass::projects
