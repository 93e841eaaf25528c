#include "core/eval/kernels/survey.h"

#include <algorithm>

#include "core/eval/kernels/outline.h"
#include "core/eval/python/classes.h"
#include "core/eval/python/evaluate.h"

namespace warpglass::eval {
namespace {

constexpr size_t max_recorded_calls = 1000;
constexpr size_t max_variants = 64;
constexpr size_t max_configurations = 4096;

bool is_entry_point(const Node& statement) {
    if (statement.kind != NodeKind::function ||
        (statement.text != "main" && !statement.text.starts_with("test") &&
         !statement.text.starts_with("run_"))) {
        return false;
    }
    const std::vector<const Node*>& parameters = statement[0].children;
    return std::all_of(parameters.begin(), parameters.end(),
                       [](const Node* parameter) { return parameter->children[1] != nullptr; });
}

bool has_uncalled_kernel(const Interpreter& in) {
    return std::any_of(in.kernels.begin(), in.kernels.end(),
                       [&](const Function* kernel) { return first_call_of(in, *kernel) == nullptr; });
}

// Calls of kernels that the file already calls are dropped again: they are not the file's own.
void survey_entry_point(Interpreter& in, const Node& definition) {
    const size_t known = in.kernel_calls.size();
    in.at(definition);
    within_survey_budget(in, [&] { call_with(in, look_up(in, definition.text), {}); });
    for (size_t index = known; index < in.kernel_calls.size(); ++index) {
        KernelCall& call = in.kernel_calls[index];
        const auto earlier = [&](const KernelCall& other) {
            return other.function == call.function && !other.is_guess;
        };
        call.is_guess = true;
        call.function = std::any_of(in.kernel_calls.begin(),
                                    in.kernel_calls.begin() + static_cast<ptrdiff_t>(known), earlier)
                            ? nullptr
                            : call.function;
    }
}

void add_symbols_from_shapes(const Function& function, NamedValues& values) {
    const auto is_tensor = [](const auto& entry) { return entry.second.kind == Kind::opaque; };
    if (std::none_of(values.begin(), values.end(), is_tensor)) {
        return;
    }
    for (const auto& [name, symbols] : symbols_on_axes(*function.node)) {
        const auto given = values.find(name);
        const Opaque* tensor = given != values.end() ? given->second.as<Opaque>() : nullptr;
        for (size_t axis = 0;
             tensor != nullptr && tensor->shape->size() == symbols.size() && axis < symbols.size(); ++axis) {
            if (!symbols[axis].empty()) {
                values.emplace(symbols[axis], whole((*tensor->shape)[axis]));
            }
        }
    }
}

NamedValues by_name(const Function& function, const Arguments& arguments) {
    const std::vector<const Node*>& parameters = (*function.node)[0].children;
    NamedValues values;
    size_t position = 0;
    for (const Argument& argument : arguments) {
        const bool has_place = argument.name.empty() && position < parameters.size() &&
                               parameters[position]->kind == NodeKind::parameter;
        values.emplace(has_place ? parameters[position++]->text : argument.name, argument.value);
    }
    values.erase("");
    return values;
}

NamedValues values_of_stages(const KernelCall& call) {
    NamedValues passed = values_passed(*call.function, call.stages.empty() ? Arguments{} : call.stages[0]);
    for (size_t stage = 1; stage < call.stages.size(); ++stage) {
        for (const Argument& argument : call.stages[stage]) {
            passed.emplace(argument.name, argument.value);
        }
    }
    return passed;
}

// As `--set` takes it; empty if it has no such form. An object is a call of its class.
std::string setting_for(const Value& value) {
    const auto* record = value.as<Record>();
    if (record == nullptr) {
        return is_literal(value) ? repr(value) : "";
    }
    if (is_enumeration_member(value)) {
        return record->type + "." + to_display(record->fields.at("name").value);
    }
    std::vector<std::string> fields;
    for (const auto& [name, binding] : record->fields) {
        if (!name.starts_with('_') && name.find(' ') == std::string::npos) {
            if (!is_literal(binding.value)) {
                return "";
            }
            fields.push_back(name + "=" + repr(binding.value));
        }
    }
    std::ranges::sort(fields);
    return record->type + "(" + join(fields) + ")";
}

// A test gets the first row of each `parametrize`. What it takes beyond those, as any function does, is
// unknown.
void call_with_first_row(Interpreter& in, const Node& definition) {
    NamedValues given;
    for (const Node* decorator : definition[2].children) {
        if (decorator->kind != NodeKind::call || (*decorator)[0].text != "parametrize" ||
            decorator->children.size() < 3) {
            continue;
        }
        std::vector<std::string> names;
        for (const Value& part : one_or_many(evaluate(in, (*decorator)[1]))) {
            std::ranges::move(split_names(to_display(part)), std::back_inserter(names));
        }
        const Node& rows = (*decorator)[2];
        const Node* first =
            (rows.kind == NodeKind::list || rows.kind == NodeKind::tuple) && !rows.children.empty()
                ? rows.children[0]
                : nullptr;
        Values row;
        if (first != nullptr && first->kind == NodeKind::call && (*first)[0].text == "param") {
            for (size_t at = 1; at < first->children.size() && (*first)[at].kind != NodeKind::keyword; ++at) {
                row.push_back(evaluate(in, (*first)[at]));
            }
        } else if (const Values all =
                       first != nullptr ? Values{evaluate(in, *first)} : one_or_many(evaluate(in, rows));
                   !all.empty()) {
            row = names.size() == 1 ? Values{all[0]} : one_or_many(all[0]);
        }
        for (size_t at = 0; at < std::min(names.size(), row.size()); ++at) {
            given.emplace(names[at], row[at]);
        }
    }
    Arguments arguments;
    for (const Node* parameter : definition[0].children) {
        const bool is_named =
            parameter->kind == NodeKind::parameter || parameter->kind == NodeKind::keyword_parameter;
        if (is_named && (given.contains(parameter->text) || parameter->children[1] == nullptr)) {
            arguments.push_back({parameter->text, given.contains(parameter->text)
                                                      ? given.at(parameter->text)
                                                      : in.unknown(parameter->text)});
        }
    }
    if (const Value callee = look_up(in, definition.text);
        callee.kind == Kind::function && !callee.as<Function>()->is_kernel) {
        call_value(in, callee, arguments);
    }
}

const KernelCall* first_call_among(const Interpreter& in, const KernelFilter& is_wanted) {
    const auto found = std::ranges::find_if(
        in.kernel_calls, [&](const KernelCall& call) { return is_wanted(*call.function); });
    return found != in.kernel_calls.end() ? &*found : nullptr;
}

void add_variants(Interpreter& in, const KernelCall& call, std::vector<Settings>& variants) {
    const NamedValues passed = values_of_stages(call);
    std::vector<NamedValues> configurations =
        configurations_of(in, *call.function, call.stages.empty() ? Arguments{} : call.stages[0]);
    configurations.resize(std::clamp<size_t>(configurations.size(), 1, max_variants));
    for (const NamedValues& configuration : configurations) {
        Settings settings;
        for (const NamedValues* values : {&passed, &configuration}) {
            for (const auto& [name, value] : *values) {
                if (!name.empty() && is_literal(value)) {
                    settings.emplace(name, repr(value));
                }
            }
        }
        if (variants.size() < max_variants &&
            std::find(variants.begin(), variants.end(), settings) == variants.end()) {
            variants.push_back(std::move(settings));
        }
    }
}

}  // namespace

void survey_file(Interpreter& in, Module& module) {
    run_module(in, module, "__main__");
    const Temporarily<bool> surveying(in.surveying, true);
    for (const Node* statement : module.tree->statements) {
        if (is_entry_point(*statement) && has_uncalled_kernel(in)) {
            survey_entry_point(in, *statement);
        }
    }
}

void survey_caller(Interpreter& in, Module& caller, const KernelFilter& is_wanted) {
    run_module(in, caller, "__main__");
    const Temporarily<bool> surveying(in.surveying, true);
    for (const Node* statement : caller.tree->statements) {
        if (statement->kind == NodeKind::function && first_call_among(in, is_wanted) == nullptr) {
            within_survey_budget(in, [&] { call_with_first_row(in, *statement); });
        }
    }
}

std::optional<Settings> settings_of_call(const Interpreter& in, const KernelFilter& is_wanted) {
    const KernelCall* call = first_call_among(in, is_wanted);
    if (call == nullptr) {
        return std::nullopt;
    }
    Settings settings;
    for (const auto& [name, value] : values_of_stages(*call)) {
        settings.emplace(name, setting_for(value));
    }
    for (const auto& [name, value] :
         by_name(*call->function, call->stages.empty() ? Arguments{} : call->stages[0])) {
        settings.try_emplace(name);
    }
    settings.erase("");
    return settings;
}

Value record_call(Interpreter& in, Function& function, const Arguments& arguments) {
    // What a module calls as it is imported is no call of the importer's.
    const bool is_on_import =
        !in.frame->module->is_main && in.frame->environment == &function.module->globals;
    if (!function.is_kernel || is_on_import || in.kernel_calls.size() >= max_recorded_calls) {
        return in.unknown(function.node->text);
    }
    KernelCall call{&function, {arguments}};
    if (first_call_of(in, function) == nullptr) {
        in.reserve_values(3 * static_cast<int64_t>(function.module->globals.names.size()));
        call.globals = function.module->globals.names;
    }
    return in.make(Opaque{
        .name = function.node->text, .call = &in.kernel_calls.emplace_back(std::move(call)), .stages = 1});
}

Value record_next_stage(Interpreter& in, const Opaque& pending, const Arguments& arguments) {
    if (pending.call->stages.size() != pending.stages) {
        return in.unknown(pending.name);
    }
    pending.call->stages.push_back(arguments);
    return in.make(Opaque{.name = pending.name, .call = pending.call, .stages = pending.stages + 1});
}

const KernelCall* first_call_of(const Interpreter& in, const Function& function) {
    const auto found = std::find_if(in.kernel_calls.begin(), in.kernel_calls.end(),
                                    [&](const KernelCall& call) { return call.function == &function; });
    return found != in.kernel_calls.end() ? &*found : nullptr;
}

NamedValues values_passed(const Function& function, const Arguments& arguments) {
    NamedValues values = by_name(function, arguments);
    std::erase_if(values, [](const NamedValues::value_type& entry) {
        const auto* opaque = entry.second.as<Opaque>();
        return opaque != nullptr && !opaque->shape;
    });
    add_symbols_from_shapes(function, values);
    return values;
}

std::vector<NamedValues> configurations_of(Interpreter& in, const Function& function,
                                           const Arguments& arguments) {
    const auto option = std::find_if(function.options.begin(), function.options.end(),
                                     [](const Argument& each) { return each.name == "configs"; });
    if (option == function.options.end()) {
        return {};
    }
    Value listed = option->value;
    if (listed.kind == Kind::function) {
        const Temporarily<bool> surveying(in.surveying, true);
        within_survey_budget(in, [&] { listed = call_value(in, option->value, arguments); });
    }
    std::vector<NamedValues> configurations;
    for (const Value& entry : one_or_many(listed)) {
        if (const auto* dict = entry.as<Dict>();
            dict != nullptr && configurations.size() < max_configurations) {
            NamedValues& values = configurations.emplace_back();
            for (size_t index = 0; index < dict->keys.size(); ++index) {
                values.emplace(to_display(dict->keys[index]), dict->values[index]);
            }
        }
    }
    return configurations;
}

std::vector<KernelListing> list_kernels(Interpreter& in) {
    std::vector<KernelListing> listings;
    for (const Function* kernel : in.kernels) {
        KernelListing listing{kernel->node->text, header_of(*kernel->node)};
        for (size_t index = 0; index < in.kernel_calls.size() && listing.variants.size() < max_variants;
             ++index) {
            if (in.kernel_calls[index].function == kernel) {
                add_variants(in, in.kernel_calls[index], listing.variants);
            }
        }
        listings.push_back(std::move(listing));
    }
    return listings;
}

}  // namespace warpglass::eval
