// Jobs of the runtime graph at any size, for the test and the benchmark of how their cost grows.
#pragma once

#include "support/folder.hpp"

#include <sinter/files.hpp>

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace test {

struct workload {
  const char* name;
  /// Makes what the job needs, for so many parts, and returns the job.
  std::function<void()> (*prepare)(std::size_t);
};

namespace workloads {

using value = sinter::graph::value;
using job = std::function<void()>;

/// So many copies of a piece, in which # is a copy's number and @ that of the next.
inline std::string repeated(const std::string& piece, std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) {
    for (const char c : piece) {
      text += c == '#' || c == '@' ? std::to_string(c == '#' ? i : i + 1) : std::string(1, c);
    }
  }
  return text;
}

inline value parsed(const std::string& text) {
  sinter::graph g;
  return sinter::parse(g, text);
}

inline job parsing(std::string text) {
  return [text = std::move(text)] { (void)parsed(text); };
}

/// Each step is used twice.
inline value chain(std::size_t n) { return parsed(repeated("t@ = log(1 + exp(t#)) * t# + w;", n)); }

/// Each term has an input of its own.
inline value wide_sum(std::size_t n) { return parsed(repeated("sin(x# * w) + ", n) + '1'); }

inline job optimizing(const value& y, const sinter::pipeline& optimizer) {
  return [=] { (void)sinter::optimize(y, optimizer); };
}

inline job compiling(const std::vector<value>& outputs) {
  return [=] { (void)sinter::compile(outputs[0].owner().inputs(), outputs); };
}

inline job calling(const std::vector<value>& outputs) {
  const std::vector<value> inputs = outputs[0].owner().inputs();
  return [count = inputs.size(), f = sinter::compile(inputs, outputs)] {
    const std::vector<double> xs(8, 0.5);
    (void)f(std::vector<sinter::any_argument>(count, xs));
  };
}

/// Each output lies on an input.
inline job updating(const std::vector<value>& outputs) {
  const std::vector<value> inputs = outputs[0].owner().inputs();
  return [arrays = std::vector(inputs.size(), std::vector(8, 0.5)), count = outputs.size(),
          f = sinter::compile(inputs, outputs)]() mutable {
    const std::vector<sinter::any_argument> all(arrays.begin(), arrays.end());
    f.into(std::span(all).first(count))(all);
  };
}

inline std::vector<value> sines(std::size_t n) {
  return sinter::dependencies({wide_sum(n)}, {"sin"});
}

inline std::vector<value> slopes(std::size_t n) {
  const value cost = sum(wide_sum(n));
  return grad(cost, cost.owner().inputs());
}

/// Each step takes one row of the data, and adds a term to a likelihood.
inline std::vector<value> recurrence(std::size_t n) {
  sinter::graph g;
  const value x = g.input("x");
  const value w = g.input("w");
  value state = x;
  value cost = sum(w);
  for (std::size_t i = 0; i < n; ++i) {
    state = tanh(w * state + gather(x, g.constant(i % 8, sinter::dtype::int64)));
    cost += sum(state * state);
  }
  return {cost, grad(cost, w)};
}

inline constexpr workload all[] = {
    {"parse: a long sum", [](std::size_t n) { return parsing(repeated("#.5 * x + ", n) + '1'); }},
    {"parse: deep brackets",
     [](std::size_t n) { return parsing(repeated("sin(1 + ", n) + 'x' + repeated(")", n)); }},
    {"parse: definitions", [](std::size_t n) { return parsing(repeated("t@ = t# * x#\n", n)); }},
    {"print and draw",
     [](std::size_t n) -> job { return [y = chain(n)] { (void)(to_text(y) + to_dot(y)); }; }},
    {"`stable`: a chain", [](std::size_t n) { return optimizing(chain(n), sinter::stable); }},
    {"`fast`: a wide sum", [](std::size_t n) { return optimizing(wide_sum(n), sinter::fast); }},
    {"`fast`: a long product",
     [](std::size_t n) {
       return optimizing(parsed(repeated("x# / (1 + y#) * ", n) + '2'), sinter::fast);
     }},
    {"differentiate a chain",
     [](std::size_t n) {
       const value y = chain(n);
       return optimizing(diff(y, y.owner().inputs()[0]), sinter::stable);
     }},
    {"replace and match",
     [](std::size_t n) -> job {
       return [y = chain(n)] {
         const value x = y.owner().inputs()[0];
         (void)find_all(sinter::replace({y}, {{x, -x}}),
                        sinter::matcher("exp").some_consumer("add"));
       };
     }},
    {"save and load",
     [](std::size_t n) -> job {
       return [y = wide_sum(n)] {
         const folder here;
         sinter::save(here / "graph", {y});
         (void)sinter::load(here / "graph");
       };
     }},
    {"compile: a chain", [](std::size_t n) { return compiling({chain(n)}); }},
    {"compile: many outputs", [](std::size_t n) { return compiling(sines(n)); }},
    {"compile: many gradients", [](std::size_t n) { return compiling(slopes(n)); }},
    {"compile: many passes",
     [](std::size_t n) { return compiling({parsed(repeated("t@ = sin(t#) - mean(t#);", n))}); }},
    {"compile: a recurrence", [](std::size_t n) { return compiling(recurrence(n / 8)); }},
    {"call: a recurrence", [](std::size_t n) { return calling(recurrence(n / 8)); }},
    {"call: many inputs", [](std::size_t n) { return calling({wide_sum(n)}); }},
    {"call: many outputs", [](std::size_t n) { return calling(sines(n)); }},
    {"call: many gradients", [](std::size_t n) { return calling(slopes(n)); }},
    {"call: many outputs in place", [](std::size_t n) { return updating(sines(n)); }},
    {"call: many gradients in place", [](std::size_t n) { return updating(slopes(n)); }},
    {"call: many passes",
     [](std::size_t n) { return calling({parsed(repeated("t@ = sin(t#) - mean(t#);", n))}); }},
};

} // namespace workloads
} // namespace test
