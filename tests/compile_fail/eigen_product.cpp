// expect: call .eval()
// mention: unusable_argument<1
#include <sinter/sinter.hpp>

#include <Eigen/Core>

auto run(const Eigen::MatrixXd& features, const Eigen::VectorXd& w) {
  return sinter::fuse([](auto x) { return exp(x); })(features * w);
}
