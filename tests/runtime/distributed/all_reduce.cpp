// The op itself: its values in every dtype, its slopes, and its errors.
#include "runtime/distributed/world.hpp"

#include <sinter/files.hpp>

#include <climits>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <future>
#include <limits>
#include <optional>
#include <tuple>
#include <vector>

using sinter::dtype;
using sinter::reduction;
using test::doubles;
using test::with_ranks;

namespace {

/// Of one element on each rank.
template <class Result, class T>
Result across_world(reduction how, T own) {
  sinter::graph g;
  const auto x = g.input("x", sinter::dtype_of<T>);
  return sinter::compile({x}, {all_reduce(x, MPI_COMM_WORLD, how)})(sinter::array<T>{own})[0]
      .template item<Result>();
}

} // namespace

TEST_CASE("all_reduce needs MPI to have begun", "[.][early]") {
  sinter::graph g;
  CHECK_THROWS_AS(all_reduce(g.input("x"), MPI_COMM_WORLD), sinter::mpi_error);
}

TEST_CASE_METHOD(with_ranks, "all_reduce gives sums, means and extremes of arrays and numbers",
                 "[mpi]") {
  const auto p = g.parameter("p");
  const auto f = sinter::compile(
      {x, p}, {all_reduce(x, world), all_reduce(x, world, reduction::mean),
               all_reduce(x, world, reduction::min), all_reduce(x, world, reduction::max),
               x * all_reduce(p, world), all_reduce(g.convert(1), world)});
  const double own = rank + 1;
  const auto results = f(doubles{own, -own}, own);
  CHECK(test::doubles_in(results[0]) == doubles{triangle(), -triangle()});
  CHECK(test::doubles_in(results[1]) == doubles{triangle() / size, -triangle() / size});
  CHECK(test::doubles_in(results[2]) == doubles{1, -1.0 * size});
  CHECK(test::doubles_in(results[3]) == doubles{1.0 * size, -1});
  CHECK(test::doubles_in(results[4]) == doubles{own * triangle(), -own * triangle()});
  CHECK((results[5].item<std::int64_t>() == size && results[5].shape().rank() == 0));
  CHECK(to_text(all_reduce(x + 1, world)) == "all_reduce(1 + x)");
  CHECK(to_text(all_reduce(x, world, reduction::max)) == "all_reduce_max(x)");
}

TEST_CASE_METHOD(with_ranks, "all_reduce has the dtypes and the special values of a reduction",
                 "[mpi]") {
  const auto extremes = [&]<class T>(T /*type*/) {
    using limits = std::numeric_limits<T>;
    const T own = is_last ? limits::max() : limits::lowest();
    CHECK(across_world<T>(reduction::max, own) == limits::max());
    CHECK(across_world<T>(reduction::min, own) == (size == 1 ? own : limits::lowest()));
  };
  std::apply([&](auto... types) { (extremes(types), ...); },
             std::tuple<bool, std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::uint8_t,
                        std::uint16_t, std::uint32_t, std::uint64_t, float, double>());

  CHECK(across_world<std::int64_t>(reduction::sum, std::int8_t{100}) == 100L * size);
  CHECK(across_world<std::int64_t>(reduction::sum, true) == size);
  CHECK(across_world<std::int64_t>(reduction::sum, INT64_MIN) == (size % 2 == 0 ? 0 : INT64_MIN));
  CHECK(across_world<double>(reduction::mean, rank + 1) == triangle() / size);
  CHECK(static_cast<float>(
            across_world<sinter::float16>(reduction::mean, sinter::float16(60000.0F))) == 60000);
  CHECK(across_world<std::complex<float>>(reduction::sum, std::complex<float>(1, -2)) ==
        std::complex<float>(1, -2) * static_cast<float>(size));
  CHECK(across_world<std::complex<double>>(reduction::mean, std::complex<double>(3, 6)) ==
        std::complex<double>(3, 6));

  for (int odd = 0; odd < size; ++odd) {
    CHECK(std::isnan(across_world<double>(reduction::min, rank == odd ? test::nan : 1)));
    CHECK(std::isnan(across_world<double>(reduction::max, rank == odd ? test::nan : 1)));
    CHECK(std::signbit(across_world<double>(reduction::min, rank == odd ? -0.0 : 0.0)));
    CHECK(!std::signbit(across_world<double>(reduction::max, rank == odd ? 0.0 : -0.0)));
  }
  CHECK(test::refuses("all_reduce by min", [&] {
    (void)all_reduce(g.input("z", dtype::complex64), world, reduction::min);
  }));
}

