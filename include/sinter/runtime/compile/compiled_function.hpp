// A runtime graph that is ready to run, and the ways to call it.
#pragma once

#include <sinter/array/target.hpp>
#include <sinter/runtime/compile/executable.hpp>

#include <boost/hana/basic_tuple.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace sinter {
namespace detail::runtime::exec {

/// A variable for a number is an array without axes.
template <class T>
any_argument as_output(T& output) {
  if constexpr (element<T>) {
    return {dtype_of<T>, &output, shape{}};
  } else {
    return output;
  }
}

template <class... Targets>
using target_list = boost::hana::basic_tuple<Targets...>;

/// Targets become `any_argument`s only if a call needs that.
template <class... Targets>
std::array<any_argument, sizeof...(Targets)> in_full(const target_list<Targets...>& outputs) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    return std::array<any_argument, sizeof...(Targets)>{boost::hana::at_c<I>(outputs)...};
  }(std::index_sequence_for<Targets...>{});
}

inline argument_list in_full(argument_list outputs) { return outputs; }

template <class... Xs>
concept call_arguments = (std::convertible_to<Xs, any_argument> && ...);

} // namespace detail::runtime::exec

/// What `f.into(outputs).bind(arguments)` returns: a call that has been checked and planned, and
/// has its memory. One thread at a time may use it.
class bound_call {
public:
  /// It is empty, and good only to be assigned to.
  bound_call() = default;
  explicit bound_call(std::shared_ptr<detail::runtime::exec::repeatable> state)
      : state_(std::move(state)) {}
  bound_call(bound_call&&) noexcept = default;
  bound_call& operator=(bound_call&&) noexcept = default;
  ~bound_call() = default;

  /// Without arguments, it takes the last ones again, with whatever their arrays now hold. Arrays
  /// in other places are planned for anew, by this rank alone.
  void operator()(detail::runtime::exec::argument_list arguments) {
    if (state_ == nullptr) {
      throw argument_error("sinter: this call is empty; it was never assigned, or was moved from");
    }
    state_->run(arguments);
  }

  template <class... Given>
    requires detail::runtime::exec::call_arguments<const Given&...>
  void operator()(const Given&... given) {
    (*this)(
        detail::runtime::exec::argument_list(std::array<any_argument, sizeof...(Given)>{given...}));
  }

private:
  std::shared_ptr<detail::runtime::exec::repeatable> state_;
};

namespace detail::runtime::exec {

/// A compiled function, with the memory for its results.
template <class Outputs>
struct [[nodiscard]] bound_function {
  std::shared_ptr<const executable> code;
  Outputs outputs;
  call_options options;

  /// Does once all that a call does but compute. With collectives, it is one itself: the ranks
  /// compare their plans and shapes, and later send only data.
  [[nodiscard]] bound_call bind(argument_list arguments) const {
    return bound_call(code->bind(arguments, in_full(outputs), options));
  }

  template <class... Given>
    requires call_arguments<const Given&...>
  [[nodiscard]] bound_call bind(const Given&... given) const {
    return bind(argument_list(std::array<any_argument, sizeof...(Given)>{given...}));
  }

  /// What a call with these arguments would take. Nothing is run.
  [[nodiscard]] call_plan plan(argument_list arguments) const {
    return code->plan(arguments, in_full(outputs), options);
  }

  template <class... Given>
    requires call_arguments<const Given&...>
  [[nodiscard]] call_plan plan(const Given&... given) const {
    return code->plan(std::array<any_argument, sizeof...(Given)>{given...}, in_full(outputs),
                      options);
  }

  void operator()(argument_list arguments) const {
    code->into(arguments, in_full(outputs), options);
  }

  template <class... Given>
    requires call_arguments<const Given&...>
  void operator()(const Given&... given) const {
    if constexpr (mp_similar<Outputs, target_list<>>::value &&
                  ((number<Given> || readable_array<const Given>) && ...)) {
      if (options.threads.size == 1 && options.ranks == nullptr &&
          try_dense<Given...>(outputs, std::make_index_sequence<mp_size<Outputs>::value>{},
                              port_of(dense_argument(given))...)) [[likely]] {
        return;
      }
    }
    call_in_full(given...);
  }

private:
  [[gnu::noinline]] void call_in_full(const auto&... given) const {
    code->into(std::array<any_argument, sizeof...(given)>{given...}, in_full(outputs), options);
  }

