// Rewriting has one of two outcomes. Both carry the names of rules.
#pragma once

#include <sinter/core/label.hpp>
#include <sinter/core/mp11.hpp>
#include <sinter/rewrite/drift.hpp>

namespace sinter::detail {

/// The new expression, the rules that fired on the way, and how far they have moved its value.
template <class X, class Fired = mp_list<>, drift By = drift::none>
struct settled;

template <class Outcome>
extern Outcome image_of;

template <class X, class Fired, drift By>
extern X image_of<settled<X, Fired, By>>;

template <class Outcome>
using image_in = decltype(image_of<Outcome>);

template <class Outcome>
inline constexpr drift drift_in = drift::none;

template <class X, class Fired, drift By>
inline constexpr drift drift_in<settled<X, Fired, By>> = By;

/// The rules that were still at work when the limit came.
template <class Looping>
struct unsettled;

template <class... Names>
struct rules_that_loop {
  static_assert(sizeof...(Names) == 0,
                "sinter: the rules named in rules_that_loop<...> kept rewriting their own result, "
                "48 levels deep; guard one of them with .when(), or take it out with .without().");
};

template <class Looping>
using loop_error = mp_apply<rules_that_loop, mp_transform<legible, Looping>>;

template <class Outcome, class... Earlier>
struct precede {
  using type = Outcome;
};

template <class X, class Fired, drift By, class... Earlier>
struct precede<settled<X, Fired, By>, Earlier...> {
  using type = settled<X, mp_set_union<mp_list<>, Earlier..., Fired>, By>;
};

template <bool Reporting>
struct history {
  template <class Outcome, class... Earlier>
  using fn = typename precede<Outcome, Earlier...>::type;
};

template <>
struct history<false> {
  template <class Outcome, class...>
  using fn = Outcome;
};

/// An outcome, after the lists of rules that led up to it. Only `explain` pays to keep those.
template <bool Reporting, class Outcome, class... Earlier>
using after = typename history<Reporting>::template fn<Outcome, Earlier...>;

/// An outcome whose value has moved at least so far.
template <class Outcome, drift More>
struct moved {
  using type = Outcome;
};

template <class X, class Fired, drift By, drift More>
struct moved<settled<X, Fired, By>, More> {
  using type = settled<X, Fired, worse(By, More)>;
};

template <class Outcome>
struct is_unsettled : mp_bool<false> {};

template <class Looping>
struct is_unsettled<unsettled<Looping>> : mp_bool<true> {};

} // namespace sinter::detail
