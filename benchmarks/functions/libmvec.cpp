// Each function from glibc's libmvec, one call for each register, as in a vectorized loop. The
// calls are made by name, since a compiler left to itself may choose narrower vectors, or none.
#include "contestants.hpp"

#include <dlfcn.h>

#include <cstring>
#include <stdexcept>
#include <string>

namespace bench::functions {
namespace {

#if defined(__AVX512F__)
constexpr std::size_t bytes = 64;
constexpr const char* prefix = "_ZGVeN";
#elif defined(__AVX2__)
constexpr std::size_t bytes = 32;
constexpr const char* prefix = "_ZGVdN";
#else
constexpr std::size_t bytes = 16;
constexpr const char* prefix = "_ZGVbN";
#endif

template <class T>
struct library {
  using vector [[gnu::vector_size(bytes)]] = T;
  static constexpr std::size_t lanes = bytes / sizeof(T);

  static vector load(const T& from) {
    vector values;
    std::memcpy(&values, &from, bytes);
    return values;
  }

  /// A loop over the function of this name, whose operands are these members of the workspace.
  template <auto... Operands>
  static auto loop(const std::string& name) {
    const std::string symbol = prefix + std::to_string(lanes) +
                               std::string(sizeof...(Operands), 'v') + '_' + name +
                               (sizeof(T) == 4 ? "f" : "");
    void* const handle = dlopen("libmvec.so.1", RTLD_NOW);
    void* const address = handle != nullptr ? dlsym(handle, symbol.c_str()) : nullptr;
    if (address == nullptr) {
      throw std::runtime_error("no " + symbol + ": this needs glibc 2.35 or later on x86-64");
    }
    const auto function =
        reinterpret_cast<vector (*)(decltype(void(Operands), load(0))...)>(address);
    return [function](workspace<T>& data) {
      for (std::size_t i = 0; i < size; i += lanes) {
        const vector values = function(load((data.*Operands)[i])...);
        std::memcpy(&data.result[i], &values, bytes);
      }
    };
  }

  static loops<T> all() {
    loops<T> result;
    for (std::size_t i = 0; i + 1 < names.size(); ++i) {
      result.at(i) = loop<&workspace<T>::x>(names.at(i));
    }
    result.back() = loop<&workspace<T>::x, &workspace<T>::y>(names.back());
    return result;
  }
};

} // namespace

contestant libmvec() {
  if (bytes != register_bytes()) {
    throw std::runtime_error("libmvec's vectors are not as wide as Sinter's");
  }
  return {"libmvec", library<float>::all(), library<double>::all()};
}

} // namespace bench::functions
