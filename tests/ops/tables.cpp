// NumPy's results and promotions, and the C library's special values, from tests/data/.
#include "support/tables.hpp"
#include "ops/every_op.hpp"
#include "support/catch.hpp"

#include <sinter/runtime.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace {

using namespace sinter::detail;
using sinter::dtype;
using test::scalar;

dtype read_dtype(const std::string& name) {
  const auto* found = std::ranges::find(dtypes, name, &dtype_info::name);
  REQUIRE(found != std::end(dtypes));
  return static_cast<dtype>(found - dtypes);
}

scalar read_number(const std::string& text, dtype type) {
  if (!is_inexact(type)) {
    return std::strtold(text.c_str(), nullptr);
  }
  const auto parts = test::split(text, ':');
  const auto part = [&](std::size_t i) {
    return i < parts.size() ? std::strtod(parts[i].c_str(), nullptr) : 0;
  };
  return {part(0), part(1)};
}

test::column result_of(const std::string& op, const std::vector<std::string>& types,
                       const std::vector<std::string>& operands) {
  const dtype first = read_dtype(types.front());
  const dtype second = read_dtype(types.back());
  const test::scalars x{read_number(operands.front(), first)};
  const test::scalars y{read_number(operands.back(), second)};
  const test::runner run = test::runner_for(first, second);
  REQUIRE(run != nullptr);
  return run(x, y, y).at(op);
}

bool same_zeros(scalar got, scalar wanted) {
  const auto agree = [](long double a, long double b) {
    return b != 0 || std::signbit(a) == std::signbit(b);
  };
  return agree(got.real(), wanted.real()) && agree(got.imag(), wanted.imag());
}

/// The dtype of x + y in the type engine, by the dtypes of x and y.
template <class First, class Second>
using sum_type = boost::mp11::mp_size_t<index_of(
    make<add_op, argument<0, static_cast<dtype>(First::value), true>,
         argument<1, static_cast<dtype>(Second::value), true>>::info.type)>;

} // namespace

TEST_CASE("every row of NumPy's results", "[ops]") {
  const std::map<std::string, dtype> counted{{"add", dtype::int64},
                                             {"floor_divide", dtype::int64},
                                             {"mod", dtype::int64},
                                             {"pow", dtype::float64},
                                             {"rint", dtype::float64}};
  const auto rows = test::rows_of("ops.tsv");
  for (const auto& cells : std::span(rows).subspan(1)) {
    const std::string& op = cells.at(0);
    // Conditions alone count as 0 and 1, where NumPy adds them by `or`, or takes them as bytes.
    const bool counts = (cells[1] == "bool" || cells[1] == "bool,bool") && counted.contains(op);
    const dtype type = counts ? counted.at(op) : read_dtype(cells.at(3));
    const test::column got = result_of(op == "cast" ? cells[3] : op, test::split(cells[1], ','),
                                       test::split(cells[2], ','));
    const scalar wanted =
        counts && op == "add" && cells[2] == "1,1" ? 2 : read_number(cells.at(4), type);
    const bool rounded_freely = op == "pow" || cells[1].find("complex") != std::string::npos;
    CAPTURE(cells, got.values[0]);
    CHECK((got.type == type &&
           test::ulps(got.values[0], wanted, type) <= (rounded_freely ? 2 : 0) &&
           same_zeros(got.values[0], wanted)));
  }
  CHECK(rows.size() == 1 + 3090);
}

TEST_CASE("every row of NumPy's promotions, in both engines", "[ops]") {
  std::vector<std::size_t> sums;
  boost::mp11::mp_for_each<
      boost::mp11::mp_product<sum_type, mp_iota_c<strong_dtypes>, mp_iota_c<strong_dtypes>>>(
      [&](std::size_t index) { sums.push_back(index); });

  const auto rows = test::rows_of("promotion.tsv");
  for (const auto& cells : std::span(rows).subspan(1)) {
    sinter::graph g;
    const dtype first = read_dtype(cells.at(0));
    const dtype second = read_dtype(cells.at(1));
    const dtype wanted = read_dtype(cells.at(2));
    CAPTURE(cells);
    CHECK(sinter::promote(first, second) == wanted);
    const dtype sum = wanted == dtype::boolean ? dtype::weak_integer : wanted;
    CHECK(sums.at(index_of(first) * strong_dtypes + index_of(second)) == index_of(sum));
    CHECK((g.input("x", first) + g.input("y", second)).type() == sum);
  }
  CHECK(rows.size() == 1 + 196);
}

TEST_CASE("every row of special values", "[ops]") {
  const std::set<std::string> exact{"ceil", "floor", "trunc", "fmod"};
  const auto rows = test::rows_of("special_values.tsv");
  for (const auto& cells : std::span(rows).subspan(1)) {
    // Those of tgamma are with the special functions.
    if (cells.at(0) != "tgamma") {
      const test::column got = result_of(cells[0], {cells.at(1)}, {cells.at(2), cells.at(3)});
      CAPTURE(cells, got.values[0]);
      CHECK(test::ulps(got.values[0], read_number(cells.at(4), got.type), got.type) <=
            (exact.contains(cells[0]) ? 0 : 4));
    }
  }
  CHECK(rows.size() == 1 + 203);
}
