// A formula's schedule, made during compilation, and a kernel for each of its loops.
#pragma once

#include <sinter/codegen/kernel.hpp>
#include <sinter/launch/dense.hpp>
#include <sinter/launch/scan.hpp>
#include <sinter/launch/scheduler.hpp>
#include <sinter/launch/shapes.hpp>
#include <sinter/launch/whole_ops.hpp>

#include <array>
#include <cstddef>
#include <memory>
#include <utility>

namespace sinter::detail::inline SINTER_ISA {

/// What a kernel takes for an operand.
template <dtype Type, bool IsArray>
using source_for = mp_if_c<IsArray, const storage_t<Type>*, held_t<Type>>;

/// Adapts a kernel to the launcher's untyped pointers.
template <class Roots, class Sources, class = std::make_index_sequence<mp_size<Roots>::value>,
          class = std::make_index_sequence<mp_size<Sources>::value>>
struct untyped_kernel;

template <class... Roots, class... Sources, std::size_t... R, std::size_t... S>
struct untyped_kernel<mp_list<Roots...>, mp_list<Sources...>, std::index_sequence<R...>,
                      std::index_sequence<S...>> {
  using code = kernel<mp_list<Roots...>, mp_list<Sources...>>;
  using state = typename code::uniforms;

  template <class Source>
  static Source source_at(const void* port) {
    if constexpr (std::is_pointer_v<Source>) {
      return static_cast<Source>(port);
    } else {
      Source number;
      std::memcpy(&number, port, sizeof number);
      return number;
    }
  }

  static void prepare(const void* /*code*/, std::byte* memory,
                      [[maybe_unused]] void* const* ports) {
    code::run_prologue(*std::construct_at(reinterpret_cast<state*>(memory)),
                       source_at<Sources>(ports[S])...);
  }

  static void run(std::byte* memory, void* const* ports, std::size_t count) {
    code::run(*reinterpret_cast<state*>(memory), count, source_at<Sources>(ports[S])...,
              static_cast<storage_t<Roots::info.type>*>(ports[sizeof...(S) + R])...);
  }

  static void sum_leaves(std::byte* memory, void* const* ports, std::size_t count) {
    code::sum_leaves(*reinterpret_cast<state*>(memory), count, source_at<Sources>(ports[S])...,
                     static_cast<storage_t<Roots::info.type>*>(ports[sizeof...(S) + R])...);
  }

  static void run_in_order(std::byte* memory, void* const* ports, std::size_t count) {
    code::run_in_order(*reinterpret_cast<state*>(memory), count, source_at<Sources>(ports[S])...,
                       static_cast<storage_t<Roots::info.type>*>(ports[sizeof...(S) + R])...);
  }

  static constexpr loop_kernel value{nullptr, sizeof(state), prepare, run};
};

template <class T, std::size_t Room>
struct fixed_list {
  T elements[Room]{};
  std::size_t size = 0;

  constexpr fixed_list(const list<T>& all) : size(all.size()) {
    std::copy(all.begin(), all.end(), elements);
  }
  [[nodiscard]] constexpr const_span<T> span() const { return {elements, size}; }
};

/// What `Source::make()` returns, in memory that outlasts constant evaluation.
template <class Source>
struct frozen {
  static constexpr std::size_t room = [] {
    const auto all = Source::make();
    return 1 + std::max({all.shapes.size(), all.slots.size(), all.stages.size(), all.ports.size(),
                         all.results.size()});
  }();

  template <class T>
  using lasting = fixed_list<T, room>;

  static constexpr basic_schedule<lasting> freeze() {
    const auto all = Source::make();
    return basic_schedule<lasting>{all.inputs, all.is_map, all.shapes, all.slots,
                                   all.stages, all.ports,  all.sinks,  all.results};
  }

  static constexpr basic_schedule<lasting> tables = freeze();
  static constexpr array_schedule schedule{tables};
};

/// `Roots` are lowered, and `Shapes` are those of the formula as written, unless it is a map.
template <class Arguments, class Roots, class Shapes>
struct stages_of;

template <class... Arguments, class... Roots>
struct stages_of<mp_list<Arguments...>, mp_list<Roots...>, void> {
  static constexpr auto make() {
    const std::array<stage_port, sizeof...(Arguments)> inputs{
        stage_port{Arguments::info.type, Arguments::info.varying, 0, 0}...};
    const stage_port results[] = {{Roots::info.type, true, 0, 0}...};
    const auto& inside = plan<tape_of<Roots...>>::program.sections[1];
    return map_schedule(inputs, results, inside.length + 15 * inside.expensive, false);
  }

  template <std::size_t Stage>
  static constexpr loop_kernel kernel_at() {
    using sources = mp_list<source_for<Arguments::info.type, Arguments::info.varying>...>;
    return untyped_kernel<mp_list<Roots...>, sources>::value;
  }
};

template <class... Arguments, class... Roots, class... Shapes>
struct stages_of<mp_list<Arguments...>, mp_list<Roots...>, mp_list<Shapes...>> {
  using tape = tape_of<Arguments..., Roots..., Shapes...>;

