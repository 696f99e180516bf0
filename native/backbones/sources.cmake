# ONNX Runtime is loaded when it is first used, so the build needs only its header and its path.
set(MX_ONNXRUNTIME_PREFIX "" CACHE PATH "Where ONNX Runtime is installed, if CMake does not look there")
if(PkgConfig_FOUND AND JANSSON_FOUND)
  pkg_check_modules(CRYPTO IMPORTED_TARGET libcrypto)
  find_path(ONNXRUNTIME_INCLUDE_DIR onnxruntime_c_api.h NO_CACHE
            HINTS ${MX_ONNXRUNTIME_PREFIX}/include PATH_SUFFIXES onnxruntime onnxruntime/core/session)
  find_library(ONNXRUNTIME_LIBRARY onnxruntime NO_CACHE HINTS ${MX_ONNXRUNTIME_PREFIX}/lib)
endif()

if(CRYPTO_FOUND AND ONNXRUNTIME_INCLUDE_DIR AND ONNXRUNTIME_LIBRARY)
  set(backbone_sources description.c features.c files.c onnx.c set.c)
  target_link_libraries(mx_native PRIVATE PkgConfig::CRYPTO ${CMAKE_DL_LIBS})
  set_source_files_properties(backbones/onnx.c PROPERTIES
                              COMPILE_OPTIONS -idirafter${ONNXRUNTIME_INCLUDE_DIR}
                              COMPILE_DEFINITIONS MX_ONNXRUNTIME_PATH="${ONNXRUNTIME_LIBRARY}")
else()
  set(backbone_sources features.c missing.c)
  message(STATUS "ONNX Runtime, libcrypto or Jansson was not found: this build will lack backbones")
endif()
list(TRANSFORM backbone_sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
target_sources(mx_native PRIVATE ${backbone_sources})
