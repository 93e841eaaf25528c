#include "core/eval/kernels/parameters.h"

#include <algorithm>
#include <cctype>

#include "core/eval/kernels/comment_entries.h"
#include "core/eval/kernels/outline.h"
#include "core/eval/python/classes.h"
#include "core/eval/python/evaluate.h"
#include "core/syntax/literals.h"
#include "core/syntax/parser.h"
#include "core/syntax/source.h"

namespace warpglass::eval {
namespace {

bool spells_word(const std::string& text, const std::string& word) {
    const auto is_letter = [&](size_t at) {
        return at < text.size() &&
               (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
    };
    for (size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) {
        if (!is_letter(at - 1) && !is_letter(at + word.size())) {
            return true;
        }
    }
    return false;
}

Value bare_word(Interpreter& in, const std::string& word) {
    if (word == "true" || word == "false") {
        return truth_value(word == "true");  // as a string, either would count as true
    }
    return word == "inf" || word == "nan" ? real(syntax::real_value(word).value_or(0)) : in.text(word);
}

bool is_object(const Value& value) {
    return value.kind == Kind::record || value.kind == Kind::function;
}

std::string shown(const Value& value) {
    const auto* record = value.as<Record>();
    return record == nullptr              ? repr(value)
           : is_enumeration_member(value) ? record->type + "." + to_display(record->fields.at("name").value)
           : is_class(value)              ? to_display(record->fields.at("__name__").value)
                                          : record->type + "(...)";
}

// Of a kernel or its factory: an argument, or a size that it names.
bool is_parameter_in(const syntax::Tree& tree, const std::string& name) {
    bool found = false;
    for (const Node* statement : tree.statements) {
        const bool counts = statement->kind == NodeKind::function && builds_a_kernel(*statement);
        syntax::walk(*statement, [&](const Node& node) {
            const bool names_sizes =
                node.kind == NodeKind::call && node.children.size() > 1 && node[1].kind == NodeKind::string &&
                (node[0].text == "const" || node[0].text == "dynamic" || node[0].text == "symbolic");
            const bool is_argument =
                node.kind == NodeKind::parameter || node.kind == NodeKind::keyword_parameter;
            found = found || (counts && is_argument && node.text == name) ||
                    (names_sizes && spells_word(node[1].text, name));
            return !found;
        });
    }
    return found;
}

// Bare words are strings, and `T.float16` and `torch.float16` are dtypes. A call, a lambda or a class's
// member sees the file's own names instead.
Value evaluate_setting(Interpreter& in, const std::string& text, Module* file) {
    Module* module = in.create(Module{.tree = syntax::parse_file(decode_source(text).text)});
    const std::vector<const Node*>& statements = module->tree->statements;
    if (!module->tree->errors.empty() || statements.size() != 1 ||
        statements[0]->kind != NodeKind::expression) {
        const auto is_letter = [](unsigned char letter) { return std::isalpha(letter) != 0; };
        // Python's keywords are bare words too.
        return !text.empty() && std::ranges::all_of(text, is_letter) ? in.text(text) : in.unknown(text);
    }
    Frame frame{.environment = &module->globals, .module = module};
    const Temporarily<Frame*> entered(in.frame, &frame);
    const Node& expression = (*statements[0])[0];
    const bool is_of_a_class = file != nullptr && expression.kind == NodeKind::attribute &&
                               file->globals.names.contains(expression[0].text) &&
                               is_class(file->globals.names.at(expression[0].text).value);
    if (is_of_a_class ||
        (file != nullptr && (expression.kind == NodeKind::call || expression.kind == NodeKind::lambda))) {
        module->globals.parent = &file->globals;
        module->star_imports = file->star_imports;
        return evaluate(in, expression);
    }
    syntax::walk(expression, [&](const Node& node) {
        if (node.kind == NodeKind::name) {
            bind_name(in, node.text, bare_word(in, node.text));
        } else if (node.kind == NodeKind::attribute && node[0].kind == NodeKind::name) {
            bind_name(in, node[0].text, resolve_import(in, "tilelang.language"));
            return false;
        }
        return true;
    });
    return evaluate(in, expression);
}

}  // namespace

void Parameters::read_comments(const syntax::Tree& tree) {
    for (const syntax::Comment& comment : tree.comments) {
        for (const std::string_view part :
             comment_entries(comment.text).value_or(std::vector<std::string_view>())) {
            const std::string entry(part);
            const size_t sign = entry.find('=');
            if (sign == std::string::npos || sign == 0 || sign + 1 == entry.size()) {
                in_.span = comment.span;
                in_.warn(say("`{0}` is not of the form NAME=VALUE, and is not used.", entry));
            } else {
                commented_.emplace(entry.substr(0, sign), Written{entry.substr(sign + 1), comment.span});
            }
        }
    }
}

Value Parameters::parse(const std::string& name, const Written& written) {
    const Value value = in_.tolerate([&] { return evaluate_setting(in_, written.text, file); });
    if (is_literal(value) || value.kind == Kind::sequence || is_object(value)) {
        return value;
    }
    Message message =
        say("The value `{0}` of `{1}` is not a Python literal. Write a number, a word, a quoted "
            "string or a list.",
            written.text, name);
    if (const auto* failed = value.as<Opaque>(); failed != nullptr && failed->cause) {
        message = say("The value `{0}` of `{1}` cannot be computed: {2}", written.text, name,
                      failed->cause->message);
    }
    refuse(written.span.line == 0 ? Code::usage : Code::syntax, written.span, std::move(message));
}

// The user did not write it, so one that cannot be computed is no error.
std::optional<Value> Parameters::proposed(const Settings& proposals, const std::string& name) {
    const auto found = proposals.find(name);
    if (found == proposals.end() || found->second.empty()) {
        return std::nullopt;
    }
    const Value value = in_.tolerate([&] { return evaluate_setting(in_, found->second, file); });
    return value.kind == Kind::opaque ? std::nullopt : std::optional(value);
}

std::optional<Parameters::Written> Parameters::written_for(const std::string& name) const {
    if (const auto setting = in_.options.settings.find(name); setting != in_.options.settings.end()) {
        return Written{setting->second};
    }
    const auto comment = commented_.find(name);
    return comment != commented_.end() ? std::optional(comment->second) : std::nullopt;
}

std::pair<std::optional<Value>, ParameterSource> Parameters::look_for(const std::string& name,
                                                                      const std::optional<Value>& fallback) {
    if (const std::optional<Written> written = written_for(name)) {
        return {parse(name, *written),
                in_.options.settings.contains(name) ? ParameterSource::set : ParameterSource::comment};
    }
    const auto passed = offered.find(name);
    if (passed == offered.end() || !in_.options.caller.empty()) {
        if (const std::optional<Value> from_project = proposed(in_.options.from_project, name)) {
            return {from_project, ParameterSource::project};
        }
        // The launcher passes what only running it could give, so the default is a mere guess.
        if (!in_.options.caller.empty() && in_.options.from_project.contains(name) && fallback &&
            is_literal(*fallback) && !in_.options.assumed.contains(name)) {
            return {std::nullopt, ParameterSource::missing};
        }
    }
    if (passed != offered.end()) {
        return {passed->second, ParameterSource::call};
    }
    if (const std::optional<Value> assumed = proposed(in_.options.assumed, name)) {
        return {assumed, ParameterSource::assumed};
    }
    return {fallback, fallback ? ParameterSource::default_value : ParameterSource::missing};
}

bool Parameters::is_chosen(const std::string& name) const {
    return std::any_of(chosen.begin(), chosen.end(),
                       [&](const Parameter& parameter) { return parameter.name == name; });
}

Value Parameters::choose(const std::string& name, const std::optional<Value>& fallback) {
    if (in_.surveying) {
        return in_.unknown(name);
    }
    const bool is_new = !is_chosen(name);
    if (const auto passed = offered.find(name); !is_new && passed != offered.end()) {
        return passed->second;  // an outer factory computed it
    }
    const auto [found, source] = look_for(name, fallback);
    if (!is_new && !found && values_.contains(name)) {
        return values_.at(name);
    }
    Value value = found ? *found : in_.unknown(name);
    if (is_new) {
        // An object has no literal, so its text stands for it.
        const Settings& proposals =
            source == ParameterSource::assumed ? in_.options.assumed : in_.options.from_project;
        std::optional<Written> written = is_object(value) ? written_for(name) : std::nullopt;
        if (is_object(value) && source >= ParameterSource::project) {
            written = Written{proposals.at(name)};
        }
        chosen.push_back({name, written ? written->text : (found ? shown(value) : ""), source});
        if (!found && fallback) {
            chosen.back().guess.values = {repr(*fallback)};
        }
    }
    const bool has_fields = value.kind == Kind::record && !is_enumeration_member(value) && !is_class(value);
    value = has_fields ? with_fields(name, value, source) : value;
    const auto kept = values_.insert_or_assign(name, value).first;
    kept->second.parameter = &kept->first;
    return kept->second;
}

// Each field that is a whole number, or that a setting names, is a parameter too: `cfg.block_M`.
Value Parameters::with_fields(const std::string& name, Value object, ParameterSource source) {
    const auto fields = [&] {
        const Names& names = object.as<Record>()->fields;
        return std::map(names.begin(), names.end());
    };
    std::vector<Argument> assigned;
    for (const auto& [field, binding] : fields()) {
        if (written_for(name + "." + field)) {
            const Argument changed{field, choose(name + "." + field)};
            if (const std::optional<Value> again = made_again_with(in_, object, changed)) {
                object = *again;
            } else {
                assigned.push_back(changed);
            }
        }
    }
    for (const Argument& changed : assigned) {
        object.as<Record>()->fields[changed.name].value = changed.value;
        if (computes_its_fields(object)) {
            in_.warn(
                say("`{0}` is no argument of the constructor, so it is assigned afterwards. What the "
                    "constructor computed from it has not changed.",
                    name + "." + changed.name));
        }
    }
    for (const auto& [field, binding] : fields()) {
        const std::string whole_name = name + "." + field;
        if (binding.value.kind == Kind::integer && !field.starts_with('_') && !is_chosen(whole_name)) {
            chosen.push_back({whole_name, repr(binding.value), source});
            object.as<Record>()->fields[field].value.parameter =
                &values_.insert_or_assign(whole_name, binding.value).first->first;
        }
    }
    return object;
}

// A kernel's parameter of the same name keeps the setting for itself.
Value Parameters::constant(const std::string& name, const Value& value) {
    const bool is_definition = value.kind == Kind::function || value.kind == Kind::native ||
                               value.kind == Kind::module || is_class(value);
    if (is_definition || !written_for(name) || is_parameter_in(*file->tree, name)) {
        return value;
    }
    const Temporarily<bool> for_real(in_.surveying, false);
    return choose(name);
}

void Parameters::take_recipes(const tile::Program& program) {
    for (const BufferRef& tensor : program.tensors) {
        if (const auto recipe = in_.options.settings.find(tensor->name);
            recipe != in_.options.settings.end() && recipe->second.find_first_of("[(") != std::string::npos &&
            !is_chosen(tensor->name)) {
            chosen.push_back({tensor->name, recipe->second, ParameterSource::set, true});
        }
    }
}

Var Parameters::dynamic_size(const std::string& name, DType dtype) {
    for (const Var& size : dynamic_sizes_) {
        if (size->name == name) {
            return size;
        }
    }
    in_.step(static_cast<int64_t>(dynamic_sizes_.size()));
    return dynamic_sizes_.emplace_back(
        std::make_shared<Variable>(Variable{name, dtype, {0, max_dynamic_size}}));
}

void Parameters::choose_at_launch(const Variable& scalar, const std::optional<Value>& fallback) {
    auto [found, source] = look_for(scalar.name, fallback);
    if (found && !found->is_number() && source >= ParameterSource::call) {
        found.reset();
        source = ParameterSource::missing;
    }
    if (!is_chosen(scalar.name)) {
        chosen.push_back({scalar.name, found ? repr(*found) : "", source, true});
    }
    if (!found) {
        return;
    }
    const bool fits = is_float(scalar.dtype) ? found->is_number()
                                             : found->is_whole() && found->integer >= scalar.bounds.low &&
                                                   found->integer <= scalar.bounds.high;
    if (!fits) {
        refuse(source == ParameterSource::set ? Code::usage : Code::evaluation,
               source == ParameterSource::set ? Span{} : in_.span,
               is_float(scalar.dtype) ? say("`{0}` must be a number, not {1}.", scalar.name, describe(*found))
                                      : say("`{0}` must be an integer from {1} to {2}, not {3}.", scalar.name,
                                            scalar.bounds.low, scalar.bounds.high, describe(*found)));
    }
    scalar_values[scalar.name] = to_expr(in_, *found, scalar.dtype)->bits;
}

void Parameters::reject_default(const std::string& name) {
    if (const auto parameter = std::ranges::find(chosen, name, &Parameter::name);
        parameter != chosen.end() && parameter->source == ParameterSource::default_value) {
        *parameter = {name};
    }
}

std::vector<std::string> Parameters::missing() const {
    std::vector<std::string> names;
    for (const Parameter& parameter : chosen) {
        if (parameter.source == ParameterSource::missing && !parameter.binds_at_launch) {
            names.push_back(parameter.name);
        }
    }
    return names;
}

void Parameters::refuse_unknown_settings(const std::string& kernel, const std::string& text,
                                         bool all_known) const {
    std::vector<std::string> names;
    for (const Parameter& parameter : chosen) {
        names.push_back(parameter.name);
    }
    for (const auto& setting : in_.options.settings) {
        const std::string& name = setting.first;
        const bool is_size = std::any_of(dynamic_sizes_.begin(), dynamic_sizes_.end(),
                                         [&](const Var& size) { return size->name == name; });
        if (is_chosen(name) || is_size || (!all_known && spells_word(text, name))) {
            continue;
        }
        if (const std::string nearest = nearest_name(name, names); !nearest.empty()) {
            refuse(Code::usage, {},
                   say("`{0}` has no parameter `{1}`. Did you mean `{2}`?", kernel, name, nearest));
        }
        refuse(Code::usage, {},
               names.empty() ? say("`{0}` has no parameters, so `{1}` cannot be set.", kernel, name)
                             : say("`{0}` has no parameter `{1}`. It has {2}.", kernel, name, join(names)));
    }
}

void Parameters::warn_of_unused_comments(const tile::Program& program) {
    for (const auto& [name, written] : commented_) {
        const auto is_named = [&wanted = name](const BufferRef& tensor) { return tensor->name == wanted; };
        if (in_.kernels.size() == 1 && !is_chosen(name) &&
            std::none_of(program.tensors.begin(), program.tensors.end(), is_named)) {
            in_.span = written.span;
            in_.warn(say("`{0}` has no parameter `{1}`, so this value is not used.", program.name, name));
        }
    }
}

}  // namespace warpglass::eval
