// Gives back what core/prologue.hpp has set aside.

#if defined(SINTER_CONTROLS_FLOATS) && SINTER_CONTROLS_FLOATS
#pragma float_control(pop)
#endif

#pragma pop_macro("emit")
#pragma pop_macro("slots")
#pragma pop_macro("Above")
#pragma pop_macro("Below")
#pragma pop_macro("Status")
#pragma pop_macro("index")
#pragma pop_macro("far")
#pragma pop_macro("max")
#pragma pop_macro("min")
#pragma pop_macro("near")
#pragma pop_macro("small")
#pragma pop_macro("I")

// <windows.h> defines FAR as `far`, and `far` as nothing, and the same for NEAR. If Sinter included
// it, the lines above have removed the lowercase macros. Other headers of Windows still need the
// uppercase ones to expand to nothing.
#if defined(_WIN32) && defined(FAR) && !defined(far)
#undef FAR
#undef NEAR
#define FAR
#define NEAR
#endif
