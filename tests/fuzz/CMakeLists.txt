# One program holds every target, as linking one for each would take longer than CI's runs do.
file(GLOB sources CONFIGURE_DEPENDS *.c support/*.c)
add_executable(fuzzer ${sources})
target_include_directories(fuzzer PRIVATE ..)
target_link_libraries(fuzzer PRIVATE mx_native)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer LINKER:--wrap=mx_allocate,--wrap=mx_grow)
set_target_properties(fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
