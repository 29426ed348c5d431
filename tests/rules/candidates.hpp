// Instances of a rule's pattern as types: its variables, bound during compilation to candidates
// that fit its dtypes and its guard.
#pragma once

#include <sinter/sinter.hpp>

#include <array>
#include <cstddef>
#include <utility>

namespace test::on_types {

using namespace sinter::detail;
using namespace sinter::literals;
using sinter::dtype;

/// For each dtype, a leaf for each variable; the last two are constants.
template <dtype Type, std::size_t First, bool Varying = true>
using leaves = mp_list<argument<First, Type, Varying>, argument<First + 1, Type, Varying>,
                       argument<First + 2, Type, Varying>, argument<First + 3, Type, Varying>,
                       argument<First + 4, Type, Varying>, argument<First + 5, Type, Varying>,
                       converted<decltype(5_c), Type>, converted<decltype(3_c), Type>>;

using plain =
    mp_append<leaves<dtype::float64, 0>, leaves<dtype::int32, 6>, leaves<dtype::boolean, 12>,
              leaves<dtype::complex128, 18>, leaves<dtype::weak_real, 24, false>>;

inline constexpr mp_at_c<plain, 0> x{};
inline constexpr mp_at_c<plain, 1> y{};
inline constexpr mp_at_c<plain, 2> z{};
inline constexpr mp_at_c<plain, 8> count{};
inline constexpr mp_at_c<plain, 16> u{};
inline constexpr mp_at_c<plain, 17> v{};
inline constexpr mp_at_c<plain, 24> wave{};
inline constexpr argument<30, dtype::float64, false> rate{};
inline constexpr auto product = rate * rate;

template <class... Xs>
mp_list<Xs...> list(Xs... /*xs*/);

template <dtype Type, class... Xs>
mp_list<converted<Xs, Type>...> list_of(Xs... /*xs*/);

/// What may stand for a variable in place of its leaf. The richer come first, since the simpler
/// often have a rule of their own. If none satisfies a new guard, add one.
using related = mp_append<
    decltype(list(product, x, u, x + z, z - x, -x, 1_c + x + z, x* x + z, exp(x) + exp(y) + exp(z),
                  x* x + y * y, exp(x), x* x, v, 1_c + y, 1_c + x, cosh(x), y* exp(x), rate)),
    decltype(list_of<dtype::float64>(4_c, -2_c, 0.5_c, 2_c, 2.5_c, 8_c, 1.4142135623730951_c,
                                     0.6931471805599453_c, 1_c, 0_c)),
    decltype(list_of<dtype::int32>(4_c, -2_c))>;

using candidates = mp_append<plain, related>;

template <class... Xs>
constexpr std::array<const term*, sizeof...(Xs)> terms_of(mp_list<Xs...> /*xs*/) {
  return {&Xs::info...};
}

inline constexpr auto candidate_terms = terms_of(candidates{});

/// The dtype of a pattern's instance, unless it is ill typed, or a conversion would hide a part.
struct typed_part {
  dtype type{};
  bool fits = true;
  bool is_literal = false;
};

template <class P>
constexpr typed_part type_of(P* /*constant*/, bindings /*bound*/) {
  return {P::info.type, true, true};
}

template <std::size_t Index, bool ConstantsOnly>
constexpr typed_part type_of(variable<Index, ConstantsOnly>* /*variable*/, bindings bound) {
  return {bound[Index]->type, !ConstantsOnly || constant_term(*bound[Index])};
}

constexpr typed_part applied(const sinter::detail::own_traits& op, const typed_part* parts) {
  dtype types[max_arity]{};
  for (std::size_t i = 0; i < op.arity; ++i) {
    types[i] = parts[i].type;
  }
  const sinter::typing::signature typed = op.typing({types, op.arity});
  bool fits = typed.error == type_error::none && (!op.is_cast || typed.result != types[0]);
  for (std::size_t i = 0; i < op.arity; ++i) {
    fits = fits && parts[i].fits && (parts[i].is_literal || typed.operands[i] == types[i]);
  }
  return {typed.result, fits};
}

template <class Op, class... Ps>
constexpr typed_part type_of(pattern<Op, Ps...>* /*pattern*/, bindings bound) {
  const typed_part parts[] = {type_of(static_cast<Ps*>(nullptr), bound)...};
  return applied(sinter::detail::op_of<Op>, parts);
}

/// For each variable, a position among the candidates.
struct choice {
  std::size_t at[max_variables]{};
  bool is_found = false;
};

class search {
public:
  constexpr search(unsigned variables, bool (*test)(bindings), std::size_t skipped)
      : test_(test), skipped_(skipped) {
    for (std::size_t i = 0; i < max_variables; ++i) {
      if ((variables >> i & 1U) != 0) {
        used_[count_++] = i;
      }
    }
  }

  /// Leaves of one dtype, of which none, then one and then two give way to related candidates.
  constexpr choice first() {
    for (std::size_t changes = 0; changes < 3; ++changes) {
      for (std::size_t row = 0; row < (changes < 2 ? first_related : 1); row += max_variables) {
        for (std::size_t i = 0; i < max_variables; ++i) {
          place(i, row + i);
        }
        if (vary(changes, 0)) {
          chosen_.is_found = true;
          return chosen_;
        }
      }
    }
    return chosen_;
  }

private:
  static constexpr std::size_t first_related = mp_size<plain>::value;

  constexpr void place(std::size_t variable, std::size_t candidate) {
    chosen_.at[variable] = candidate;
    bound_[variable] = candidate_terms[candidate];
  }

  /// Changes this many of the used variables, from the given one on.
  constexpr bool vary(std::size_t changes, std::size_t from) {
    if (changes == 0) {
      return test_(bound_) && skipped_-- == 0;
    }
    for (std::size_t next = first_related; next < candidate_terms.size(); ++next) {
      for (std::size_t i = from; i < count_ && !is_bound(next); ++i) {
        const std::size_t before = chosen_.at[used_[i]];
        place(used_[i], next);
        if (vary(changes - 1, i + 1)) {
          return true;
        }
        place(used_[i], before);
      }
    }
    return false;
  }

  [[nodiscard]] constexpr bool is_bound(std::size_t candidate) const {
    for (std::size_t i = 0; i < count_; ++i) {
      if (bound_[used_[i]]->id == candidate_terms[candidate]->id) {
        return true;
      }
    }
    return false;
  }

  bool (*test_)(bindings);
  std::size_t skipped_;
  std::size_t used_[max_variables]{};
  std::size_t count_ = 0;
  choice chosen_;
  const term* bound_[max_variables]{};
};

template <class Rule>
constexpr bool suits(bindings bound) {
  return Rule::condition::holds(bound, 0) &&
         type_of(static_cast<typename Rule::before*>(nullptr), bound).fits;
}

template <class Rule, std::size_t Skipped>
inline constexpr choice choice_for =
    search(variables_of<typename Rule::before>, suits<Rule>, Skipped).first();

template <class Rule, std::size_t Skipped, std::size_t... I>
auto instantiate(std::index_sequence<I...>)
    -> substituted<typename Rule::before,
                   bound_operands<mp_at_c<candidates, choice_for<Rule, Skipped>.at[I]>...>>;

} // namespace test::on_types
