// `optimize`, for expressions that are types.
#pragma once

#include <sinter/expr/outputs.hpp>
#include <sinter/rewrite/optimizer.hpp>
#include <sinter/rewrite/report.hpp>
#include <sinter/typed/run.hpp>

#include <algorithm>
#include <concepts>
#include <string>
#include <utility>

namespace sinter {
namespace detail {

template <class Report, class Name>
void take_note(Report& record, Name* /*fired*/, bool is_unsettled = false) {
  if (is_unsettled) {
    record.unsettled.emplace_back(Name::value);
  } else {
    record.rules.push_back({std::string(Name::value), 1});
  }
}

template <class Report, stop_reason Reason, class... Notes>
void take_note(Report& record, cut_short<Reason, mp_list<Notes...>>* /*note*/,
               bool /*inner*/ = false) {
  record.stopped = std::max(record.stopped, Reason);
  (take_note(record, static_cast<Notes*>(nullptr), true), ...);
}

template <class Report, class Before, class After, class... Notes>
Report report_of(Before /*roots*/, optimization<After, mp_list<Notes...>> /*result*/) {
  Report record;
  record.nodes_before = op_count<Before>;
  record.nodes_after = op_count<After>;
  (take_note(record, static_cast<Notes*>(nullptr)), ...);
  return record;
}

} // namespace detail

/// Several formulas, optimized together.
template <detail::compile_time_expression... Xs, optimizer Optimizer>
constexpr auto optimize(const detail::output_list<Xs...>& subject, Optimizer /*optimizer*/) {
  if constexpr ((detail::closed<Xs> && ...)) {
    using roots = typename detail::optimized<detail::mp_list<Xs...>, Optimizer>::roots;
    return detail::mp_apply<detail::output_list, roots>{};
  } else {
    static_assert((detail::closed<Xs> && ...),
                  "sinter: outside fuse, a plain literal's value is not in the type that optimize "
                  "rewrites; write 2_c for 2, with `using namespace sinter::literals`.");
    return subject;
  }
}

/// A formula, optimized. Rewriting is a function from types to types: the result is a new type.
template <detail::compile_time_expression X, optimizer Optimizer>
constexpr auto optimize(X subject, Optimizer optimizer) {
  return optimize(outputs(subject), optimizer).template get<0>();
}

/// The same, and adds what was done to a report.
template <detail::compile_time_expression... Xs, optimizer Optimizer, std::same_as<report> Report>
auto optimize(const detail::output_list<Xs...>& subject, Optimizer optimizer, Report& record) {
  using roots = detail::mp_list<Xs...>;
  if constexpr ((detail::closed<Xs> && ...)) {
    constexpr auto names =
        detail::rule_names(decltype(detail::eager_rules_in<typename Optimizer::plan>){});
    auto more = detail::report_of<Report>(roots{}, detail::optimized<roots, Optimizer, true>{});
    more.known_names = {names.begin(), names.end()};
    record += std::move(more);
  }
  return optimize(subject, optimizer);
}

template <detail::compile_time_expression X, optimizer Optimizer>
auto optimize(X subject, Optimizer optimizer, report& record) {
  return optimize(outputs(subject), optimizer, record).template get<0>();
}

} // namespace sinter
