find_package(PkgConfig REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka) # for the helpers in tests/support

# Counting the kernels' branches would only slow them. The sanitizers still watch them.
target_compile_options(mx_vector_kernels PRIVATE -fno-sanitize=fuzzer-no-link)

# One program holds every target, as linking one for each would take longer than CI's runs do.
file(GLOB sources CONFIGURE_DEPENDS *.c support/*.c)
add_executable(fuzzer ${sources})
target_include_directories(fuzzer PRIVATE ..)
target_link_libraries(fuzzer PRIVATE mx_native PkgConfig::cmocka)
target_compile_definitions(fuzzer PRIVATE MX_FINDER_FILE="${MX_FINDER_FILE}")
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer
                    LINKER:--wrap=mx_allocate,--wrap=mx_grow,--wrap=mx_gguf_crc32)
set_target_properties(fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
