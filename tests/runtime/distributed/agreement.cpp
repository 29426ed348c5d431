// Ranks that differ: each gets an error, none hangs, and they can go on afterwards.
#include "runtime/distributed/world.hpp"

#include <string>
#include <vector>

using sinter::reduction;
using test::doubles;
using test::with_ranks;

namespace {

struct with_an_odd_rank : with_ranks {
  doubles two{1, 2};

  /// On one rank there is nobody to differ from.
  [[nodiscard]] bool is_noticed(const std::string& part, const sinter::compiled_function& f,
                                const doubles& first, const doubles& second) const {
    const auto call = [&] { (void)f(first, second); };
    if (size == 1) {
      call();
      return true;
    }
    const std::string message = test::message_of<sinter::argument_error>(call);
    return test::mentions(message, part) && test::mentions(message, "the ranks disagree");
  }

  [[nodiscard]] bool is_noticed(const std::string& part,
                                const std::vector<sinter::graph::value>& outputs) const {
    return is_noticed(part, sinter::compile({x, y}, outputs, merging), two, two);
  }
};

} // namespace

TEST_CASE_METHOD(with_an_odd_rank, "a difference in shapes is an error on every rank", "[mpi]") {
  const auto f = sinter::compile(
      {x, y}, {all_reduce(x, world).named("u"), all_reduce(y, world).named("v")}, merging);
  const std::string label = "all_reduce v, a sum over communicator 1 of float64 of shape ";
  CHECK(is_noticed("rank 0 has " + label + "(2,), in message 1; rank " + std::to_string(size - 1) +
                       " has " + label + "(3,), in message 1",
                   f, two, doubles(is_last ? 3 : 2)));
  // The buffers would have one length.
  CHECK(is_noticed("all_reduce u", f, doubles(is_last ? 8 : 16), doubles(is_last ? 16 : 8)));
  CHECK(test::doubles_in(f(two, two)[1]) == doubles{1.0 * size, 2.0 * size});
}

TEST_CASE_METHOD(with_an_odd_rank, "a difference in plans is an error on every rank", "[mpi]") {
  const auto common = all_reduce(x, world);
  const auto extra = all_reduce(y, world);
  CHECK(is_noticed("no more collectives", {common, is_last ? extra : y}));
  CHECK(is_noticed("a max", {all_reduce(x, world, is_last ? reduction::max : reduction::sum)}));
  CHECK(is_noticed("float32", {all_reduce(is_last ? sinter::cast<float>(x) : x, world)}));
  CHECK(is_noticed("with key 8", {all_reduce(x, world, reduction::sum, is_last ? 8 : 7)}));
  CHECK(is_noticed("all_reduce odd", {all_reduce(x, world).named(is_last ? "odd" : "even")}));
  CHECK(is_noticed("in message 2",
                   sinter::compile({x, y}, {common, extra}, is_last ? sinter::stable : merging),
                   two, two));
  CHECK(is_noticed("no more collectives",
                   sinter::compile({x, y}, {is_last ? x : common}).on(sinter::ranks(world)), two,
                   two));
  CHECK(is_noticed("only its formula", {all_reduce(is_last ? y : x, world, reduction::sum, 1) -
                                        all_reduce(is_last ? x : y, world, reduction::sum, 1)}));
  {
    const auto scope = g.scope(is_last ? "odd" : "even");
    CHECK(is_noticed("all_reduce number 1 in odd/", {all_reduce(x, world)}));
  }
  // On the last rank, no slope is left to send.
  CHECK(is_noticed("no more collectives", {grad(sum(where(g.convert(is_last), x, common)), x)}));
}

TEST_CASE_METHOD(with_an_odd_rank, "ranks may differ in their constants", "[mpi]") {
  const double own = rank + 1;
  const auto total = all_reduce(x, world);
  for (const sinter::pipeline& optimizer : {sinter::pipeline(sinter::fast), merging}) {
    const auto first_of = [&](const std::vector<sinter::graph::value>& outputs) {
      doubles all;
      for (const sinter::any_array& each : sinter::compile({x, y}, outputs, optimizer)(1.0, 5.0)) {
        all.push_back(each.item<double>());
      }
      return all;
    };
    CHECK(first_of({where(g.convert(rank == 0), total, y)}) == doubles{rank == 0 ? size : 5.0});
    CHECK(first_of({total * rank}) == doubles{1.0 * size * rank});
    CHECK(first_of({(total * own).named("scaled")}) == doubles{size * own});
    CHECK(first_of({grad(sum(total * total) * own, x), grad(sum(total * y) * own, x)}) ==
          doubles{2 * size * triangle(), 5 * triangle()});
  }
}

