set(MX_CMOCKA_SOURCE "" CACHE PATH "cmocka's source, for a target that has no cmocka installed")
if(MX_CMOCKA_SOURCE)
  add_library(mx_cmocka STATIC ${MX_CMOCKA_SOURCE}/src/cmocka.c)
  target_include_directories(mx_cmocka SYSTEM PUBLIC ${MX_CMOCKA_SOURCE}/include)
  target_compile_options(mx_cmocka PRIVATE -w -O1)
  target_compile_definitions(mx_cmocka PRIVATE _GNU_SOURCE HAVE_INTTYPES_H HAVE_SIGNAL_H
                             HAVE_STRINGS_H)
  # Else cmocka 1.1 declares uintptr_t itself, and for wasm wrongly.
  target_compile_definitions(mx_cmocka PUBLIC _UINTPTR_T)
else()
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET GLOBAL cmocka)
  add_library(mx_cmocka ALIAS PkgConfig::cmocka)
endif()

add_library(mx_test_support INTERFACE)
target_include_directories(mx_test_support INTERFACE .)
target_link_libraries(mx_test_support INTERFACE microexpr mx_internal mx_cmocka)
if(EMSCRIPTEN)
  # Optimising the link would take longer than the tests do. The stack is the package's.
  target_link_options(mx_test_support INTERFACE -O1 -sASSERTIONS=0 -sALLOW_MEMORY_GROWTH -sEXIT_RUNTIME
                      -sSTACK_SIZE=${MX_WASM_STACK_BYTES} -sSTACK_OVERFLOW_CHECK=1)
  # This project's .js files are ES modules, and these programs are not.
  file(CONFIGURE OUTPUT package.json CONTENT [[{ "type": "commonjs" }]])
endif()

# tests/core/motion/tvl1.c tests core/motion/tvl1.c, as the program test_core_motion_tvl1.
function(mx_add_tests folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.c)
  if(NOT TARGET mx_emulation)
    list(FILTER sources EXCLUDE REGEX "^native/cuda/")
  endif()
  foreach(source ${sources})
    string(REGEX REPLACE "\\.c$" "" name ${source})
    string(MAKE_C_IDENTIFIER test_${name} target)
    add_executable(${target} ${source})
    target_link_libraries(${target} PRIVATE mx_test_support ${ARGN})
    add_test(NAME ${name} COMMAND ${target})
  endforeach()
endfunction()

mx_add_tests(core)
if(TARGET mx_native AND NOT EMSCRIPTEN)
  mx_add_tests(native mx_native $<TARGET_NAME_IF_EXISTS:mx_emulation>)
  add_subdirectory(bench)
  foreach(probe apex_probe lbp_probe teach_probe)
    add_executable(${probe} references/${probe}.c)
    target_include_directories(${probe} PRIVATE .)
    target_link_libraries(${probe} PRIVATE mx_native)
  endforeach()
  add_executable(backbone_probe references/backbone_probe.c)
  target_link_libraries(backbone_probe PRIVATE mx_native)
endif()
if(EMSCRIPTEN) # for the benchmarks; networks run with the package's two sets of kernels
  add_executable(bench_flow EXCLUDE_FROM_ALL bench/flow.c)
  add_executable(bench_network EXCLUDE_FROM_ALL bench/network.c)
  add_executable(bench_network_relaxed EXCLUDE_FROM_ALL bench/network.c
                 $<TARGET_OBJECTS:mx_relaxed_kernels>)
  foreach(target bench_flow bench_network bench_network_relaxed)
    target_link_libraries(${target} PRIVATE mx_core)
    target_link_options(${target} PRIVATE -sNODERAWFS -sALLOW_MEMORY_GROWTH -sEXIT_RUNTIME
                        -sSTACK_SIZE=${MX_WASM_STACK_BYTES} -Wno-version-check)
  endforeach()
endif()
