# tests/bench/evm.c is the program bench_evm, which tests/bench/evm.py runs.
file(GLOB drivers CONFIGURE_DEPENDS *.c)
foreach(driver ${drivers})
  cmake_path(GET driver STEM name)
  add_executable(bench_${name} ${driver})
  target_link_libraries(bench_${name} PRIVATE microexpr mx_internal mx_native)
  # Unused libraries would count as its memory.
  target_link_options(bench_${name} PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--as-needed>)
endforeach()

# peers/xgboost_predict.c is peer_xgboost_predict, if mx_native has that library.
get_target_property(features mx_native INTERFACE_COMPILE_DEFINITIONS)
foreach(library libsvm xgboost)
  string(TOUPPER MX_HAS_${library}=1 feature)
  if(feature IN_LIST features)
    add_executable(peer_${library}_predict peers/${library}_predict.c)
    target_link_libraries(peer_${library}_predict PRIVATE mx_core mx_native)
    target_link_options(peer_${library}_predict PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--as-needed>)
  endif()
endforeach()
