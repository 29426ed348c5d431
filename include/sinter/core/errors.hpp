// The exceptions Sinter throws.
#pragma once

#include <stdexcept>

namespace sinter {

/// Arguments that do not fit together. Nothing has been written when it is thrown.
class argument_error : public std::invalid_argument {
public:
  using std::invalid_argument::invalid_argument;
};

/// Rules that keep rewriting a runtime graph. The message names them.
class rewrite_error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

} // namespace sinter
