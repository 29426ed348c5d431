// The library `sinter::runtime`: the heavy functions of the runtime graph, compiled once.
#include <sinter/core/prologue.hpp>

#include <sinter/runtime/compile/compile.hpp>
#include <sinter/runtime/definitions.hpp>

namespace sinter::detail::runtime {

template const pass_ref& plan_for<strict_optimizer>();
template const pass_ref& plan_for<stable_optimizer>();
template const pass_ref& plan_for<fast_optimizer>();
template const pass_ref& plan_for<lowering_optimizer>();
template const pass_ref& plan_for<expanding_optimizer>();

} // namespace sinter::detail::runtime

#include <sinter/core/epilogue.hpp>
