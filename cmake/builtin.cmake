# The library `microexpr`: the core, with the default model and the face finder, each if it is there.
set(source ${CMAKE_CURRENT_LIST_DIR}/builtin.c)
file(GLOB MX_MODEL_FILE CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/models/default.gguf)

add_library(mx_builtin OBJECT ${source})
target_link_libraries(mx_builtin PRIVATE mx_internal)
set_target_properties(mx_builtin PROPERTIES POSITION_INDEPENDENT_CODE ON)

foreach(file MX_MODEL_FILE MX_FINDER_FILE)
  if(${file})
    target_compile_definitions(mx_builtin PRIVATE ${file}="${${file}}")
    set_property(SOURCE ${source} APPEND PROPERTY OBJECT_DEPENDS ${${file}})
  endif()
endforeach()
if(TARGET mx_finder_file)
  add_dependencies(mx_builtin mx_finder_file)
endif()

add_library(microexpr STATIC $<TARGET_OBJECTS:mx_core> $<TARGET_OBJECTS:mx_vector_kernels>
                             $<TARGET_OBJECTS:mx_builtin>)
if(TARGET mx_wide_kernels)
  target_sources(microexpr PRIVATE $<TARGET_OBJECTS:mx_wide_kernels>)
endif()
target_include_directories(microexpr PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core/include>)
target_link_libraries(microexpr PUBLIC m)
add_dependencies(microexpr mx_core)
add_library(microexpr::microexpr ALIAS microexpr)
