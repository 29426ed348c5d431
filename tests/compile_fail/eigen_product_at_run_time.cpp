// expect: call .eval()
// flags: -DSINTER_PRECOMPILED
#include <sinter/runtime.hpp>

#include <Eigen/Core>

auto run(const sinter::compiled_function& f, const Eigen::MatrixXd& features,
         const Eigen::VectorXd& w) {
  return f(features * w);
}
