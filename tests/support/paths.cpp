#include "support/paths.hpp"

const char* const test::project_folder = SINTER_PROJECT_FOLDER;
const char* const test::outside_data = SINTER_OUTSIDE_DATA;
const char* const test::compiler = SINTER_TEST_COMPILER;
const char* const test::include_path = SINTER_INCLUDE_PATH;
