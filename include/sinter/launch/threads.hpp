// The threads that one call may use.
#pragma once

#include <sinter/array/shape.hpp>

#include <algorithm>
#include <cstddef>
#include <exception>

#if defined(_OPENMP)
#include <cfenv>
#include <omp.h>
#endif

namespace sinter {
namespace detail {

/// It carries the function that starts the threads, so a file that is compiled without OpenMP can
/// use it.
struct team {
  std::size_t size = 1;
  /// Calls `work` for each number below `count`, and throws if one of the calls does.
  void (*run)(std::size_t count, void (*work)(void*, std::size_t), void* context) = nullptr;
};

/// How many threads pay off for so many elements, each of which costs so many additions. A thread
/// takes some microseconds to start and to join, so each gets at least half a million additions.
constexpr std::size_t threads_worth(const team& threads, std::size_t elements, std::size_t cost) {
  return threads.size == 1 ? 1
                           : std::clamp(elements / ((std::size_t{1} << 19) / (cost + 1) + 1),
                                        std::size_t{1}, threads.size);
}

template <class Work>
void share_out(const team& threads, std::size_t workers, Work& work) {
  if (workers == 1) {
    work(0);
  } else {
    threads.run(workers, [](void* own, std::size_t i) { (*static_cast<Work*>(own))(i); }, &work);
  }
}

inline std::size_t team_size(int most) {
  if (most < 1) {
    refuse("threads(%d) needs at least 1", most);
  }
  return static_cast<std::size_t>(most);
}

#if defined(_OPENMP)
/// The floating-point environment of the thread that makes it.
class float_environment {
public:
  float_environment() { std::fegetenv(&all_); }

  void install() const {
    std::fesetenv(&all_);
#if defined(__MINGW32__)
    __builtin_ia32_ldmxcsr(for_vectors_);
#endif
  }

private:
  std::fenv_t all_{};
#if defined(__MINGW32__)
  /// MinGW's fesetenv sets only the x87's part.
  unsigned for_vectors_ = __builtin_ia32_stmxcsr();
#endif
};

/// Each worker takes the caller's floating-point mode, such as flushing to zero, and gets its own
/// back afterwards. The caller gets the flags that the workers raise.
inline void run_with_openmp(std::size_t count, void (*work)(void*, std::size_t), void* context) {
  std::exception_ptr failure;
  const float_environment callers;
  int raised = 0;
#pragma omp parallel for schedule(static) num_threads(static_cast<int>(count)) reduction(| : raised)
  for (std::size_t i = 0; i < count; ++i) {
    const float_environment own;
    callers.install();
    try {
      work(context, i);
    } catch (...) {
#pragma omp critical(sinter_failure)
      failure = std::current_exception();
    }
    raised |= std::fetestexcept(FE_ALL_EXCEPT);
    own.install();
  }
  std::feraiseexcept(raised & ~std::fetestexcept(FE_ALL_EXCEPT));
  if (failure) {
    std::rethrow_exception(failure);
  }
}
#endif

} // namespace detail

#if defined(_OPENMP)
inline namespace with_openmp {

/// For `f.on(...)`: up to this many threads, for each pass that is long enough.
inline detail::team threads(int most = omp_get_max_threads()) {
  return {detail::team_size(most), detail::run_with_openmp};
}

} // namespace with_openmp
#else
inline namespace without_openmp {

inline detail::team threads(int most = 1) {
  (void)detail::team_size(most);
  return {};
}

} // namespace without_openmp
#endif

} // namespace sinter
