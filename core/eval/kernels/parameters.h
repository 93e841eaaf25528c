// A parameter's value is the first of: a setting, the `# warpglass:` comment, the file's own call, a
// call in the project, an assumption, its default. The driver assumes only where a default does not do.
#pragma once

#include <set>

#include "core/eval/kernels/survey.h"

namespace warpglass::eval {

class Parameters {
public:
    explicit Parameters(Interpreter& in) : in_(in) {}

    Module* file = nullptr;                   // whose classes and functions a setting may call
    NamedValues offered;                      // by the call that is being followed
    std::vector<NamedValues> configurations;  // of the autotuner
    std::vector<Parameter> chosen;
    ScalarValues scalar_values;

    void read_comments(const syntax::Tree& tree);

    // One that has no value is listed as missing, and is opaque.
    Value choose(const std::string& name, const std::optional<Value>& fallback = {});

    // What a name of the file's top level holds when it is given this value: the one that is set, if any is.
    Value constant(const std::string& name, const Value& value);

    // A setting that names a tensor is a recipe for its values.
    void take_recipes(const tile::Program& program);

    // One variable for each name.
    Var dynamic_size(const std::string& name, DType dtype);
    const std::vector<Var>& dynamic_sizes() const { return dynamic_sizes_; }

    void choose_at_launch(const Variable& scalar, const std::optional<Value>& fallback);

    void reject_default(const std::string& name);  // a None that turns out to be no value
    std::vector<std::string> missing() const;

    // A setting that names no parameter is wrong usage. Where evaluation stopped early, not all are known,
    // and only a name that `text` never spells is refused.
    void refuse_unknown_settings(const std::string& kernel, const std::string& text, bool all_known) const;
    void warn_of_unused_comments(const tile::Program& program);

private:
    struct Written {
        std::string text;
        Span span;
    };

    std::pair<std::optional<Value>, ParameterSource> look_for(const std::string& name,
                                                              const std::optional<Value>& fallback);
    Value parse(const std::string& name, const Written& written);
    std::optional<Value> proposed(const Settings& proposals, const std::string& name);
    std::optional<Written> written_for(const std::string& name) const;
    Value with_fields(const std::string& name, Value object, ParameterSource source);
    bool is_chosen(const std::string& name) const;

    Interpreter& in_;
    std::map<std::string, Written> commented_;
    std::map<std::string, Value> values_;  // of those chosen
    std::vector<Var> dynamic_sizes_;
};

}  // namespace warpglass::eval