  static constexpr auto make() {
    static_assert(voiced<node_limit<tape::complete>>);
    return scheduler<>({tape::value.steps, tape::value.size}, tape::value.roots,
                       sizeof...(Arguments))
        .schedule;
  }

  /// Cuts a stage out of the graph: its operands become arguments, and pins are dropped.
  template <std::size_t Stage>
  struct cut {
    static constexpr stage own = frozen<stages_of>::schedule.stages[Stage];
    static constexpr const stage_port* ports =
        frozen<stages_of>::schedule.ports.data() + own.first_port;

    static constexpr std::size_t position_of(const term& node) {
      std::size_t i = 0;
      while (i < own.operands && tape::value.steps[ports[i].step].node->id != node.id) {
        ++i;
      }
      return i;
    }

    template <class X>
    struct pass;

    template <class Op, class... Xs>
    static auto remade(node<Op, Xs...>) -> detail::make<Op, typename pass<Xs>::type...>;

    template <class X>
    static auto find() {
      if constexpr (constexpr std::size_t at = position_of(X::info); at < own.operands) {
        return argument<at, X::info.type, X::info.varying>{};
      } else if constexpr (is_pin(kind_of(X::info))) {
        return typename pass<mp_second<unfolded<X>>>::type{};
      } else if constexpr (X::info.arity == 0 || kind_of(X::info) != array_kind::none) {
        return X{};
      } else {
        return decltype(remade(unfolded<X>{})){};
      }
    }

    template <class X>
    struct pass {
      using type = decltype(find<X>());
    };

    template <std::size_t... S, std::size_t... R>
    static auto code(std::index_sequence<S...>, std::index_sequence<R...>)
        -> untyped_kernel<mp_list<passed<pass, node_at<tape, ports[sizeof...(S) + R].step>>...>,
                          mp_list<source_for<ports[S].type, ports[S].is_array>...>>;
  };

  template <std::size_t Stage>
  static constexpr loop_kernel kernel_at() {
    if constexpr (constexpr stage own = cut<Stage>::own; own.results == 0) {
      return {};
    } else {
      using untyped = decltype(cut<Stage>::code(std::make_index_sequence<own.operands>{},
                                                std::make_index_sequence<own.results>{}));
      constexpr const array_schedule& schedule = frozen<stages_of>::schedule;
      loop_kernel all = untyped::value;
      if constexpr (untyped::code::can_sum_leaves && is_one_sum(schedule, own) &&
                    can_run_dense(schedule)) {
        all.sum_leaves = untyped::sum_leaves;
      }
      if constexpr (own.is == array_kind::scan) {
        all.run_in_order = untyped::run_in_order;
      }
      return all;
    }
  }
};

template <class Stages>
struct staged {
  static constexpr const array_schedule& schedule = frozen<Stages>::schedule;

  template <std::size_t Sink>
  static constexpr const reduction_kernel* reduction_at() {
    if constexpr (constexpr sink each = schedule.sinks[Sink]; each.fold == array_kind::none) {
      return nullptr;
    } else {
      return &reduction_kernel_of<each.fold, schedule.slots[each.slot].type>;
    }
  }

  static constexpr auto kernels = []<std::size_t... I>(std::index_sequence<I...>) {
    return std::array{Stages::template kernel_at<I>()...};
  }(std::make_index_sequence<schedule.stages.size()>{});

  static constexpr auto reductions = []<std::size_t... I>(std::index_sequence<I...>) {
    return std::array{reduction_at<I>()...};
  }(std::make_index_sequence<schedule.sinks.size()>{});

  template <std::size_t Stage>
  static constexpr whole_op whole_op_at() {
    if constexpr (constexpr stage own = schedule.stages[Stage]; own.is < array_kind::gather) {
      return nullptr;
    } else {
      return whole_op_for<own.is, schedule.element_type(own)>();
    }
  }

  static constexpr auto whole_ops = []<std::size_t... I>(std::index_sequence<I...>) {
    return std::array{whole_op_at<I>()...};
  }(std::make_index_sequence<schedule.stages.size()>{});

  static constexpr auto scan_adder() {
    if constexpr (has_scan(schedule)) {
      return scan_runner<mp_front<mp_list<call_layout<>, Stages>>>::add;
    } else {
      return nullptr;
    }
  }

  static constexpr stage_code code{kernels.data(), reductions.data(), whole_ops.data(),
                                   scan_adder()};
};

/// `ranks` are those of the inputs.
constexpr std::size_t rank_of_result(const array_schedule& schedule, const std::size_t* ranks,
                                     std::size_t result) {
  list<std::size_t> all(1 + schedule.inputs);
  std::copy_n(ranks, schedule.inputs, all.begin() + 1);
  for (const shape_step& step : schedule.shapes) {
    all.add(rank_after(step, all[step.first], all[step.second]));
  }
  return all[schedule.results[result].shape];
}

} // namespace sinter::detail::inline SINTER_ISA
