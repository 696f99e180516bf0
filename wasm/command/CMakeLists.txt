# Turns the program of native/ into the WASI command, microexpr.wasm. It compiles only what the
# commands in cli/wasi_commands.def can reach.
get_target_property(sources mx_native SOURCES)
list(FILTER sources EXCLUDE REGEX "/native/(commands|crossval|dataset|simulate)/")
set(command_list ${PROJECT_SOURCE_DIR}/native/cli/wasi_commands.def)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${command_list})
file(STRINGS ${command_list} commands REGEX "^COMMAND")
list(TRANSFORM commands REPLACE "COMMAND\\((.*)\\)" "${PROJECT_SOURCE_DIR}/native/commands/\\1.c")
set_property(TARGET mx_native PROPERTY SOURCES ${sources} ${commands}
             ${CMAKE_CURRENT_SOURCE_DIR}/hosted_source.c)

# With the stack first, an overflow traps, and cannot run into the data.
target_link_options(mx_program PRIVATE LINKER:--stack-first,-z,stack-size=8388608,--strip-all)
set_target_properties(mx_program PROPERTIES SUFFIX .wasm)
