// expect: write 2_c for 2
#include <sinter/sinter.hpp>

struct twice {
  static constexpr sinter::op_traits traits{.name = "twice"};
  static constexpr auto lower(auto x) { return 2 * x; }
};

double run(double x) {
  return sinter::fuse([](auto y) { return sinter::apply_op<twice>(y); })(x);
}
