set(MX_WASM_STACK_BYTES 262144 CACHE INTERNAL "The stack of the modules, and of the core's tests")
add_link_options(-sALLOW_MEMORY_GROWTH -sSTACK_SIZE=${MX_WASM_STACK_BYTES} --no-entry
                 -Wno-version-check) # see tools/environments/binaryen.yml

set_source_files_properties(calloc.c PROPERTIES COMPILE_OPTIONS "-fno-builtin;-D_DEFAULT_SOURCE")

# The core, as a bare module: with no loader of Emscripten's, there is nothing to trip a bundler.
function(add_core_module target name)
  add_executable(${target} calloc.c module.c motion.c ../native/io/upright.c ${ARGN})
  target_include_directories(${target} PRIVATE ../native)
  target_link_libraries(${target} PRIVATE mx_core)
  target_link_options(${target} PRIVATE -sSTANDALONE_WASM -sINITIAL_HEAP=1MB)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SUFFIX .wasm)
endfunction()
add_core_module(mx_module microexpr)

# The same with relaxed SIMD's fused multiply-add. These kernels are linked in place of mx_core's.
get_target_property(kernels mx_vector_kernels SOURCES)
add_library(mx_relaxed_kernels OBJECT ${kernels})
target_link_libraries(mx_relaxed_kernels PRIVATE mx_internal)
target_compile_definitions(mx_relaxed_kernels PRIVATE MX_BUILD_VECTOR)
target_compile_options(mx_relaxed_kernels PRIVATE -msimd128 -mrelaxed-simd)
add_core_module(mx_relaxed_module microexpr-relaxed $<TARGET_OBJECTS:mx_relaxed_kernels>)
add_dependencies(mx_module mx_relaxed_module) # the package always ships both

# The command line's rules for files. The package holds them as text, so they must be small.
add_executable(mx_rules_module rules.c video.c ../native/io/csv_writer.c ../native/io/ending.c
               ../native/io/sequence.c ../native/io/video_rules.c ../native/report/csv_table.c
               ../native/system/name_order.c)
target_include_directories(mx_rules_module PRIVATE ../native)
target_compile_definitions(mx_rules_module PRIVATE _XOPEN_SOURCE=700)
target_compile_options(mx_rules_module PRIVATE -Oz)
target_link_libraries(mx_rules_module PRIVATE mx_core mx_internal)
target_link_options(mx_rules_module PRIVATE -sSTANDALONE_WASM -sINITIAL_HEAP=0)
set_target_properties(mx_rules_module PROPERTIES OUTPUT_NAME rules SUFFIX .wasm)

# The command line's reader of frame folders and Y4M, on Node's file system.
set(CMAKE_DISABLE_FIND_PACKAGE_Threads ON)
set(CMAKE_DISABLE_FIND_PACKAGE_PkgConfig ON)
add_subdirectory(../native native EXCLUDE_FROM_ALL)
if(TARGET mx_stb)
  get_target_property(sources mx_native SOURCES)
  list(FILTER sources INCLUDE REGEX "/native/(io|system)/[^/]*$")
  add_executable(mx_reader_module reader.c ${sources})
  target_include_directories(mx_reader_module PRIVATE ../native)
  target_compile_definitions(mx_reader_module PRIVATE
                             $<TARGET_PROPERTY:mx_native,INTERFACE_COMPILE_DEFINITIONS>)
  target_link_libraries(mx_reader_module PRIVATE mx_core mx_stb)
  target_link_options(mx_reader_module PRIVATE -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=node
                      -sNODERAWFS -sEXPORTED_RUNTIME_METHODS=HEAPU8,ccall)
  set_target_properties(mx_reader_module PROPERTIES OUTPUT_NAME reader)
endif()

# microexpr/train, as a bare module too. wasm/xgboost/ builds its library.
set(MX_XGBOOST_PREFIX "" CACHE PATH "Has include/xgboost/, and lib/libxgboost.a compiled to wasm")
if(MX_XGBOOST_PREFIX)
  add_executable(mx_train_module EXCLUDE_FROM_ALL train/module.c ../native/train/adopt.c
                 ../native/train/boost.c ../native/clips/labels.c ../native/train/teach.c)
  target_include_directories(mx_train_module PRIVATE ../native)
  target_include_directories(mx_train_module SYSTEM PRIVATE ${MX_XGBOOST_PREFIX}/include)
  target_compile_definitions(mx_train_module PRIVATE MX_HAS_XGBOOST=1)
  target_link_libraries(mx_train_module PRIVATE mx_core ${MX_XGBOOST_PREFIX}/lib/libxgboost.a)
  # A higher level would run Binaryen over all of XGBoost in every fresh build.
  target_link_options(mx_train_module PRIVATE -O1 -sASSERTIONS=0 -Wl,--strip-all -sDEFAULT_TO_CXX
                      -fwasm-exceptions -sSTANDALONE_WASM -sSTACK_SIZE=1MB)
  set_target_properties(mx_train_module PROPERTIES OUTPUT_NAME train SUFFIX .wasm)
endif()
