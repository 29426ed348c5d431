// expect: ops are told apart by name
// mention: legendre
#include <sinter/sinter.hpp>

template <int Degree>
struct legendre {
  static constexpr sinter::op_traits traits{.name = "legendre"};
  static double eval(double x);
};

double run(double x) {
  return sinter::fuse([](auto y) {
    return sinter::apply_op<legendre<2>>(y) + sinter::apply_op<legendre<3>>(y);
  })(x);
}
