// Checks some contestants, times them in shuffled rounds, and prints each one's least time. run.py
// drives it.
#include "../timing.hpp"
#include "contestant.hpp"
#include "workspace.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <exception>
#include <iostream>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#if defined(__SSE2__)
#include <immintrin.h>
#endif

namespace bench {
namespace {

constexpr std::string_view usage =
    "usage: sinter-bench --list\n"
    "       sinter-bench KERNEL float|double SIZE MODULE... [OPTIONS OF GOOGLE BENCHMARK]\n";

/// A line for each kernel, with tabs between its fields.
void list() {
  std::cout.precision(17);
  for (const kernel& each : kernels) {
    std::cout << each.name << '\t' << (&each < kernels + suite_size) << '\t' << each.outputs << '\t'
              << (each.are == results::summed) << '\t' << each.script << '\t';
    for (const input& array : std::span(each.inputs).first(each.input_count())) {
      std::cout << array.name << ',' << array.low << ',' << array.high << ' ';
    }
    std::cout << '\t';
    for (const scalar& number : std::span(each.scalars).first(each.scalar_count())) {
      std::cout << number.name << ',' << number.value << ' ';
    }
    std::cout << '\n';
  }
}

const contestant& load(const char* path) {
  void* const module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  const void* const entry = module == nullptr ? nullptr : dlsym(module, "bench_contestant");
  if (entry == nullptr) {
    throw std::runtime_error(dlerror());
  }
  return *static_cast<const contestant*>(entry);
}

/// Past the caches, where the target can.
void streaming_copy(std::span<char> to, std::span<const char> from) {
#if defined(__SSE2__)
  auto* const lines = reinterpret_cast<__m128i*>(to.data());
  for (std::size_t i = 0; i < from.size() / 16; ++i) {
    _mm_stream_si128(lines + i, _mm_loadu_si128(reinterpret_cast<const __m128i*>(from.data()) + i));
  }
  _mm_sfence();
#else
  std::memcpy(to.data(), from.data(), from.size());
#endif
}

template <class T>
void measure(std::size_t kernel, std::size_t size, std::span<char*> modules) {
  workspace<T> data(kernel, size);
  for (const char* path : modules) {
    const contestant& who = load(path);
    const timed_call call = std::get < sizeof(T) == 4
                                ? 0
                                : 1 > (std::pair(who.singles, who.doubles))(kernel, data.work());
    if (call) {
      data.check(path, call);
      enter(path, size, call);
    }
  }
  // The two copies move as many bytes as the kernel must.
  const bench::kernel& spec = kernels[kernel];
  const std::size_t passes = spec.input_count() + (spec.are == results::summed ? 0 : spec.outputs);
  const std::vector<char> from(size * sizeof(T) * passes / 2, 1);
  std::vector<char> to(from.size());
  if (size > 1'000'000) {
    enter("memcpy", size, [&] { std::memcpy(to.data(), from.data(), from.size()); });
    enter("stream", size, [&] { streaming_copy(to, from); });
  }
  for (const auto& [name, time] : least_times()) {
    std::cout << "time\t" << name << '\t' << time << '\n';
  }
}

} // namespace
} // namespace bench

int main(int argc, char** argv) try {
  const std::span words(argv, static_cast<std::size_t>(argc));
  if (argc == 2 && words[1] == std::string_view("--list")) {
    bench::list();
    return 0;
  }
  const auto options = std::ranges::find_if(words, [](const char* word) { return *word == '-'; });
  const auto* const kernel =
      std::ranges::find(bench::kernels, argc > 1 ? words[1] : "", &bench::kernel::name);
  if (options - words.begin() < 5 || kernel == std::end(bench::kernels)) {
    std::cerr << bench::usage;
    return 2;
  }
  std::vector<char*> rest{words[0]};
  rest.insert(rest.end(), options, words.end());
  if (!bench::initialize(static_cast<int>(rest.size()), rest.data())) {
    return 2;
  }
  const std::array by_type{bench::measure<double>, bench::measure<bench::single>};
  by_type.at(words[2] == std::string_view("float") ? 1 : 0)(
      static_cast<std::size_t>(kernel - bench::kernels), std::stoul(words[3]),
      {words.begin() + 4, options});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
