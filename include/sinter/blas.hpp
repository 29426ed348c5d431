// Matrix products in a runtime graph, through CBLAS. Link `sinter::blas`, or any CBLAS.
#pragma once

// It may define `I`, which has to outlast this header.
#if __has_include(<cblas.h>)
#include <cblas.h>
#elif __has_include(<mkl_cblas.h>)
#include <mkl_cblas.h>
#elif __has_include(<Accelerate/Accelerate.h>)
#include <Accelerate/Accelerate.h>
#elif __has_include(<gsl/gsl_cblas.h>)
#include <gsl/gsl_cblas.h>
#else
#error "sinter: <sinter/blas.hpp> needs the header of a CBLAS, such as cblas.h, in the include path"
#endif

#include <sinter/core/prologue.hpp>

#include <sinter/runtime.hpp>

#include <complex>

namespace sinter {
namespace detail::runtime {

/// The sizes fit in an int.
inline void cblas_product(const matrix_product& call) {
  const auto with = [&]<class T>(auto gemm, T* /*type*/, auto one, auto beta) {
    const auto count = [](std::size_t size) { return static_cast<int>(size); };
    gemm(CblasRowMajor, call.a.is_transposed ? CblasTrans : CblasNoTrans,
         call.b.is_transposed ? CblasTrans : CblasNoTrans, count(call.rows), count(call.columns),
         count(call.depth), one, static_cast<const T*>(call.a.data), count(call.a.leading),
         static_cast<const T*>(call.b.data), count(call.b.leading), beta, static_cast<T*>(call.c),
         count(call.columns));
  };
  const std::complex<float> floats[] = {1, call.adds ? 1.0F : 0.0F};
  const std::complex<double> doubles[] = {1, call.adds ? 1.0 : 0.0};
  switch (call.type) {
  case dtype::float32:
    with(cblas_sgemm, static_cast<float*>(nullptr), 1.0F, floats[1].real());
    break;
  case dtype::float64:
    with(cblas_dgemm, static_cast<double*>(nullptr), 1.0, doubles[1].real());
    break;
  case dtype::complex64:
    with(cblas_cgemm, static_cast<void*>(nullptr), floats, floats + 1);
    break;
  default:
    with(cblas_zgemm, static_cast<void*>(nullptr), doubles, doubles + 1);
    break;
  }
}

} // namespace detail::runtime

/// Lets a graph that was loaded or parsed be compiled with its matrix products.
inline void use_blas(const graph& g) {
  detail::runtime::arena_of(g)->gemm = detail::runtime::cblas_product;
}

/// NumPy's `matmul`, of floats or complex numbers: a vector is a row on the left and a column on
/// the right, and axes before the last two broadcast.
inline graph::value matmul(graph::value a, graph::value b) {
  using enum detail::array_kind;
  use_blas(a.owner());
  return detail::apply_array<matmul>(a, b, detail::apply_array<product>(a, b));
}

} // namespace sinter

#include <sinter/core/epilogue.hpp>
