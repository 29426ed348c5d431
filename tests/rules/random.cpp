// Seeded random formulas, where rules meet each other. A failure prints the smallest part of the
// formula that fails on its own.
#include "rules/judge.hpp"
#include "support/catch.hpp"
#include "support/tables.hpp"

#include <algorithm>
#include <cstddef>
#include <exception>
#include <iostream>
#include <map>
#include <random>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace {

using sinter::dtype;
using test::mode;
using test::value;

/// R stands for a real, I for an integer, C for a condition and K for a constant. Each has leaves,
/// and then other forms, which lean towards what rules look for.
using grammar = std::map<char, std::pair<std::string, std::string>>;

constexpr const char* real_forms =
    "R + R;R + R;R + R;R - R;R - R;R - R;R * R;R * R;R * R;R / R;R / R;-R;-R;1 + R;1 - R;R - 1;"
    "1 / R;K * R;R / K;R + K;R ** 2;R ** K;R ** R;exp(R);exp(R);exp(R);log(R);log(R);sqrt(R);"
    "sqrt(R);abs(R);sigmoid(R);softplus(R);log1p(R);expm1(R);tanh(R);sinh(R);cosh(R);sin(R);cos(R);"
    "tan(R);atan(R);erf(R);erfc(R);exp2(R);log2(R);cbrt(R);hypot(R, R);logaddexp(R, R)";

const grammar reals{{'R', {"x;x;x;y;y;z;p", real_forms}},
                    {'K', {"0;1;1;2;2;3;4;0.5;0.5;0.1;1.5;-1;-2;-0.5", ""}}};

const grammar mixed{
    {'R',
     {"x;x;y;p", "R + R;R - R;R * R;R / R;-R;K * R;R + K;R * I;R + I;R ** K;R * C;exp(R);log(R);"
                 "abs(R);sign(R);floor(R);sqrt(R);min(R, R);max(R, R);max(R, K);clip(R, K, R);"
                 "where(C, R, R);where(C, R, R);where(C, R, K);where(C, 0, R);copysign(R, K)"}},
    {'I', {"m;n", "I + I;I - I;I * I;-I;I + 1;2 * I;abs(I);where(C, I, I)"}},
    {'C', {"u;x < y;x > 0", "R < R;R <= K;R > R;R == R;R != R;I < I;C & C;C | C;~C"}},
    {'K', {"0;1;2;3;0.5;-1;-0.0", ""}}};

const grammar integers{
    {'I',
     {"m;m;n;n;k",
      "I + I;I + I;I - I;I - I;I * I;I * I;-I;~I;I + K;I - K;K - I;K * I;I // K;I % K;"
      "I // I;I % I;I ** 2;I ** 3;I & I;I | I;xor(I, I);I & K;I | K;I << K;I >> K;"
      "abs(I);sign(I);min(I, I);max(I, I);max(I, K);where(C, I, I);where(C, I, K);I * C;"
      "I + (C + C);I * (C - C);I - (-C)"}},
    {'C', {"u;v;m < n", "I < I;I <= I;I > K;I == I;I == K;I != I;C & C;C | C;xor(C, C);~C;C == C"}},
    {'K', {"0;1;1;2;3;4;7", ""}}};

class writer {
public:
  writer(const grammar& forms, std::mt19937& engine) : forms_(&forms), engine_(&engine) {}

  std::string text(char kind, int depth) {
    const auto& [leaves, others] = forms_->at(kind);
    std::vector<std::string>& earlier = written_[kind];
    // Most rules need a part to come twice.
    if (!earlier.empty() && (*engine_)() % 5 == 0) {
      return pick(earlier);
    }
    const bool is_leaf = depth == 0 || others.empty() || (*engine_)() % 6 == 0;
    std::string result = "(";
    for (const char letter : pick(test::split(is_leaf ? leaves : others, ';'))) {
      result += forms_->contains(letter) ? text(letter, depth - 1) : std::string(1, letter);
    }
    return earlier.emplace_back(result + ')');
  }

private:
  std::string pick(const std::vector<std::string>& all) { return all[(*engine_)() % all.size()]; }

  const grammar* forms_;
  std::mt19937* engine_;
  std::map<char, std::vector<std::string>> written_;
};

/// Empty if there is none.
std::string fault_of(const value& formula, mode chosen, const std::vector<test::point>& points) {
  try {
    sinter::report record;
    const value once = optimize(formula, optimizer_of(chosen), record);
    const value twice = optimize(once, optimizer_of(chosen));
    if (record.stopped != sinter::stop_reason::finished) {
      return "it does not stop | " + test::text_of(formula);
    }
    if (!twice.is(once)) {
      return "a second run changes it | " + test::text_of(formula) + " -> " + test::text_of(once) +
             " -> " + test::text_of(twice);
    }
    // Here the input of a rule may be any step, so each has to be well conditioned.
    const test::judge subject(formula, chosen, sinter::dependencies({formula}));
    return subject.first_breach(points, test::demand::agreement);
  } catch (const std::exception& error) {
    return error.what() + (" | " + test::text_of(formula));
  }
}

void check_formulas(const grammar& forms, char kind, dtype real, dtype integer, int count) {
  std::mt19937 engine(static_cast<unsigned>(count) + 100 * static_cast<unsigned>(real) +
                      static_cast<unsigned>(integer));
  std::set<std::string> faults;
  for (int i = 0; i < count * test::effort(); ++i) {
    sinter::graph g;
    for (const auto& [name, type] : std::map<std::string, dtype>{
             {"m", integer}, {"n", integer}, {"u", dtype::boolean}, {"v", dtype::boolean}}) {
      (void)g.input(name, type);
    }
    (void)g.parameter("k", integer);
    (void)g.parameter("p", real);
    const value formula =
        sinter::parse(g, writer(forms, engine).text(kind, 2 + i % 4), {.new_inputs = real});
    const std::vector<test::point> points = test::points_for(formula, 24, engine);
    for (const mode chosen : test::modes) {
      if (fault_of(formula, chosen, points).empty()) {
        continue;
      }
      // Operands come first, and the formula itself last.
      for (const value& part : sinter::dependencies({formula})) {
        if (const std::string fault = fault_of(part, chosen, points); !fault.empty()) {
          faults.insert(name_of(chosen) + ": " + fault);
          break;
        }
      }
    }
  }
  for (const std::string& fault : faults) {
    std::cout << fault << '\n';
  }
  CHECK(faults.size() == 0); // NOLINT(*-size-empty): a failure shows the number
}

TEST_CASE("random formulas of reals settle, and keep their values", "[rules][random]") {
  check_formulas(reals, 'R', dtype::float64, dtype::int32, 1500);
  check_formulas(reals, 'R', dtype::float32, dtype::int32, 1000);
}

TEST_CASE("so do random formulas with conditions and integers", "[rules][random]") {
  check_formulas(mixed, 'R', dtype::float64, dtype::int32, 600);
  check_formulas(mixed, 'R', dtype::float32, dtype::int8, 400);
  for (const dtype integer : {dtype::int8, dtype::uint8, dtype::int32, dtype::int64}) {
    check_formulas(integers, 'I', dtype::float64, integer, 250);
    check_formulas(integers, 'C', dtype::float64, integer, 125);
  }
}

} // namespace
