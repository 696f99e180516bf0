# Builds mx_code_digest (cache.h) from all that could change what a clip is seen as.
file(GLOB_RECURSE digested CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/core/*.[ch] io/*.[ch]
     clips/observer.c train/packed.[ch])
list(APPEND digested ${MX_FINDER_FILE})
list(JOIN digested "\n" lines)
set(list ${CMAKE_CURRENT_BINARY_DIR}/digested.txt)
set(output ${CMAKE_CURRENT_BINARY_DIR}/code_digest.c)
set(script ${PROJECT_SOURCE_DIR}/cmake/digest.cmake)
file(CONFIGURE OUTPUT ${list} CONTENT "@lines@\n" @ONLY)
add_custom_command(OUTPUT ${output} DEPENDS ${digested} ${list} ${script}
                   COMMAND ${CMAKE_COMMAND} -DLIST=${list} -DOUTPUT=${output} -P ${script} VERBATIM)
target_sources(mx_native PRIVATE ${output})
