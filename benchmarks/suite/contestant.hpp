// A contestant is a module of its own, so that each can have its own compiler and flags.
#pragma once

#include "kernels.hpp"

#include <cstddef>
#include <functional>
#include <tuple>
#include <utility>

namespace bench {

template <class T>
struct job {
  std::size_t size;
  /// The inputs, and then the outputs that are not among them.
  T* arrays[most_arrays + 1];
  T scalars[most_scalars];
};

/// A call that is ready to be timed. It is empty if the contestant cannot do the job.
using timed_call = std::function<void()>;

// The lint takes minutes for each type that the kernels are instantiated for, so it gets only one.
#if defined(__clang_analyzer__)
using single = double;
#else
using single = float;
#endif

struct contestant {
  timed_call (*singles)(std::size_t kernel, const job<single>& work);
  timed_call (*doubles)(std::size_t kernel, const job<double>& work);
};

/// f(constant), for the constant that is this kernel's position.
timed_call for_kernel(std::size_t kernel, auto f) {
  return [&]<std::size_t... K>(std::index_sequence<K...>) {
    timed_call found;
    ((K == kernel && (found = f(std::integral_constant<std::size_t, K>{}))), ...);
    return found;
  }(std::make_index_sequence<kernel_count>{});
}

/// f(0, 1, ..., Count - 1), as constants.
template <std::size_t Count>
decltype(auto) spread(auto f) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) -> decltype(auto) {
    return f(std::integral_constant<std::size_t, I>{}...);
  }(std::make_index_sequence<Count>{});
}

/// For a peer whose `all` has a function for each kernel, of what `wrap` makes of each array and
/// then of the scalars.
template <class Peer, class T>
timed_call call_of(std::size_t kernel, const job<T>& work) {
  return for_kernel(kernel, [&]<class K>(K) {
    return [work] {
      spread<kernels[K::value].array_count()>([&](auto... array) {
        spread<kernels[K::value].scalar_count()>([&](auto... scalar) {
          std::get<K::value>(Peer::all)(work.size, Peer::wrap(work.arrays[array], work.size)...,
                                        work.scalars[scalar]...);
        });
      });
    };
  });
}

} // namespace bench

/// What each module defines.
extern "C" [[gnu::visibility("default")]] const bench::contestant bench_contestant;
