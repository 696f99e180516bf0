# mx_native is everything here but main.c. A library that is missing turns off only its feature:
# the sources test MX_HAS_<LIBRARY>, which is 0 or 1.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
list(FILTER sources EXCLUDE REGEX "/io/ffmpeg/[^/]*$|/system/xgboost.c$")
add_library(mx_native STATIC ${sources})
target_include_directories(mx_native PUBLIC .)
target_compile_definitions(mx_native PUBLIC _XOPEN_SOURCE=700 _DARWIN_C_SOURCE _FILE_OFFSET_BITS=64)
target_link_libraries(mx_native PUBLIC microexpr mx_internal)
include(report/style.cmake)

function(mx_feature name found purpose)
  if(found)
    target_compile_definitions(mx_native PUBLIC MX_HAS_${name}=1)
    target_link_libraries(mx_native PUBLIC ${ARGN})
  else()
    target_compile_definitions(mx_native PUBLIC MX_HAS_${name}=0)
    message(STATUS "${name} was not found: this build will lack ${purpose}")
  endif()
endfunction()

# Makes the target mx_<name> for a library of one header, and sets <name>_FOUND.
function(mx_find_library name header)
  find_path(${name}_INCLUDE_DIR ${header})
  find_library(${name}_LIBRARY NAMES ${ARGN} PATH_SUFFIXES ${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)
  if(${name}_INCLUDE_DIR AND ${name}_LIBRARY)
    add_library(mx_${name} INTERFACE IMPORTED)
    # Searched last: /usr/include must not hide the C library of a compiler that brings its own.
    target_compile_options(mx_${name} INTERFACE -idirafter${${name}_INCLUDE_DIR})
    target_link_libraries(mx_${name} INTERFACE ${${name}_LIBRARY})
    set(${name}_FOUND TRUE PARENT_SCOPE)
  endif()
endfunction()

if(NOT CMAKE_SYSTEM_NAME STREQUAL "WASI")
  find_package(Threads)
  find_package(PkgConfig)
  if(PkgConfig_FOUND)
    pkg_check_modules(FFMPEG IMPORTED_TARGET libavformat>=59.27 libavcodec libavutil libswscale)
  endif()
  find_path(LIBSVM_INCLUDE_DIR svm.h PATH_SUFFIXES libsvm)
  mx_find_library(LIBSVM svm.h svm)
  find_path(XGBOOST_INCLUDE_DIR xgboost/c_api.h)
  find_library(XGBOOST_LIBRARY xgboost)
  if(XGBOOST_INCLUDE_DIR AND XGBOOST_LIBRARY)
    set(XGBOOST_FOUND TRUE)
  endif()
endif()
mx_find_library(LIBCSV csv.h libcsv.a csv)
mx_find_library(JANSSON jansson.h libjansson.a jansson)

# stb is headers alone, so its code is compiled here, without this project's warnings.
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb)
if(STB_INCLUDE_DIR)
  file(CONFIGURE OUTPUT stb.c CONTENT "#include <stb_image.h>\n#include <stb_image_write.h>\n")
  add_library(mx_stb STATIC ${CMAKE_CURRENT_BINARY_DIR}/stb.c)
  target_include_directories(mx_stb SYSTEM PUBLIC ${STB_INCLUDE_DIR})
  target_compile_options(mx_stb PRIVATE -w -O2 -fno-sanitize=undefined)
  target_compile_definitions(mx_stb PRIVATE STB_IMAGE_IMPLEMENTATION STB_IMAGE_WRITE_IMPLEMENTATION
                             STBI_ONLY_JPEG STBI_ONLY_PNG STBI_ONLY_BMP STBI_FAILURE_USERMSG)
endif()

mx_feature(THREADS "${Threads_FOUND}" "work on several cores" Threads::Threads)
mx_feature(FFMPEG "${FFMPEG_FOUND}" "video files" PkgConfig::FFMPEG)
if(FFMPEG_FOUND)
  file(GLOB ffmpeg_sources CONFIGURE_DEPENDS io/ffmpeg/*.c)
  target_sources(mx_native PRIVATE ${ffmpeg_sources})
endif()
mx_feature(STB "${STB_INCLUDE_DIR}" "image files" mx_stb)
mx_feature(LIBCSV "${LIBCSV_FOUND}" "manifests and landmark files" mx_LIBCSV)
mx_feature(JANSSON "${JANSSON_FOUND}" "JSON output" mx_JANSSON)
mx_feature(LIBSVM "${LIBSVM_FOUND}" "the training of SVMs" mx_LIBSVM)
mx_feature(XGBOOST "${XGBOOST_FOUND}" "the training of trees" ${CMAKE_DL_LIBS})

add_executable(mx_program main.c)
target_link_libraries(mx_program PRIVATE mx_native)
set_target_properties(mx_program PROPERTIES OUTPUT_NAME microexpr
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                      INSTALL_RPATH_USE_LINK_PATH ON)

# Tests link to XGBoost. The program loads it when it is first used.
if(XGBOOST_FOUND)
  target_compile_options(mx_native PUBLIC -idirafter${XGBOOST_INCLUDE_DIR})
  target_link_libraries(mx_native INTERFACE
    "$<$<NOT:$<STREQUAL:$<TARGET_PROPERTY:NAME>,mx_program>>:${XGBOOST_LIBRARY}>")
  target_sources(mx_program PRIVATE system/xgboost.c)
  target_compile_definitions(mx_program PRIVATE MX_XGBOOST_PATH="${XGBOOST_LIBRARY}")
endif()
