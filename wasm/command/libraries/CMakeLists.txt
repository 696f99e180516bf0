# Jansson and libcsv for WASI, from their sources. They are compiled once, into the cache
# (tools/setup/wasi.ts).
cmake_minimum_required(VERSION 3.22)
project(libraries LANGUAGES C)
add_compile_options(-O2 -w -ffile-prefix-map=${JANSSON_SOURCE}/=)

set(CMAKE_POLICY_VERSION_MINIMUM 3.5)
set(JANSSON_BUILD_DOCS OFF CACHE BOOL "")
set(JANSSON_EXAMPLES OFF CACHE BOOL "")
set(JANSSON_WITHOUT_TESTS ON CACHE BOOL "")
set(USE_URANDOM OFF CACHE BOOL "") # the command is given no such file
add_subdirectory(${JANSSON_SOURCE} jansson)

add_library(csv STATIC ${LIBCSV_SOURCE}/libcsv.c)
install(TARGETS csv ARCHIVE DESTINATION lib)
install(FILES ${LIBCSV_SOURCE}/csv.h DESTINATION include)

# Their licences go with every copy of the command.
install(FILES ${JANSSON_SOURCE}/LICENSE DESTINATION licenses RENAME Jansson.txt)
install(FILES ${LIBCSV_SOURCE}/COPYING.LESSER DESTINATION licenses RENAME libcsv.txt)
