find_package(PkgConfig REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka) # for the helpers in tests/support

# Counting the kernels' branches would only slow them. The sanitizers still watch them.
file(GLOB_RECURSE kernels ${PROJECT_SOURCE_DIR}/core/*_kernels.c)
set_source_files_properties(${kernels} TARGET_DIRECTORY mx_core
                            PROPERTIES COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link)
# Arithmetic on pixels compares nothing that a mutation could aim at, yet would take half the time.
file(GLOB arithmetic ${PROJECT_SOURCE_DIR}/core/image/*.c ${PROJECT_SOURCE_DIR}/core/motion/*.c
     ${PROJECT_SOURCE_DIR}/core/pipeline/*.c ${PROJECT_SOURCE_DIR}/core/face/head.c)
list(FILTER arithmetic EXCLUDE REGEX "/(frame|scene|analyzer|requests|.*_kernels)[.]c$")
set_source_files_properties(${arithmetic} TARGET_DIRECTORY mx_core
                            PROPERTIES COMPILE_OPTIONS -fno-sanitize-coverage=trace-cmp)

# One program holds every target, as linking one for each would take longer than CI's runs do.
file(GLOB sources CONFIGURE_DEPENDS *.c support/*.c)
add_executable(fuzzer ${sources})
target_include_directories(fuzzer PRIVATE ..)
target_link_libraries(fuzzer PRIVATE mx_native PkgConfig::cmocka)
target_compile_definitions(fuzzer PRIVATE MX_FINDER_FILE="${MX_FINDER_FILE}")
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer
                    LINKER:--wrap=mx_allocate,--wrap=mx_grow,--wrap=mx_gguf_crc32)
set_target_properties(fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
