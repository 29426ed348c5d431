// Plain literals, on their way into types.
#include "support/catch.hpp"
#include "support/symbols.hpp"

#include <tuple>

using namespace sinter::literals;

namespace {

using input = sinter::detail::argument<0, sinter::dtype::float64, true>;

template <class F>
constexpr auto graph_of(F /*f*/) {
  return boost::mp11::mp_front<typename sinter::detail::traced<F, input>::roots>{};
}

/// 2^Doublings steps of Horner's rule, whose coefficients count up from `first`.
template <int Doublings>
constexpr auto horner(auto sum, auto v, int first) {
  if constexpr (Doublings == 0) {
    return sum * v + first;
  } else {
    return horner<Doublings - 1>(horner<Doublings - 1>(sum, v, first), v,
                                 first + (1 << (Doublings - 1)));
  }
}

template <int Steps>
constexpr auto doubled(auto v) {
  if constexpr (Steps == 0) {
    return v;
  } else {
    return doubled<Steps - 1>(v + v);
  }
}

} // namespace

TEST_CASE("plain literals give the same graph as _c constants", "[typed]") {
  STATIC_REQUIRE(test::identical(graph_of([](auto v) { return (v * 2.0 + 3) / (0.5F - v * 3.0); }),
                                 (input{} * 2_c + 3_c) / (0.5_c - input{} * 3_c)));
  STATIC_REQUIRE(
      test::identical(graph_of([](auto v) { return v / sinter::sqrt(2); }), input{} / sqrt(2_c)));
}

TEST_CASE("the order of literals tells subexpressions of one shape apart", "[typed]") {
  constexpr auto f = sinter::fuse(
      [](auto v) { return sinter::outputs((v + 1) * 2, (v + 2) * 1, 5, (v + 1) * 2); });
  CHECK(f(1.0) == std::tuple(4.0, 3.0, 5.0, 4.0));
}

TEST_CASE("a formula may use constants and helpers from around it", "[typed]") {
  constexpr double scale = 3;
  static constexpr auto helper = [](auto v) {
    const double local = 0.25;
    const auto shifted = v + local;
    return shifted * shifted;
  };
  CHECK(sinter::fuse([](auto v) { return scale * helper(v); })(0.25) == 0.75);
  CHECK(sinter::fuse([&](auto v) { return v + 1; })(1.0) == 2);
}

TEST_CASE("an expression may carry 4096 literals", "[typed]") {
  CHECK(sinter::fuse([](auto v) { return doubled<12>(v + 0.5); })(1.0) == 6144);
}

TEST_CASE("a graph may be deeper than the compiler's instantiation limit", "[typed]") {
  // The two chains have one shape, and differ only in their literals.
  constexpr auto f = sinter::fuse([](auto v) { return horner<8>(v, v, 1) - horner<8>(v, v, 1001); },
                                  sinter::strict);
  CHECK(f(1.0) == -256'000);
}
