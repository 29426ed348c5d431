// Seeded random formulas, as text.
#pragma once

#include "support/tables.hpp"

#include <map>
#include <random>
#include <string>
#include <utility>
#include <vector>

namespace test::random_formulas {

/// R stands for a real, I for an integer, C for a condition and K for a constant. Each has leaves,
/// and then other forms, which lean towards what rules look for.
using grammar = std::map<char, std::pair<std::string, std::string>>;

inline constexpr const char* real_forms =
    "R + R;R + R;R + R;R - R;R - R;R - R;R * R;R * R;R * R;R / R;R / R;-R;-R;1 + R;1 - R;R - 1;"
    "1 / R;K * R;R / K;R + K;R ** 2;R ** K;R ** R;exp(R);exp(R);exp(R);log(R);log(R);sqrt(R);"
    "sqrt(R);abs(R);sigmoid(R);softplus(R);log1p(R);expm1(R);tanh(R);sinh(R);cosh(R);sin(R);cos(R);"
    "tan(R);atan(R);erf(R);erfc(R);exp2(R);log2(R);cbrt(R);hypot(R, R);logaddexp(R, R)";

inline const grammar reals{{'R', {"x;x;x;y;y;z;p", real_forms}},
                           {'K', {"0;1;1;2;2;3;4;0.5;0.5;0.1;1.5;-1;-2;-0.5", ""}}};

inline const grammar mixed{
    {'R',
     {"x;x;y;p", "R + R;R - R;R * R;R / R;-R;K * R;R + K;R * I;R + I;R ** K;R * C;exp(R);log(R);"
                 "abs(R);sign(R);floor(R);sqrt(R);min(R, R);max(R, R);max(R, K);clip(R, K, R);"
                 "where(C, R, R);where(C, R, R);where(C, R, K);where(C, 0, R);copysign(R, K)"}},
    {'I', {"m;n", "I + I;I - I;I * I;-I;I + 1;2 * I;abs(I);where(C, I, I)"}},
    {'C', {"u;x < y;x > 0", "R < R;R <= K;R > R;R == R;R != R;I < I;C & C;C | C;~C"}},
    {'K', {"0;1;2;3;0.5;-1;-0.0", ""}}};

inline const grammar integers{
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

} // namespace test::random_formulas
