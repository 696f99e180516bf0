file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS *_kernels.c)

if(EMSCRIPTEN OR CMAKE_SYSTEM_NAME STREQUAL "WASI")
  set(vector_set WASM)
  set(vector_flags -msimd128)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(vector_set AVX2)
  set(vector_flags -mavx2 -mfma -mbmi)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(vector_set NEON)
else()
  set(vector_set NO_VECTORS)
endif()

# The core's own headers, for the parts of this project that reach past the public one.
add_library(mx_internal INTERFACE)
target_include_directories(mx_internal INTERFACE . include)
target_compile_definitions(mx_internal INTERFACE MX_HAS_${vector_set})

# Kernels are compiled a second time, for the vector set (base/dispatch.h).
add_library(mx_vector_kernels OBJECT ${kernels})
target_link_libraries(mx_vector_kernels PRIVATE mx_internal)
target_compile_definitions(mx_vector_kernels PRIVATE MX_BUILD_VECTOR)
target_compile_options(mx_vector_kernels PRIVATE ${vector_flags})

add_library(mx_core STATIC ${sources} $<TARGET_OBJECTS:mx_vector_kernels>)
target_link_libraries(mx_core PUBLIC mx_internal m)
set_source_files_properties(base/version.c PROPERTIES
                            COMPILE_DEFINITIONS MX_VERSION="${PROJECT_VERSION}")
if(vector_set STREQUAL AVX2)
  add_library(mx_wide_kernels OBJECT nn/convolution_kernels.c nn/gradient_kernels.c)
  target_link_libraries(mx_wide_kernels PRIVATE mx_internal)
  target_compile_definitions(mx_wide_kernels PRIVATE MX_BUILD_WIDE)
  target_compile_options(mx_wide_kernels PRIVATE ${vector_flags} -mavx512f)
  set_target_properties(mx_wide_kernels PROPERTIES POSITION_INDEPENDENT_CODE ON
                        C_VISIBILITY_PRESET hidden)
  target_sources(mx_core PRIVATE $<TARGET_OBJECTS:mx_wide_kernels>)
endif()
if(EMSCRIPTEN)
  # A module cannot choose at run time, so the other loops may as well be vectorised too.
  list(REMOVE_ITEM sources ${kernels})
  set_property(SOURCE ${sources} APPEND PROPERTY COMPILE_OPTIONS ${vector_flags})
else()
  # Fit to go into a shared library. Hidden symbols keep that from costing any inlining.
  set_target_properties(mx_core mx_vector_kernels PROPERTIES POSITION_INDEPENDENT_CODE ON
                        C_VISIBILITY_PRESET hidden)
endif()
