// expect: use the runtime graph
#include <sinter/sinter.hpp>

template <int Doublings>
constexpr auto repeat(auto y) {
  if constexpr (Doublings == 0) {
    return sin(cos(sin(cos(sin(cos(sin(cos(y))))))));
  } else {
    return repeat<Doublings - 1>(repeat<Doublings - 1>(y));
  }
}

double run(double x) {
  return sinter::fuse([](auto y) { return repeat<9>(y); })(x);
}
