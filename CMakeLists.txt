cmake_minimum_required(VERSION 3.22)

# package.json is the one source of the version.
file(READ ${CMAKE_CURRENT_LIST_DIR}/package.json package_json)
string(JSON package_version GET "${package_json}" version)
project(microexpr VERSION ${package_version} LANGUAGES C)

option(MX_PROGRAM "Build the command-line program" ON)
option(MX_TESTS "Build the tests" OFF)
option(MX_FUZZ "Build the fuzz targets, which need clang" OFF)
option(MX_GPU_CHECK "Build the programs of tests/gpu/check.py, even without the tests" OFF)
option(MX_WERROR "Fail on compiler warnings" OFF)
set(MX_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wvla -Wstrict-prototypes
                    -Wmissing-prototypes -fno-math-errno -ffp-contract=off
                    $<$<BOOL:${MX_WERROR}>:-Werror>)

if(MX_SANITIZE)
  add_compile_options(-fsanitize=${MX_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${MX_SANITIZE})
endif()

if(MX_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

if(NOT CMAKE_CROSSCOMPILING)
  include(cmake/finder.cmake OPTIONAL)
endif()
add_subdirectory(core)
if(EMSCRIPTEN)
  add_library(microexpr ALIAS mx_core) # the package loads the model and the finder as it runs
  add_subdirectory(wasm)
else()
  include(cmake/builtin.cmake)
  if(MX_PROGRAM)
    add_subdirectory(native)
  endif()
  if(CMAKE_SYSTEM_NAME STREQUAL "WASI")
    add_subdirectory(wasm/command)
  endif()
  include(cmake/install.cmake)
endif()
if(MX_FUZZ)
  add_subdirectory(tests/fuzz)
elseif((MX_TESTS OR MX_GPU_CHECK) AND MX_PROGRAM AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_subdirectory(tests/gpu)
endif()
if(MX_TESTS AND NOT CMAKE_SYSTEM_NAME STREQUAL "WASI") # its tests are those of the package
  enable_testing()
  add_subdirectory(tests)
endif()