TEST_CASE_METHOD(with_ranks, "ranks may have their elements in different orders", "[mpi]") {
  const sinter::array<double, 2> rows{{1, 2, 3}, {4, 5, 6}};
  const sinter::array<double, 2> columns{{1, 4}, {2, 5}, {3, 6}};
  const sinter::any_argument own =
      is_last ? sinter::any_argument(columns.view().transposed()) : rows;
  const auto f = sinter::compile(
      {x}, {all_reduce(x, world, reduction::mean), all_reduce(x + 1, world, reduction::mean) - 1},
      merging);
  for (const sinter::any_array& result : f(own)) {
    CHECK(test::doubles_in(result) == doubles{1, 2, 3, 4, 5, 6});
  }
}

TEST_CASE_METHOD(with_ranks, "shards may be uneven or empty, and change from call to call",
                 "[mpi]") {
  const auto f = sinter::compile(
      {x, y},
      {all_reduce(sum(x), world), all_reduce(sum(ones_like(x)), world), all_reduce(y, world)},
      merging);
  double total = -1;
  double count = -1;
  doubles none;
  const doubles shard(static_cast<std::size_t>(rank), 2);
  sinter::bound_call call = f.into(total, count, none).bind(shard, none);
  call();
  CHECK((count == triangle() - size && total == 2 * count));
  CHECK(test::calls_in([&] { call(doubles(is_last ? 5 : 0, 1), none); }).reduced.size() == 1);
  CHECK((count == 5 && total == 5));
}

TEST_CASE_METHOD(with_ranks, "the same data gives the same bits on every rank, a hundred times",
                 "[mpi]") {
  const sinter::any_array own = test::random_array(5000, static_cast<unsigned>(rank), -1e9, 1e9);
  const auto f = sinter::compile({x}, {all_reduce(x, world)});
  const sinter::any_array first = f(own)[0];
  CHECK(is_everywhere(first));
  sinter::any_array again(dtype::float64, 5000);
  sinter::bound_call call = f.into(again).bind(own);
  for (int i = 0; i < 100; ++i) {
    call();
    CHECK(test::same_bits(again, first));
  }
}

TEST_CASE_METHOD(with_ranks, "a slope is that of all the ranks' costs together", "[mpi]") {
  const auto slope = [&](reduction how, const doubles& own) {
    const auto cost = sum(y * all_reduce(x, world, how));
    return test::doubles_in(sinter::compile({x, y}, {grad(cost, x)}, merging)(own, rank + 1.0)[0]);
  };
  CHECK(slope(reduction::sum, {1, 2}) == doubles(2, triangle()));
  CHECK(slope(reduction::mean, {1, 2}) == doubles(2, triangle() / size));
  CHECK(slope(reduction::max, {1.0 * rank, 7}) ==
        doubles{is_last ? triangle() : 0, triangle() / size});
  CHECK(slope(reduction::min, {1.0 * rank, 7}) ==
        doubles{rank == 0 ? triangle() : 0, triangle() / size});

  CHECK(std::isnan(slope(reduction::max, {is_last ? test::nan : 1})[0]) == is_last);

  // A rank that has lost adds nothing, though its own slope is infinite.
  const auto root = all_reduce(sqrt(x), world, reduction::max);
  CHECK(sinter::compile({x}, {grad(sum(root), x)})(is_last ? 4.0 : 0.0)[0].item<double>() ==
        (is_last ? size / 4.0 : 0));

  // Nor does a branch that no rank takes.
  const auto guarded = sum(where(y > 0, all_reduce(sqrt(x), world), 0));
  CHECK(test::doubles_in(sinter::compile({x, y}, {grad(guarded, x)})(
            doubles{-1, 4}, doubles{0, is_last ? 1.0 : 0.0})[0]) == doubles{0, 0.25});

  // With s for the sum of x, each rank's cost is s^3, and each one's slope 3 size s^2.
  const auto first = grad(sum(pow(all_reduce(x, world), 3)), x);
  const auto results = sinter::compile({x}, {first, grad(sum(first), x)})(rank + 1.0);
  CHECK(results[0].item<double>() == 3 * size * triangle() * triangle());
  CHECK(results[1].item<double>() == 6 * size * size * triangle());

  const auto together = optimize(outputs(all_reduce(x, world), all_reduce(y * y, world)), merging);
  const auto cost = sum(together.get<0>()) + sum(together.get<1>());
  CHECK(sinter::compile({x, y}, {grad(cost, y)})(1.0, 3.0)[0].item<double>() == 6 * size);
  for (const auto& total : {all_reduce(x, world), all_reduce(sum(x), world)}) {
    CHECK(test::refuses("cannot have an all_reduce",
                        [&] { (void)compile_jacobian({x, y}, y * total, y); }));
    CHECK(test::refuses("diff cannot go through all_reduce",
                        [&] { (void)sinter::compile({x}, {diff(total, x)}); }));
  }
}

