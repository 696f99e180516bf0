cmake_minimum_required(VERSION 3.22)

# package.json is the one source of the version.
file(READ package.json package_json)
string(JSON package_version GET "${package_json}" version)
project(microexpr VERSION ${package_version} LANGUAGES C)

option(MX_TESTS "Build the tests" OFF)
option(MX_WERROR "Fail on compiler warnings" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wvla -Wstrict-prototypes
                    -Wmissing-prototypes -fno-math-errno -ffp-contract=off
                    $<$<BOOL:${MX_WERROR}>:-Werror>)

add_subdirectory(core)
if(EXISTS ${PROJECT_SOURCE_DIR}/native/CMakeLists.txt)
  add_subdirectory(native)
endif()
if(MX_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
