// Runs the loops of a formula, on either machine of codegen/machine.hpp.
#pragma once

#include <sinter/codegen/instructions.hpp>
#include <sinter/core/checkpoints.hpp>
#include <sinter/core/isa.hpp>

#include <boost/hana/basic_tuple.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace sinter::detail::inline SINTER_ISA {

template <class Carries>
struct loop_states;

template <class... States, class... Starts, class... Nexts>
struct loop_states<type_list<carried<States, Starts, Nexts>...>> {
  /// The values are copies, so all are read before any state is written.
  SINTER_INLINE static void assign(auto& machine, const auto... values) {
    [[maybe_unused]] const bool done[] = {(machine.write(States{}, values), true)...};
  }

  SINTER_INLINE static void start(auto& machine) { assign(machine, machine.read(Starts{})...); }

  template <class... Instructions>
  SINTER_INLINE static void step(auto& machine) {
    [[maybe_unused]] const bool done[] = {(machine.run(Instructions{}), true)..., true};
    assign(machine, machine.read(Nexts{})...);
  }

  SINTER_INLINE static auto saved(auto& machine) {
    return boost::hana::make_basic_tuple(machine.read(States{})...);
  }

  template <std::size_t... I>
  SINTER_INLINE static void restore(auto& machine, const auto& all,
                                    std::index_sequence<I...> /*states*/) {
    assign(machine, boost::hana::at_c<I>(all)...);
  }

  using each = std::index_sequence_for<States...>;
};

template <class Count, class Going, class Carries, class... Instructions>
SINTER_INLINE void run_loop(auto& machine, std::uint32_t count,
                            repeat_while<Count, Going, Carries, Instructions...>* /*loop*/) {
  loop_states<Carries>::start(machine);
  for (; count != 0 && !machine.template is_everywhere<false>(Going{}); --count) {
    loop_states<Carries>::template step<Instructions...>(machine);
  }
}

/// A loop with rewound states. Its checkpoints could be too large for a thread's stack.
template <class Count, class Going, class Carries, class Rewound, class... Forwards,
          class... Instructions>
SINTER_INLINE void run_loop(
    auto& machine, std::uint32_t count,
    repeat_while<Count, Going, Carries, replay<Rewound, Forwards...>*, Instructions...>* /*loop*/) {
  using history = loop_states<Rewound>;
  const list<decltype(history::saved(machine))> checkpoints(checkpoints_for(count));
  loop_states<Carries>::start(machine);
  for (std::uint32_t left = count; left != 0; --left) {
    std::uint32_t position = restart_for(left, count);
    if (position == 0) {
      history::start(machine);
    } else {
      history::restore(machine, checkpoints[checkpoint_of(position)], typename history::each{});
    }
    while (++position != left) {
      history::template step<Forwards...>(machine);
      checkpoints[checkpoint_of(position)] = history::saved(machine);
    }
    loop_states<Carries>::template step<Instructions...>(machine);
  }
}

} // namespace sinter::detail::inline SINTER_ISA
