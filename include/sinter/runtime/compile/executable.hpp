// What a compiled function runs, as its callers see it. The calls are virtual, so that a file for
// one instruction set may call what a file for another has compiled. runtime/compile/call.hpp
// implements them.
#pragma once

#include <sinter/launch/call_plan.hpp>
#include <sinter/launch/threads.hpp>
#include <sinter/runtime/compile/compile_options.hpp>
#include <sinter/runtime/compile/dense_arguments.hpp>
#include <sinter/runtime/graph/arena.hpp>

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace sinter::detail::runtime::exec {

struct call_options {
  team threads;
  /// The ranks given to `on`, or null.
  std::shared_ptr<const communicator> ranks;
};

/// Not a std::span, whose constructor would compile the iterators of any array that is passed.
using argument_list = bare_span<const any_argument>;

/// A call that has been checked and planned.
class repeatable {
public:
  /// Without arguments, it takes the last ones again.
  virtual void run(argument_list arguments) = 0;

protected:
  ~repeatable() = default;
};

class executable {
public:
  [[nodiscard]] virtual std::vector<any_array> results(argument_list arguments,
                                                       const call_options& options) const = 0;
  virtual void into(argument_list arguments, argument_list outputs,
                    const call_options& options) const = 0;
  [[nodiscard]] virtual call_plan plan(argument_list arguments, argument_list outputs,
                                       const call_options& options) const = 0;
  [[nodiscard]] virtual std::shared_ptr<repeatable>
  bind(argument_list arguments, argument_list outputs, const call_options& options) const = 0;

  /// A dense call, on one thread of one rank. The ports are the arguments and then the outputs, and
  /// that of a number is a `given_number`, which it may overwrite. The length is 0 if no array has
  /// axes. False if it does not take these forms, and so has written nothing.
  [[nodiscard]] virtual bool run_dense(const call_forms& forms, void* const* ports,
                                       std::size_t length) const = 0;

  /// Why some loop is not native; empty if all are.
  [[nodiscard]] virtual const std::string& obstacle() const = 0;
  [[nodiscard]] virtual const std::string& why_interpreted() const = 0;

protected:
  ~executable() = default;
};

class loop_compiler;

/// The code for lowered roots, which refers to no node. They stand for those that were `written`.
std::shared_ptr<const executable> plan(arena& nodes, const node_list& inputs, node_list roots,
                                       const node_list& written, node_list shapes,
                                       const compile_options& options = {},
                                       loop_compiler* native = nullptr);

} // namespace sinter::detail::runtime::exec
