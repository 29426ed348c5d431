// Makes an equation in text into one compiled function for its residuals and their exact Jacobian.
#pragma once

#include "levenberg_marquardt.hpp"
#include "table.hpp"

#include <sinter/runtime.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace fit {

struct parameter {
  std::string name;
  double start = 0;
};

/// Each side has the definitions that come before the equation.
struct equation {
  std::string response;
  std::string prediction;
};

/// The last `=` outside brackets is the equation's, and any others define names. Without one, or if
/// the text starts with one as in a spreadsheet, the response is y.
inline equation split_equation(const std::string& text) {
  constexpr std::size_t none = std::string::npos;
  std::size_t line = 0;
  std::size_t left = 0;
  std::size_t equals = none;
  int depth = 0;
  for (std::size_t i = 0; i < text.size() && !trimmed(text).starts_with('='); ++i) {
    const bool ends_comparison = i > 0 && std::string_view("<>!=").find(text[i - 1]) != none;
    if (text[i] == '#') {
      i = std::min(text.find('\n', i), text.size()) - 1;
    } else if (text[i] == '(' || text[i] == ')') {
      depth += text[i] == '(' ? 1 : -1;
    } else if (text[i] == '\n' || text[i] == ';') {
      line = i + 1;
    } else if (text[i] == '=' && text[i + 1] != '=' && !ends_comparison && depth <= 0) {
      left = line;
      equals = i;
    }
  }
  if (equals == none) {
    return {"y", text};
  }
  // The semicolon keeps a side that starts with a sign from continuing the line before it.
  const std::string definitions =
      text.substr(0, left) + (text.rfind('\n', left) == none ? "" : ";");
  const auto side = [&](std::size_t first, std::size_t count) {
    return definitions + std::string(trimmed(std::string_view(text).substr(first, count)));
  };
  return {side(left, equals - left), side(equals + 1, none)};
}

/// The names in an equation that are not parameters, and so must be columns.
inline std::vector<std::string> columns_in(const std::string& text,
                                           std::span<const parameter> parameters) {
  sinter::graph g;
  const equation sides = split_equation(text);
  (void)sinter::parse(g, sides.prediction, {.source = "model"});
  (void)sinter::parse(g, sides.response, {.source = "response"});
  std::vector<std::string> names;
  for (const sinter::graph::value& input : g.inputs()) {
    if (std::ranges::count(parameters, input.name(), &parameter::name) == 0) {
      names.push_back(input.name());
    }
  }
  return names;
}

/// It refers to the table's columns.
class model {
  using value = sinter::graph::value;

public:
  model(const std::string& text, const table& data, std::span<const parameter> parameters)
      : observations_(data.observations()) {
    sinter::graph g;
    for (const column& each : data.columns) {
      if (!each.name.empty()) {
        g.input(each.name);
      }
    }
    std::vector<value> inputs;
    for (const parameter& each : parameters) {
      if (const auto other = g.find(each.name)) {
        refuse(cited(each.name) + (other->is_array() ? " is a column, so it cannot be a parameter"
                                                     : " is given two starting values"));
      }
      inputs.push_back(g.parameter(each.name));
    }

    const equation sides = split_equation(text);
    const value prediction = parse_side(g, sides.prediction, "model");
    const value residual = prediction - parse_side(g, sides.response, "response");
    const std::vector<value> used = sinter::inputs_of({residual});
    const auto is_used = [&](const std::string& name) {
      return std::ranges::any_of(used, [&](const value& x) { return x.name() == name; });
    };

    std::vector<value> outputs{residual};
    for (const value& unknown : inputs) {
      if (!is_used(unknown.name())) {
        refuse("the formula does not use the parameter " + cited(unknown.name()));
      }
      outputs.push_back(diff(residual, unknown));
    }
    for (const column& each : data.columns) {
      if (const auto input = g.find(each.name); input && is_used(each.name)) {
        if (!each.flaw.empty()) {
          refuse(each.flaw);
        }
        inputs.push_back(*input);
        columns_.emplace_back(each.values);
      }
    }
    if (columns_.empty()) {
      refuse("the formula uses no column of the data");
    }
    evaluate_ = sinter::compile(inputs, outputs);
  }

  /// One pass over the data gives the residuals and all slopes, which share their common terms.
  linearization operator()(const vector& point) const {
    linearization here{vector(observations_), matrix(point.size(), vector(observations_))};
    std::vector<sinter::any_argument> arguments(point.begin(), point.end());
    arguments.insert(arguments.end(), columns_.begin(), columns_.end());
    std::vector<sinter::any_argument> outputs{here.residuals};
    outputs.insert(outputs.end(), here.jacobian.begin(), here.jacobian.end());
    evaluate_.into(outputs)(arguments);
    return here;
  }

private:
  static value parse_side(sinter::graph& g, const std::string& text, const std::string& source) {
    const std::size_t known = g.inputs().size();
    const value side = sinter::parse(g, text, {.source = source});
    if (const std::vector<value> all = g.inputs(); all.size() > known) {
      const std::string name = all[known].name();
      std::string columns;
      for (std::size_t i = 0; i < std::min<std::size_t>(known, 20) && all[i].is_array(); ++i) {
        columns += (i == 0 ? "" : ", ") + cited(all[i].name());
      }
      refuse(cited(name) + " is not a column of the data, which has " + columns +
             "; if it is a parameter, give it a starting value, as in " + name + "=1");
    }
    using enum sinter::dtype;
    if (side.type() == complex64 || side.type() == complex128 || side.type() == weak_complex) {
      refuse("the " + source + " is complex; take its real, imag, abs or angle");
    }
    return sinter::cast<double>(side);
  }

  std::size_t observations_;
  std::vector<sinter::any_argument> columns_;
  sinter::compiled_function evaluate_;
};

/// Fits the equation to the data, by least squares.
inline solution fit_formula(const std::string& text, const table& data,
                            std::span<const parameter> parameters, const settings& limits = {}) {
  const model residuals(text, data, parameters);
  vector start;
  for (const parameter& each : parameters) {
    start.push_back(each.start);
  }
  return levenberg_marquardt(residuals, start, limits);
}

} // namespace fit
