// The peer of `accurate`: a formula as written, op by op in MPFR at 128 bits. It allocates nothing
// for an element, merges equal steps, and computes beforehand what depends on no array.
#pragma once

#include <sinter/accurate.hpp>
#include <sinter/runtime.hpp>

#include <mpfr.h>

#include <algorithm>
#include <cstddef>
#include <deque>
#include <map>
#include <span>
#include <string_view>
#include <vector>

namespace bench {

class in_mpfr {
public:
  using value = sinter::graph::value;

  explicit in_mpfr(const std::vector<value>& outputs) {
    for (const value& input : outputs.front().owner().inputs()) {
      inputs_.push_back(add(input, 0, true).digits);
    }
    for (const value& output : outputs) {
      is_summed_ = output.op() == "sum_to";
      outputs_.push_back(step_of(is_summed_ ? output.operands()[0] : output).digits);
    }
  }

  /// The outputs for the first elements of the inputs.
  std::vector<std::vector<double>> operator()(std::span<const std::vector<double>> inputs,
                                              std::size_t count) {
    std::vector<std::vector<double>> results(outputs_.size(),
                                             std::vector<double>(is_summed_ ? 1 : count));
    number total(0, bits);
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t k = 0; k < inputs_.size(); ++k) {
        mpfr_set_d(inputs_[k], inputs[k][i], MPFR_RNDN);
      }
      for (const instruction& each : body_) {
        each.run();
      }
      for (std::size_t k = 0; k < outputs_.size(); ++k) {
        if (is_summed_) {
          mpfr_add(total.digits(), total.digits(), outputs_[k], MPFR_RNDN);
        }
        results[k][is_summed_ ? 0 : i] =
            mpfr_get_d(is_summed_ ? total.digits() : outputs_[k], MPFR_RNDN);
      }
    }
    return results;
  }

private:
  using number = sinter::detail::accuracy::big_float;
  using unary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
  using binary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

  static constexpr mpfr_prec_t bits = 128;

  struct step {
    value node;
    mpfr_ptr digits;
    bool varies;
  };

  struct instruction {
    unary of_one;
    binary of_two;
    mpfr_ptr result;
    mpfr_srcptr x;
    mpfr_srcptr y;

    void run() const {
      (void)(of_one != nullptr ? of_one(result, x, MPFR_RNDN) : of_two(result, x, y, MPFR_RNDN));
    }
  };

  step add(const value& node, double initial, bool varies) {
    return steps_.emplace_back(step{node, numbers_.emplace_back(initial, bits).digits(), varies});
  }

  step step_of(const value& node) {
    static const std::map<std::string_view, unary> unaries{
        {"neg", mpfr_neg},   {"sqrt", mpfr_sqrt}, {"exp", mpfr_exp},
        {"log", mpfr_log},   {"sin", mpfr_sin},   {"cos", mpfr_cos},
        {"asin", mpfr_asin}, {"tanh", mpfr_tanh}, {"erf", mpfr_erf}};
    static const std::map<std::string_view, binary> binaries{{"add", mpfr_add},
                                                             {"sub", mpfr_sub},
                                                             {"mul", mpfr_mul},
                                                             {"div", mpfr_div},
                                                             {"pow", mpfr_pow}};
    const auto known =
        std::ranges::find_if(steps_, [&](const step& each) { return each.node.is(node); });
    if (known != steps_.end()) {
      return *known;
    }
    if (const auto constant = node.number()) {
      return add(node, *constant, false);
    }
    const std::vector<value> operands = node.operands();
    if (node.op() == "broadcast_to" || node.op() == "float64") {
      return step_of(operands[0]);
    }
    const step x = step_of(operands.front());
    const step y = step_of(operands.back());
    const step made = add(node, 0, x.varies || y.varies);
    const bool is_unary = operands.size() == 1;
    const instruction own{is_unary ? unaries.at(node.op()) : nullptr,
                          is_unary ? nullptr : binaries.at(node.op()), made.digits, x.digits,
                          y.digits};
    own.run();
    if (made.varies) {
      body_.push_back(own);
    }
    return made;
  }

  std::deque<number> numbers_;
  std::vector<step> steps_;
  std::vector<instruction> body_;
  std::vector<mpfr_ptr> inputs_;
  std::vector<mpfr_ptr> outputs_;
  bool is_summed_ = false;
};

} // namespace bench
