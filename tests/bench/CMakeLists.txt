# tests/bench/evm.c is the program bench_evm, which tests/bench/evm.py runs.
file(GLOB drivers CONFIGURE_DEPENDS *.c)
foreach(driver ${drivers})
  cmake_path(GET driver STEM name)
  add_executable(bench_${name} ${driver})
  target_link_libraries(bench_${name} PRIVATE microexpr mx_internal mx_native)
endforeach()
