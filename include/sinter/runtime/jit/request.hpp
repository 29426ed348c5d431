// What `compile` asks of the generator of machine code, and what it gets.
#pragma once

#include <sinter/launch/kernel.hpp>
#include <sinter/runtime/graph/arena.hpp>

#include <memory>
#include <string>
#include <vector>

namespace sinter::detail::runtime::jit::inline SINTER_ISA {

struct loop_request {
  /// Any nodes may be the inputs. A loop without results is left out.
  const node_list& inputs;
  const node_list& results;
  /// Whether its kernel may have `sum_leaves`.
  bool is_summed = false;
  /// Whether it needs `run_in_order`.
  bool is_scan = false;
};

struct machine_code {
  /// One for each request. A loop that has no machine code has a kernel of null pointers.
  std::vector<loop_kernel> kernels{};
  /// For each request, why it has none.
  std::vector<std::string> obstacles{};
  /// The kernels are good while this lives.
  std::shared_ptr<const void> owner{};

  /// For a cause that keeps all loops from having any.
  static machine_code none(std::size_t loops, const std::string& obstacle) {
    return {std::vector<loop_kernel>(loops), std::vector(loops, obstacle)};
  }
};

} // namespace sinter::detail::runtime::jit::inline SINTER_ISA
