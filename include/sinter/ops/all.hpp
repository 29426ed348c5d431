// Every op.
#pragma once

#include <sinter/ops/angles.hpp>
#include <sinter/ops/arithmetic.hpp>
#include <sinter/ops/comparison.hpp>
#include <sinter/ops/complex.hpp>
#include <sinter/ops/division.hpp>
#include <sinter/ops/erf.hpp>
#include <sinter/ops/exponential.hpp>
#include <sinter/ops/gamma.hpp>
#include <sinter/ops/hyperbolic.hpp>
#include <sinter/ops/identity.hpp>
#include <sinter/ops/logic.hpp>
#include <sinter/ops/logistic.hpp>
#include <sinter/ops/reciprocals.hpp>
#include <sinter/ops/reductions.hpp>
#include <sinter/ops/roots.hpp>
#include <sinter/ops/rounding.hpp>
#include <sinter/ops/safeguards.hpp>
#include <sinter/ops/selection.hpp>
#include <sinter/ops/shifts.hpp>
#include <sinter/ops/sign.hpp>
#include <sinter/ops/trigonometric.hpp>
