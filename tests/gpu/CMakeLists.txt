# These need no cmocka, so that check.py can build them on a bare host.
file(GLOB sources CONFIGURE_DEPENDS emulation/*.c)
add_library(mx_emulation STATIC EXCLUDE_FROM_ALL ${sources})
target_include_directories(mx_emulation PUBLIC .. ../../native)
target_link_libraries(mx_emulation PUBLIC mx_internal m)
target_compile_definitions(mx_emulation PRIVATE _XOPEN_SOURCE=700)
# Kernels read shared memory as several types, with barriers between.
target_compile_options(mx_emulation PRIVATE -O2 -fno-strict-aliasing -fno-semantic-interposition)
set_target_properties(mx_emulation PROPERTIES POSITION_INDEPENDENT_CODE ON)

# For MICROEXPR_CUDA_MODULE.
add_library(mx_emulated_module MODULE $<TARGET_OBJECTS:mx_emulation>)
target_link_libraries(mx_emulated_module PRIVATE m)
set_target_properties(mx_emulated_module PROPERTIES LINKER_LANGUAGE C OUTPUT_NAME emulated-cuda
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(gpu_probe probe.c)
target_include_directories(gpu_probe PRIVATE ..)
target_link_libraries(gpu_probe PRIVATE mx_native)
set_target_properties(gpu_probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
