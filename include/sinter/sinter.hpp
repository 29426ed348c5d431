// Sinter: write a formula as the textbook has it, and run it as one SIMD loop.
#pragma once

#include <sinter/core/prologue.hpp>

#include <sinter/array/print.hpp>
#include <sinter/core/numbers.hpp>
#include <sinter/core/version.hpp>
#include <sinter/fuse/fuse.hpp>
#include <sinter/ops/all.hpp>
#include <sinter/rules/optimizers.hpp>
#include <sinter/typed/optimize.hpp>

#include <sinter/core/epilogue.hpp>
