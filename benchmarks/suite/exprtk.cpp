// ExprTk as a contestant: it compiles a kernel's script, and evaluates it element by element.
#include "contestant.hpp"

// NOLINTBEGIN(*-identifier-naming): ExprTk's switches for what takes long to compile and is not
// used
#define exprtk_disable_caseinsensitivity
#define exprtk_disable_string_capabilities
#define exprtk_disable_rtl_io
#define exprtk_disable_rtl_io_file
#define exprtk_disable_rtl_vecops
// NOLINTEND(*-identifier-naming)
#include <exprtk.hpp>

#include <cstddef>
#include <map>
#include <memory>
#include <regex>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

template <class T>
class script {
public:
  script(const bench::kernel& kernel, const bench::job<T>& work) : kernel_(kernel), work_(work) {
    symbols_.add_pi();
    for (std::size_t i = 0; i < kernel.scalar_count(); ++i) {
      variable(std::string(kernel.scalars[i].name)) = work.scalars[i];
    }
    for (std::size_t i = 0; i < kernel.input_count(); ++i) {
      inputs_.push_back(&variable(std::string(kernel.inputs[i].name)));
    }
    const std::size_t bar = kernel.script.find('|');
    compile("0;" + std::string(kernel.script.substr(0, bar)), before_);
    compile(std::string(kernel.script.substr(bar + 1)), inside_);
    assigned_.erase(assigned_.begin(), assigned_.end() - static_cast<long>(kernel.outputs));
  }

  void run() {
    before_.value();
    T* const* const outputs = work_.arrays + kernel_.first_output();
    double total = 0;
    for (std::size_t i = 0; i < work_.size; ++i) {
      for (std::size_t k = 0; k < inputs_.size(); ++k) {
        *inputs_[k] = work_.arrays[k][i];
      }
      total += inside_.value();
      for (std::size_t k = 0; k < assigned_.size() && kernel_.are != bench::results::summed; ++k) {
        outputs[k][i] = *assigned_[k];
      }
    }
    if (kernel_.are == bench::results::summed) {
      *outputs[0] = static_cast<T>(total);
    }
  }

private:
  T& variable(const std::string& name) {
    const auto [where, is_new] = variables_.try_emplace(name);
    if (is_new) {
      symbols_.add_variable(name, where->second);
    }
    return where->second;
  }

  void compile(const std::string& text, exprtk::expression<T>& code) {
    const std::regex assignment(R"((\w+) =)");
    for (std::sregex_iterator each(text.begin(), text.end(), assignment), end; each != end;
         ++each) {
      assigned_.push_back(&variable((*each)[1]));
    }
    code.register_symbol_table(symbols_);
    if (exprtk::parser<T> parser;
        !parser.compile(std::regex_replace(text, assignment, "$1 :="), code)) {
      throw std::runtime_error("ExprTk: " + parser.error());
    }
  }

  const bench::kernel& kernel_;
  bench::job<T> work_;
  std::map<std::string, T> variables_;
  std::vector<T*> inputs_;
  std::vector<T*> assigned_;
  exprtk::symbol_table<T> symbols_;
  exprtk::expression<T> before_;
  exprtk::expression<T> inside_;
};

template <class T>
bench::timed_call call_for(std::size_t kernel, const bench::job<T>& work) {
  return [code = std::make_shared<script<T>>(bench::kernels[kernel], work)] { code->run(); };
}

} // namespace

const bench::contestant bench_contestant{call_for<bench::single>, call_for<double>};
