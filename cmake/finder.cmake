# Converts the face finder's weights from their npm package. Sets MX_FINDER_FILE to the result, or
# to nothing if the package is missing. A cross build cannot run the converter, so it is given a
# native build's file: -DMX_FINDER_FILE=build/native/finder.gguf
set(finder_assets
    ${PROJECT_SOURCE_DIR}/node_modules/@mediapipe/face_mesh/face_mesh_solution_packed_assets.data)
set(finder_assets_sha256 dbe5905c582c0462cdaea17e7e6ecea92edaa8cccc515c5e2e7291f2cbb5fb99)

if(NOT MX_FINDER_FILE AND EXISTS ${finder_assets})
  file(SHA256 ${finder_assets} found_sha256)
  if(found_sha256 STREQUAL finder_assets_sha256)
    add_executable(mx_convert_finder ${PROJECT_SOURCE_DIR}/tools/finder/convert.c
                                     ${PROJECT_SOURCE_DIR}/tools/finder/tflite.c)
    target_link_libraries(mx_convert_finder PRIVATE mx_core)
    set(MX_FINDER_FILE ${PROJECT_BINARY_DIR}/finder.gguf)
    add_custom_command(OUTPUT ${MX_FINDER_FILE}
                       COMMAND mx_convert_finder ${finder_assets} ${MX_FINDER_FILE}
                       DEPENDS mx_convert_finder ${finder_assets}
                       COMMENT "Converting the face finder's weights" VERBATIM)
  endif()
endif()

if(NOT MX_FINDER_FILE)
  message(STATUS "The pinned @mediapipe/face_mesh was not found: this build will lack the face "
                 "finder. To add it, run `npm install`, then cmake again")
endif()
add_custom_target(mx_finder_file ALL DEPENDS ${MX_FINDER_FILE})

if(MX_TESTS)
  add_executable(finder_probe ${PROJECT_SOURCE_DIR}/tests/references/finder_probe.c)
  target_link_libraries(finder_probe PRIVATE mx_core)
endif()
