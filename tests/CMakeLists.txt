find_package(PkgConfig REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

add_library(mx_test_support INTERFACE)
target_include_directories(mx_test_support INTERFACE .)
target_link_libraries(mx_test_support INTERFACE microexpr mx_internal PkgConfig::cmocka)

# tests/core/motion/tvl1.c tests core/motion/tvl1.c, as the program test_core_motion_tvl1.
function(mx_add_tests folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.c)
  foreach(source ${sources})
    string(REGEX REPLACE "\\.c$" "" name ${source})
    string(MAKE_C_IDENTIFIER test_${name} target)
    add_executable(${target} ${source})
    target_link_libraries(${target} PRIVATE mx_test_support ${ARGN})
    add_test(NAME ${name} COMMAND ${target})
  endforeach()
endfunction()

mx_add_tests(core)
if(TARGET mx_native)
  mx_add_tests(native mx_native)
endif()
