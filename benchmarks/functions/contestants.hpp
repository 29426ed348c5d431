// The functions that every contestant implements.
#pragma once

#include <array>
#include <cstddef>
#include <functional>

namespace bench::functions {

/// A multiple of every vector width.
inline constexpr std::size_t size = 4096;

inline constexpr std::array names{"exp",  "log", "log1p", "tanh", "erf",
                                  "erfc", "sin", "cos",   "pow"};

/// Only pow reads y.
template <class T>
struct workspace {
  alignas(64) std::array<T, size> x;
  alignas(64) std::array<T, size> y;
  alignas(64) std::array<T, size> result;
};

/// In the order of `names`.
template <class T>
using loops = std::array<std::function<void(workspace<T>&)>, names.size()>;

struct contestant {
  const char* name{};
  loops<float> singles;
  loops<double> doubles;
};

contestant fused();
contestant eigen();
contestant libmvec();

/// The width of Sinter's registers, which the peers must share.
std::size_t register_bytes();

} // namespace bench::functions
