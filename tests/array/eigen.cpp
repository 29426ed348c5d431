// Eigen's arrays go in and out as they are, or are refused.
#include "array/own_indexing.hpp"
#include "support/allocations.hpp"

#include <Eigen/Core>

#include <complex>
#include <cstddef>
#include <random>
#include <type_traits>
#include <utility>
#include <vector>

namespace {

using Eigen::Dynamic;
using Eigen::seq;
using Eigen::seqN;
using sinter::detail::indirect_array;

template <class View>
void check(const test::numbered_memory& memory, View&& view) {
  test::contents own{int{view.IsVectorAtCompileTime} != 0 ? sinter::shape(view.size())
                                                          : sinter::shape(view.rows(), view.cols()),
                     {}};
  for (Eigen::Index i = 0; i < view.size(); ++i) {
    own.elements.push_back(view(i / view.cols(), i % view.cols()));
  }
  memory.check(view, own);
}

/// Eigen 3.4 does not tell where the elements of an indexed view lie.
template <class View>
void check_indexed([[maybe_unused]] const test::numbered_memory& memory,
                   [[maybe_unused]] View&& view) {
  if constexpr (EIGEN_MAJOR_VERSION >= 5) {
    check(memory, view);
  } else {
    STATIC_REQUIRE(indirect_array<std::remove_reference_t<View>>);
  }
}

template <int Order>
void check_views(unsigned seed) {
  std::mt19937 engine(seed);
  using matrix = Eigen::Matrix<double, Dynamic, Dynamic, Order>;
  matrix m(2 * (1 + engine() % 3), 2 + engine() % 5);
  const test::numbered_memory memory({m.data(), static_cast<std::size_t>(m.size())});
  const auto down = test::stretch::of(m.rows(), engine);
  const auto across = test::stretch::of(m.cols(), engine);
  CAPTURE(Order, seed);

  check(memory, m);
  check(memory, m.row(down.first));
  check(memory, m.col(across.first).segment(down.first, down.count));
  check(memory, m.block(down.first, across.first, down.count - 1, across.count));
  check(memory,
        std::as_const(m).block(down.first, across.first, down.count, across.count).transpose());
  check(memory, m.diagonal(across.first - down.first));
  check(memory, m.template reshaped<Order>(m.size() / 2, 2));

  // The stride of a diagonal leaves out the inner stride of its matrix.
  Eigen::Map<matrix, 0, Eigen::Stride<Dynamic, Dynamic>> spaced(
      m.data(), Order == Eigen::RowMajor ? 2 : m.size() / 4,
      Order == Eigen::RowMajor ? m.size() / 4 : 2, {m.size() / 2, 2});
  check(memory, spaced.array());
  check(memory, spaced.diagonal());

  const auto rows = seq(down.first, down.last, down.step);
  const auto columns = seqN(across.last, across.count, -across.step);
  check_indexed(memory, m(down.first, columns));
  check_indexed(memory, std::as_const(m)(rows, across.first));
  check_indexed(memory, m(rows, columns));
  check_indexed(memory, m(down.first, seq(across.first, across.last, across.step)).transpose());
}

TEST_CASE("Eigen's views are read and written as Eigen indexes them", "[array]") {
  for (unsigned seed = 0; seed < 50; ++seed) {
    check_views<Eigen::ColMajor>(seed);
    check_views<Eigen::RowMajor>(seed);
  }
  Eigen::ArrayXXcd z(2, 3);
  const test::numbered_memory parts({reinterpret_cast<double*>(z.data()), 12});
  check(parts, z.imag());
  check(parts, z.real().row(1));
}

TEST_CASE("Eigen's expressions without strides are refused", "[array]") {
  Eigen::MatrixXd m(2, 2); // NOLINT(misc-const-correctness): views of it could be written to
  const Eigen::VectorXd w(2);
  STATIC_REQUIRE(indirect_array<decltype(m * w)>);
  STATIC_REQUIRE(indirect_array<const decltype(m + m)>);
  STATIC_REQUIRE(indirect_array<decltype(m.reverse())>);
  STATIC_REQUIRE(indirect_array<decltype(m.transpose().reshaped())>);
  STATIC_REQUIRE(indirect_array<decltype(m.replicate(2, 2))>);
  STATIC_REQUIRE(indirect_array<decltype(m(std::vector{1, 0}, 0))>);
  STATIC_REQUIRE_FALSE(sinter::detail::writable_array<Eigen::Map<const Eigen::MatrixXd>>);
}

TEST_CASE("Eigen's arrays broadcast, and are written without a copy", "[array]") {
  constexpr auto shifted = sinter::fuse([](auto x, auto bias) { return x + bias; });
  const sinter::array<double, 2> wanted{{11, 22, 33}, {14, 25, 36}};
  Eigen::ArrayXXd m(2, 3);
  m << 1, 2, 3, 4, 5, 6;
  const Eigen::Vector3d bias(10, 20, 30);
  CHECK(shifted(m, bias) == wanted);
  CHECK(shifted(Eigen::Map<const Eigen::ArrayXXd>(m.data(), 2, 3), bias.transpose()) == wanted);
  CHECK(shifted(m.row(1), bias) == sinter::array<double>{14, 25, 36});
  CHECK(shifted(m.transpose(), 1.0)(2, 1) == 7);

  Eigen::MatrixXd large = Eigen::MatrixXd::Zero(4, 5);
  CHECK(test::allocations_in([&] { shifted.into(large.block(1, 2, 2, 3))(m, bias); }) == 0);
  CHECK((large(2, 3) == 25 && large.sum() == 141));

  sinter::graph g;
  const auto x = g.input("x");
  sinter::compile({x}, {sum(x, 0)}).into(large.row(0).head(3))(m);
  CHECK(large(0, 2) == 9);
}

} // namespace