TEST_CASE_METHOD(with_an_odd_rank, "scopes, and names on float16, match collectives too", "[mpi]") {
  std::vector<sinter::graph::value> outputs(4);
  for (const int i : {rank % 2, 1 - rank % 2}) {
    const auto& own = i == 0 ? x : y;
    const auto half =
        all_reduce(sinter::cast<sinter::float16>(own), world).named("half" + std::to_string(i));
    const auto scope = g.scope(std::to_string(i));
    outputs[i == 0 ? 0 : 1] = all_reduce(own, world);
    outputs[i == 0 ? 2 : 3] = sinter::cast<double>(half);
  }
  for (const sinter::pipeline& optimizer : {sinter::pipeline(sinter::stable), merging}) {
    const auto results = sinter::compile({x, y}, outputs, optimizer)(1.0, 100.0);
    for (std::size_t i = 0; i < results.size(); ++i) {
      CHECK(results[i].item<double>() == size * (i % 2 == 0 ? 1 : 100));
    }
  }
}

TEST_CASE_METHOD(with_an_odd_rank, "one rank's bad arguments are an error on every rank", "[mpi]") {
  const auto f = sinter::compile({x, y}, {all_reduce(x + y, world)});
  doubles total(2);
  const std::string cause = "shapes (2,) and (3,) cannot be broadcast";
  CHECK(test::refuses(is_last ? cause
                              : "rank " + std::to_string(size - 1) + " cannot take part: " + cause,
                      [&] { (void)f.into(total).bind(two, doubles(is_last ? 3 : 2)); }));
  CHECK(test::refuses("output 1 has shape (1,)",
                      [&] { f.into(doubles(rank == 0 ? 1 : 2))(two, two); }));
  CHECK(total == doubles{0, 0});
}

TEST_CASE_METHOD(with_an_odd_rank, "after binding, calls send only data", "[mpi]") {
  doubles total(2);
  sinter::bound_call call = sinter::compile({x}, {all_reduce(sum(x, 0), world)})
                                .into(total)
                                .bind(sinter::array<double, 2>{{1, 2}});
  const test::mpi_calls seen = test::calls_in([&] {
    const sinter::array<double, 2> other{{1, 2}, {3, 4}};
    call(other);
    call();
  });
  CHECK((seen.reduced == std::vector{2, 2} && seen.others == 0));
  CHECK(total == doubles{4.0 * size, 6.0 * size});

  double one = 0;
  call = sinter::compile({x}, {sum(all_reduce(x, world))}).into(one).bind(two);
  CHECK(test::calls_in([&] {
          CHECK(test::refuses("bind again on every rank", [&] { call(doubles(3)); }));
        }).reduced.empty());
}

TEST_CASE_METHOD(with_an_odd_rank, "a function may use several communicators", "[mpi]") {
  MPI_Comm side = MPI_COMM_NULL;
  MPI_Comm_split(world, rank % 2, rank, &side);
  int peers = 0;
  MPI_Comm_size(side, &peers);
  const auto near = all_reduce(x, side);
  const auto far = all_reduce(y, world);
  const auto f = sinter::compile({x, y}, {near, far}, merging);
  const auto results = f.on(sinter::ranks(world))(1.0, 1.0);
  CHECK((results[0].item<double>() == peers && results[1].item<double>() == size));
  CHECK(f(1.0, 1.0)[0].item<double>() == peers);

  CHECK(is_noticed("which uses another there",
                   sinter::compile({x, y}, {all_reduce(x, is_last ? MPI_COMM_SELF : world)})
                       .on(sinter::ranks(world)),
                   two, two));
  if (size > 1) {
    CHECK(test::refuses("has ranks that are not in the call",
                        [&] { (void)f.on(sinter::ranks(side))(1.0, 1.0); }));
  }
  MPI_Comm_free(&side);
}
