// `strict`, `stable` and `fast`, and the last phase, which every kernel goes through.
#pragma once

#include <sinter/rewrite/algebra/survey.hpp>
#include <sinter/rewrite/passes.hpp>
#include <sinter/rewrite/report.hpp>
#include <sinter/rules/algebraic.hpp>
#include <sinter/rules/changes.hpp>
#include <sinter/rules/differences.hpp>
#include <sinter/rules/distributions.hpp>
#include <sinter/rules/error_function.hpp>
#include <sinter/rules/exact.hpp>
#include <sinter/rules/exponential_sums.hpp>
#include <sinter/rules/exponentials.hpp>
#include <sinter/rules/factors.hpp>
#include <sinter/rules/inverses.hpp>
#include <sinter/rules/logarithms.hpp>
#include <sinter/rules/lowering.hpp>
#include <sinter/rules/meaning.hpp>
#include <sinter/rules/norms.hpp>
#include <sinter/rules/reciprocals.hpp>
#include <sinter/rules/regroup.hpp>
#include <sinter/rules/safeguards.hpp>
#include <sinter/rules/singularities.hpp>
#include <sinter/rules/specializing.hpp>
#include <sinter/rules/totals.hpp>
#include <sinter/rules/trigonometry.hpp>

namespace sinter {
namespace detail {

/// A fixed point of the exact rules, and of these tables after them.
template <bool FoldsOnlyExact, class... Tables>
using simplify =
    phase<to_fixed_point, mp_list<folding<FoldsOnlyExact>>, decltype(rules::meaning),
          decltype(rules::signs), decltype(rules::symmetries), decltype(rules::units),
          decltype(rules::magnitudes), decltype(rules::comparisons), decltype(rules::choices),
          decltype(rules::parts), decltype(rules::conversions), Tables...>;

/// The same, with the stabilizing rules that cost no time. Regrouping comes after all tables but
/// the `Last`.
template <bool Careful, class Last, class... Tables>
using stabilize =
    simplify<false, decltype(rules::squares), decltype(rules::exponentials),
             decltype(rules::logarithms), decltype(rules::inverses),
             decltype(rules::error_function), decltype(rules::distributions), Tables...,
             mp_list<rules::cancelling<Careful>, rules::regrouping<Careful>>, Last>;

/// The same, with all of them.
template <class Last, class... Tables>
using stabilize_carefully =
    stabilize<true, Last, decltype(rules::undoing<true>::rules),
              decltype(rules::careful_exponentials), decltype(rules::careful_logarithms),
              decltype(rules::norms), decltype(rules::norms_over_axes),
              decltype(rules::root_differences), decltype(rules::quotient_differences),
              decltype(rules::trigonometry), decltype(rules::changes),
              decltype(rules::careful_error_function), decltype(rules::careful_distributions),
              decltype(rules::exponential_sums), decltype(rules::scaled_sums),
              decltype(rules::steep_logarithms), decltype(rules::recoveries), Tables...>;

struct strict_optimizer : optimizer_base<strict_optimizer> {
  using plan = with_algebra<simplify<true>, integer_algebra>;
  static constexpr bool is_strict = true;
};

/// Powers become products only after differentiation. The result of that is stabilized too, so that
/// a second run finds nothing.
struct stable_optimizer : optimizer_base<stable_optimizer> {
  using plan = in_sequence<
      with_algebra<
          stabilize_carefully<decltype(rules::singularities), decltype(rules::early_safeguards)>,
          integer_algebra>,
      stabilize_carefully<mp_list<>, decltype(rules::powers<rules::largest_chained_power, 4>),
                          decltype(rules::inverse_powers), decltype(rules::factoring),
                          decltype(rules::late_exponentials), decltype(rules::late_logarithms),
                          decltype(rules::late_distributions), decltype(rules::late_safeguards),
                          decltype(rules::annotations)>,
      phase<downwards, decltype(rules::contraction<true>), decltype(rules::constant_factors),
            decltype(rules::reciprocals), decltype(rules::careful_totals)>>;
  static constexpr bool is_strict = false;
};

/// The algebra comes after differentiation, so that derivatives share their work with values.
struct fast_optimizer : optimizer_base<fast_optimizer> {
  template <class... Tables>
  using pass = stabilize<false, mp_list<>, decltype(rules::undoing<false>::rules),
                         decltype(rules::chained_logarithms), decltype(rules::rounded_sums),
                         decltype(rules::algebra), Tables...>;

  using plan =
      in_sequence<pass<decltype(rules::uncontraction)>,
                  with_algebra<pass<decltype(rules::roots), decltype(rules::powers<32, 32>),
                                    decltype(rules::annotations), decltype(rules::totals)>,
                               collection, extraction, distribution, power_chain, shared_reciprocal,
                               integer_algebra>,
                  phase<downwards, decltype(rules::contraction<false>),
                        decltype(rules::rough_contraction), decltype(rules::absorbed_signs)>,
                  upwards<folding<true>>>;
  static constexpr bool is_strict = false;
};

/// Leaves only ops that have a kernel, and changes no bit. The sign rules let f(x) and f(-x) share
/// their core; those for constants stay out, as they would undo `absorbed_signs`.
struct lowering_optimizer : optimizer_base<lowering_optimizer> {
  using plan = phase<to_fixed_point, mp_list<folding<true>, lowering>, decltype(rules::for_kernels),
                     mp_list<mp_front<std::remove_const_t<decltype(rules::signs)>>>>;
  static constexpr bool is_strict = true;
};

/// The same, after a user's optimizer that has left a `diff` or a nested function.
struct expanding_optimizer : optimizer_base<expanding_optimizer> {
  using plan =
      in_sequence<phase<to_fixed_point, decltype(rules::meaning)>, lowering_optimizer::plan>;
  static constexpr bool is_strict = true;
};

template <class Text>
struct library_rule_names {
  using plans =
      mp_if_c<sizeof(Text) != 0,
              mp_list<stable_optimizer::plan, fast_optimizer::plan, lowering_optimizer::plan>,
              void>;
  static constexpr auto all = rule_names(rules_of<plans>{});
};

} // namespace detail

/// The bits of evaluating the formula op by op, as written.
inline constexpr detail::strict_optimizer strict{};

/// Also avoids cancellation and overflow, and saves time where that costs little accuracy.
inline constexpr detail::stable_optimizer stable{};

/// Also uses the algebra of real numbers.
inline constexpr detail::fast_optimizer fast{};

} // namespace sinter