  /// False, with nothing written, if it is a case for the general call.
  template <class... Given, class... Targets, std::size_t... I>
  [[nodiscard]] SINTER_INLINE bool try_dense(const target_list<Targets...>& to,
                                             std::index_sequence<I...> /*outputs*/,
                                             const auto&... inputs) const {
    using boost::hana::at_c;
    constexpr bool totals = ((rank_of<const Targets>() == 0) && ...);
    static constexpr port_form each[] = {argument_form<Given>()...,
                                         (totals ? port_form::total : port_form::output) +
                                             array_dtype<const Targets>...};
    static constexpr call_forms forms({each, sizeof each});
    const std::size_t length = dense_length<sizeof...(Given), totals>(
        std::index_sequence_for<Given..., Targets...>{}, inputs..., port_of(at_c<I>(to))...);
    void* const ports[] = {inputs.data..., port_of(at_c<I>(to)).data...};
    const bool has_axes = !totals || ((inputs.rank() != 0) || ...);
    return length != 0 && code->run_dense(forms, ports, has_axes ? length : 0);
  }
};

} // namespace detail::runtime::exec

/// What `compile` returns. It never changes, so copies share it, and any number of threads may call
/// it at once.
class compiled_function {
  using argument_list = detail::runtime::exec::argument_list;

public:
  /// It is empty, and good only to be assigned to.
  compiled_function() = default;
  explicit compiled_function(std::shared_ptr<const detail::runtime::exec::executable> code)
      : code_(std::move(code)) {}

  /// An array for each output. Arguments by position come first, and then those by name.
  [[nodiscard]] std::vector<any_array> operator()(argument_list arguments) const {
    return code()->results(arguments, options_);
  }

  template <class... Given>
    requires detail::runtime::exec::call_arguments<const Given&...>
  [[nodiscard]] std::vector<any_array> operator()(const Given&... given) const {
    return code()->results(std::array<any_argument, sizeof...(Given)>{given...}, options_);
  }

  /// What a call with these arguments would take. Nothing is run.
  [[nodiscard]] call_plan plan(argument_list arguments) const {
    return code()->plan(arguments, {}, options_);
  }

  template <class... Given>
    requires detail::runtime::exec::call_arguments<const Given&...>
  [[nodiscard]] call_plan plan(const Given&... given) const {
    return code()->plan(std::array<any_argument, sizeof...(Given)>{given...}, {}, options_);
  }

  /// `f.on(sinter::threads())` is called like f, and gives the same bits.
  [[nodiscard]] compiled_function on(detail::team threads) const {
    compiled_function other = *this;
    other.options_.threads = threads;
    return other;
  }

  /// `f.on(sinter::ranks(communicator))` is called by all of those together; see <sinter/mpi.hpp>.
  [[nodiscard]] compiled_function
  on(std::shared_ptr<const detail::runtime::communicator> ranks) const {
    compiled_function other = *this;
    other.options_.ranks = std::move(ranks);
    return other;
  }

  /// `f.into(outputs...)(arguments...)` writes the results to the caller's memory. The effect is
  /// that of reading all arguments first, however they overlap the outputs.
  [[nodiscard]] auto into(argument_list outputs) const {
    return detail::runtime::exec::bound_function<argument_list>{code(), outputs, options_};
  }

  template <class... Ranges>
    requires detail::runtime::exec::call_arguments<Ranges&...> && (!detail::number<Ranges> && ...)
  [[nodiscard]] auto into(Ranges&&... ranges) const {
    using namespace detail::runtime::exec;
    if constexpr (sizeof...(Ranges) != 0 && (detail::writable<Ranges> && ...)) {
      return bound_function<target_list<decltype(detail::target_of(ranges))...>>{
          code(), boost::hana::make_basic_tuple(detail::target_of(ranges)...), options_};
    } else {
      return bound_function<std::array<any_argument, sizeof...(Ranges)>>{
          code(), {as_output(ranges)...}, options_};
    }
  }

  /// Whether some loop has neither machine code nor native code.
  [[nodiscard]] bool is_interpreted() const { return !code()->why_interpreted().empty(); }

  /// One sentence, or nothing if no loop is interpreted.
  [[nodiscard]] std::string why_interpreted() const { return code()->why_interpreted(); }

  /// Whether all its loops are native code; see <sinter/native.hpp>.
  [[nodiscard]] bool is_native() const { return code()->obstacle().empty(); }

  /// One sentence, or nothing if it is native.
  [[nodiscard]] std::string why_not_native() const { return code()->obstacle(); }

private:
  [[nodiscard]] const std::shared_ptr<const detail::runtime::exec::executable>& code() const {
    if (code_ == nullptr) {
      throw argument_error(
          "sinter: this function is empty; it was never assigned, or was moved from");
    }
    return code_;
  }

  std::shared_ptr<const detail::runtime::exec::executable> code_;
  detail::runtime::exec::call_options options_;
};

} // namespace sinter
