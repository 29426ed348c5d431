// Version 2 of Catch2 is only a header, and this is where it is compiled.
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
