// Formulas on arrays of any shape: both engines against a plain reference, and against each other.
#include "support/allocations.hpp"
#include "support/arrays.hpp"

#include <sinter/sinter.hpp>

#include <cmath>
#include <cstddef>
#include <random>
#include <tuple>
#include <vector>

using sinter::keepdims;
using sinter::slice;

namespace {

constexpr auto both_ways = [](auto a, auto b) { return sinter::outputs(a + b, a - b); };
constexpr auto butterfly = sinter::fuse(both_ways);

constexpr auto totals = [](auto a, auto b) {
  const auto e = exp(a * b - reduce_max(a, -1, keepdims));
  return sinter::outputs(e / sum(e, -1, keepdims), sum(a * b, {0, 2}), mean(a * b),
                         reduce_min(b, 1), b * 2);
};

/// The formula of a graph with two arrays.
sinter::compiled_function compiled(const auto& formula) {
  sinter::graph g;
  const auto a = g.input("a");
  const auto results = formula(a, g.input("b"));
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    return sinter::compile(g.inputs(), {results.template get<I>()...});
  }(std::make_index_sequence<std::tuple_size_v<decltype(results)>>{});
}

/// Some of its extents are 1.
sinter::shape narrowed(sinter::shape extents, std::mt19937& engine) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    extents[axis] = engine() % 4 == 0 ? 1 : extents[axis];
  }
  return extents;
}

sinter::shape any_shape(std::mt19937& engine) {
  sinter::shape extents(1 + engine() % 5, 1 + engine() % 5, 1 + engine() % 5);
  extents[engine() % 3] = 1 + engine() % (engine() % 4 == 0 ? 1500 : 70);
  return extents;
}

bool is_near(double got, long double wanted) {
  return std::abs(got - wanted) <= 1e-13L * std::abs(wanted);
}

} // namespace

TEST_CASE("random shapes and strides broadcast, and any overlap reads everything first",
          "[schedule]") {
  std::mt19937 engine(1);
  const auto dynamic = compiled(both_ways);
  for (int round = 0; round < 400; ++round) {
    sinter::shape extents = any_shape(engine);
    extents[0] = round % 50 == 0 ? 0 : extents[0];
    // The first output shares its memory with one input, or with both.
    std::vector<double> shared = test::uniform<double>(64 * (extents.size() + 1600), 1, 2);
    std::vector<double> others[2];
    const auto sums = test::scattered(shared, extents, engine);
    const auto differences = test::scattered(others[0], extents, engine);
    const auto a =
        round % 3 == 0 ? sums : test::scattered(shared, narrowed(extents, engine), engine);
    const auto b =
        test::scattered(round % 4 == 0 ? shared : others[1], narrowed(extents, engine), engine);

    std::vector<double> wanted;
    test::for_indices(extents, [&](auto... index) {
      wanted.push_back(test::element_at(a, index...) + test::element_at(b, index...));
      wanted.push_back(test::element_at(a, index...) - test::element_at(b, index...));
    });
    if (round % 2 == 0) {
      butterfly.into(sums, differences)(a, b);
    } else {
      dynamic.into(sums, differences)(a, b);
    }
    std::vector<double> got;
    test::for_indices(extents, [&](auto... index) {
      got.insert(got.end(), {sums(index...), differences(index...)});
    });
    CAPTURE(round);
    REQUIRE(test::first_difference(got, wanted) == -1);
  }
}

TEST_CASE("reductions on random shapes and strides are right, with the same bits in both engines",
          "[schedule]") {
  std::mt19937 engine(2);
  const auto dynamic = compiled(totals);
  for (int round = 0; round < 150; ++round) {
    const sinter::shape extents = any_shape(engine);
    std::vector<double> memory[2];
    const auto a = test::scattered(memory[0], extents, engine);
    const auto b = test::scattered(memory[1], narrowed(extents, engine), engine);
    const auto results = sinter::fuse(totals)(a, b);
    const auto& [shares, sums, average, least, twice] = results;
    const auto again = dynamic(a, b);
    CAPTURE(round);
    REQUIRE((test::same_bits(again[0], sinter::any_array(shares)) &&
             test::same_bits(again[1], sinter::any_array(sums)) &&
             again[2].item<double>() == average &&
             test::same_bits(again[3], sinter::any_array(least))));
    REQUIRE(
        (twice.shape() == b.shape() && least.shape() == sinter::shape(b.extent(0), b.extent(2))));

    std::vector<long double> rows(extents[0] * extents[1]);
    std::vector<long double> middles(extents[1]);
    long double all = 0;
    test::for_indices(extents, [&](auto i, auto j, auto k) {
      const long double product = a(i, j, k) * test::element_at(b, i, j, k);
      rows[i * extents[1] + j] += std::exp(product);
      middles[j] += product;
      all += product;
    });
    bool is_right = is_near(average, all / static_cast<long double>(extents.size()));
    test::for_indices(extents, [&](auto i, auto j, auto k) {
      const long double share =
          std::exp(a(i, j, k) * test::element_at(b, i, j, k)) / rows[i * extents[1] + j];
      is_right = is_right && is_near(std::get<0>(results)(i, j, k), share) &&
                 is_near(std::get<1>(results)[j], middles[j]);
    });
    test::for_indices(b.shape(), [&](auto i, auto j, auto k) {
      is_right = is_right && std::get<3>(results)(i, k) <= b(i, j, k) &&
                 std::get<4>(results)(i, j, k) == 2 * b(i, j, k);
    });
    REQUIRE(is_right);
  }
}

