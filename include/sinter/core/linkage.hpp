// The heavy functions of the runtime graph are declared in the headers that users see, and defined,
// as SINTER_RUNTIME, in those that <sinter/runtime/definitions.hpp> lists. With
// SINTER_PRECOMPILED, only the library `sinter::runtime` reads the definitions.
#pragma once

#if defined(SINTER_PRECOMPILED)
#define SINTER_RUNTIME
#else
#define SINTER_RUNTIME inline
#endif