TEST_CASE_METHOD(with_ranks, "an error of MPI is an exception, and leaves the outputs alone",
                 "[mpi]") {
  const doubles own{1, 2};
  doubles before{7, 7};
  doubles total{7, 7};
  sinter::bound_call call =
      sinter::compile({x}, {x + 1, all_reduce(x, world)}).into(before, total).bind(own);
  test::calls_so_far().spoils_next = true;
  try {
    call();
    FAIL_CHECK("it did not throw");
  } catch (const sinter::mpi_error& error) {
    int kind = 0;
    MPI_Error_class(error.code(), &kind);
    CHECK((kind == MPI_ERR_OP && test::mentions(error.what(), "MPI_Allreduce failed: ")));
  }
  CHECK((before == doubles{7, 7} && total == doubles{7, 7}));

  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  MPI_Comm_get_errhandler(world, &handler);
  CHECK(handler == MPI_ERRORS_ARE_FATAL);
  MPI_Errhandler_free(&handler);
}

TEST_CASE_METHOD(with_ranks, "a communicator keeps its error handler, whatever threads do",
                 "[mpi]") {
  const auto is_fatal = [&] {
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    MPI_Comm_get_errhandler(world, &handler);
    const bool fatal = handler == MPI_ERRORS_ARE_FATAL;
    MPI_Errhandler_free(&handler);
    return fatal;
  };
  const auto build = [&] {
    bool was_kept = true;
    for (int i = 0; i < 300; ++i) {
      (void)all_reduce(sinter::graph().input("x"), world);
      was_kept = was_kept && is_fatal();
    }
    return was_kept;
  };
  auto other = std::async(std::launch::async, build);
  CHECK(build());
  CHECK(other.get());

  // Two threads' calls may end in the order in which they began.
  std::optional<sinter::detail::mpi::channel> first(world);
  std::optional<sinter::detail::mpi::channel> second(world);
  first.reset();
  CHECK_FALSE(is_fatal());
  second.reset();
  CHECK(is_fatal());
}

TEST_CASE_METHOD(with_ranks, "all_reduce refuses what it cannot be run on, or saved with",
                 "[mpi]") {
  CHECK(test::refuses("MPI_COMM_NULL", [&] { (void)all_reduce(x, MPI_COMM_NULL); }));
  CHECK_THROWS_AS(sinter::save("unsaved.sinter", {all_reduce(x, world)}), sinter::file_error);
  if (size > 1) {
    MPI_Comm side = MPI_COMM_NULL;
    MPI_Comm between = MPI_COMM_NULL;
    MPI_Comm_split(world, is_last ? 1 : 0, rank, &side);
    MPI_Intercomm_create(side, 0, world, is_last ? 0 : size - 1, 0, &between);
    CHECK(test::refuses("intercommunicator", [&] { (void)all_reduce(x, between); }));
    MPI_Comm_free(&between);
    MPI_Comm_free(&side);
  }
}

TEST_CASE_METHOD(with_ranks, "all_reduce takes more elements than an int counts", "[.][huge]") {
  constexpr std::size_t count = std::size_t{INT_MAX} + 100;
  sinter::array<std::uint8_t> bytes(count);
  const std::size_t marks[] = {0, count / 2, count - 1};
  for (const std::size_t mark : marks) {
    bytes[mark] = static_cast<std::uint8_t>(rank + 1);
  }
  const auto many = g.input("many", dtype::uint8);
  const auto at = g.input("at", dtype::uint64);
  const auto greatest = all_reduce(many, world, reduction::max);
  const auto results =
      sinter::compile({many, at}, {gather(greatest, at), sum(greatest)})(bytes, marks);
  CHECK(std::ranges::count(results[0].as<std::uint8_t>(), size) == 3);
  CHECK(results[1].item<std::uint64_t>() == 3 * static_cast<std::uint64_t>(size));
}
