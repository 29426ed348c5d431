// Each public header includes this first, and core/epilogue.hpp last. Between the two, Sinter and
// its dependencies are read without the user's floating-point flags, and without the macros of
// other libraries that would replace their identifiers. So neither file has an include guard.

#include <sinter/core/floating_point.hpp>

#if SINTER_CONTROLS_FLOATS
#pragma float_control(precise, on, push)
#endif

// Qt
#pragma push_macro("emit")
#undef emit
#pragma push_macro("slots")
#undef slots

// X11
#pragma push_macro("Above")
#undef Above
#pragma push_macro("Below")
#undef Below
#pragma push_macro("Status")
#undef Status
#pragma push_macro("index")
#undef index

// Windows
#pragma push_macro("far")
#undef far
#pragma push_macro("max")
#undef max
#pragma push_macro("min")
#undef min
#pragma push_macro("near")
#undef near
#pragma push_macro("small")
#undef small

// <complex.h>
#pragma push_macro("I")
#undef I
