// Every public header, after the macros of other libraries that could pass for identifiers.
#pragma once

// It defines I. The standard library would undefine min and max, were it read after them.
#include <complex.h>

// clang-format off
// Qt
#define slots
#define signals public
#define emit
#define foreach for
#define forever for (;;)

// X11
#define Above 0
#define Always 2
#define Below 1
#define Bool int
#define Complex 0
#define Convex 2
#define False 0
#define None 0L
#define Opposite 4
#define Status int
#define Success 0
#define True 1
#define Unsorted 0
#define index(text, letter) (strchr((text), (letter)))

// Windows
#define CONST const
#define DELETE 0x00010000L
#define ERROR 0
#define IN
#define OPTIONAL
#define OUT
#define far
#define hyper long long
#define interface struct
#define max(a, b) (((a) > (b)) ? (a) : (b))
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define near
#define pascal
#define small char
// clang-format on

#if !defined(I)
#define I _Complex_I
#endif

#include <sinter/sinter.hpp>

#include <sinter/files.hpp>
#include <sinter/named_op.hpp>
#include <sinter/native.hpp>
#include <sinter/runtime.hpp>
#include <sinter/scoped_allocation.hpp>

#if defined(HAS_BLAS)
#include <sinter/blas.hpp>
#endif
#if defined(HAS_MPI)
#include <sinter/mpi.hpp>
#endif

// The user has them back.
static_assert(max(Above, Below) == 1 && min(1, 2) == 1 && sizeof(small) == 1);
#if !defined(I) || !defined(slots) || !defined(emit) || !defined(near) || !defined(far) ||         \
    !defined(Status) || !defined(index)
#error "a macro was lost"
#endif