TEST_CASE("threads change no bit in either engine", "[schedule][threads]") {
  const auto a = test::random_array({40, 30, 301}, 1);
  const auto b = test::random_array({1, 30, 301}, 2);
  const auto dynamic = compiled(totals);
  const auto alone = dynamic(a, b);
  const auto results =
      sinter::fuse(totals).on(sinter::threads(2))(a.view<double, 3>(), b.view<double, 3>());
  CHECK(test::same_bits(alone[0], sinter::any_array(std::get<0>(results))));
  CHECK(alone[2].item<double>() == std::get<2>(results));
  CHECK(std::ranges::equal(alone, dynamic.on(sinter::threads(3))(a, b), test::same_bits));
  CHECK(test::refuses("at least 1", [] { (void)sinter::threads(0); }));
}

TEST_CASE("passes that keep to their rows give the same bits a few rows at a time",
          "[schedule][threads]") {
  sinter::graph g;
  const auto x = g.input("x");
  const auto w = g.input("w");
  for (const int axis : {0, 1}) {
    const auto centred = exp(x * w) - mean(exp(x * w), axis, keepdims);
    const auto cut = sinter::compile({x, w}, {centred, reduce_max(centred, axis, keepdims)});
    // A total over all rows keeps the call whole.
    const auto whole =
        sinter::compile({x, w}, {centred, reduce_max(centred, axis, keepdims), sum(x)});
    sinter::any_array memory = test::random_array({301, 301}, 1);
    const auto xs = axis == 1 ? memory.view<double, 2>() : memory.view<double, 2>().transposed();
    const sinter::any_array ws = test::random_array(301, 2);
    const auto wanted = whole(xs, ws);
    CHECK(std::ranges::equal(cut.on(sinter::threads(2))(xs, ws), std::span(wanted).first(2),
                             test::same_bits));

    sinter::any_array greatest = wanted[1];
    cut.into(xs, greatest)(xs, ws);
    CHECK(test::same_bits(sinter::any_array(xs), wanted[0]));
    const auto greatest_share = reduce_max(exp(x) / sum(exp(x), axis, keepdims), axis, keepdims);
    CHECK(sinter::compile({x}, {greatest_share}).plan(xs).peak_bytes <
          memory.size() * sizeof(double) / 2);
  }
}

TEST_CASE("parts of one array may be different outputs, or an output and an input", "[schedule]") {
  sinter::array<double, 2> m({3000, 4}, 2);
  const auto left = m(slice(), sinter::newaxis, slice(0, 2));
  const auto right = m(slice(), sinter::newaxis, slice(2));
  const sinter::array<double, 3> five({1, 1, 1}, 5);
  CHECK(test::allocations_in([&] { butterfly.into(left, right)(left, right); }) == 0);
  butterfly.into(right, left)(five.view(), left);
  for (std::size_t row = 0; row < 3000; ++row) {
    REQUIRE((m(row, 0) == 1 && m(row, 1) == 1 && m(row, 2) == 9 && m(row, 3) == 9));
  }
}

TEST_CASE("shapes that do not fit are named, and nothing is written", "[schedule]") {
  sinter::array<double, 3> first({2, 3, 4}, 1);
  sinter::array<double, 3> second = first;
  const sinter::array<double, 3> other({1, 3, 5});
  const auto dynamic = compiled(both_ways);
  const auto both_refuse = [&](const char* cause, auto to, auto also, auto a, auto b) {
    return test::refuses(cause, [&] { butterfly.into(to, also)(a, b); }) &&
           test::refuses(cause, [&] { dynamic.into(to, also)(a, b); });
  };
  const sinter::view<double, 3> repeated(first.data(), {2, 3, 4}, {0, 4, 1});
  const sinter::view<double, 3> wrong(const_cast<double*>(other.data()), other.shape());
  CHECK(both_refuse("shapes (2, 3, 4) and (1, 3, 5) cannot be broadcast", first.view(),
                    second.view(), first.view(), wrong));
  CHECK(both_refuse("output 2 has shape (1, 3, 4), and its result has shape (2, 3, 4)",
                    first.view(), second(slice(1)), first.view(), first.view()));
  CHECK(both_refuse("output 1 and output 2 overlap", first.view(),
                    first(slice(), slice(slice::none, slice::none, -1)), second.view(),
                    second.view()));
  CHECK(both_refuse("output 1 has elements that overlap", repeated, second.view(), second.view(),
                    second.view()));
  CHECK((first == sinter::array<double, 3>({2, 3, 4}, 1) && first == second));
}

TEST_CASE("rules that drop an operand leave its part in the shape", "[schedule]") {
  static constexpr auto centred =
      sinter::fuse([](auto v) { return sinter::outputs(sum(v), v - mean(v)); });
  constexpr auto formula = [](auto a, auto b) {
    const auto [total, rest] = centred(a + b - b);
    return sinter::outputs(sum(a + b - b), total, rest);
  };
  const sinter::array<double> row{1, 2, 3};
  const sinter::array<double, 2> column{{10}, {20}};
  CHECK(sinter::fuse(formula, sinter::fast)(row, column) ==
        std::tuple(12.0, 12.0, sinter::array<double, 2>{{-1, 0, 1}, {-1, 0, 1}}));

  sinter::graph g;
  const auto a = g.input("a");
  const auto b = g.input("b");
  const auto [first, second, third] = formula(a, b);
  const auto results = sinter::compile({a, b}, {first, second, third}, sinter::fast)(row, column);
  CHECK((results[0].item<double>() == 12 && results[1].item<double>() == 12));
  CHECK(results[2].shape() == sinter::shape(2, 3));
  CHECK(sinter::compile({a, b}, sinter::replace({sum(a)}, {{a, a + b - b}}),
                        sinter::fast)(row, column)[0]
            .item<double>() == 12);
}
