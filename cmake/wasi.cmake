# Builds for WASI, with the WASI SDK in $WASI_SDK_PATH. Without one it takes the SDK's parts: the
# clang on the PATH, and Debian's wasi-libc and compiler-rt, installed or unpacked in $MX_WASI_ROOT.
set(CMAKE_SYSTEM_NAME WASI)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)

if(NOT "$ENV{WASI_SDK_PATH}" STREQUAL "")
  set(CMAKE_C_COMPILER $ENV{WASI_SDK_PATH}/bin/clang)
  set(CMAKE_C_COMPILER_TARGET wasm32-wasip1)
else()
  set(CMAKE_C_COMPILER clang)
  set(CMAKE_SYSROOT $ENV{MX_WASI_ROOT}/usr)
  file(GLOB builtins ${CMAKE_SYSROOT}/lib/llvm-*/lib/clang/*/lib/wasi/libclang_rt.builtins-wasm32.a)
  set(CMAKE_C_FLAGS_INIT --no-default-config)
  set(CMAKE_EXE_LINKER_FLAGS_INIT -nodefaultlibs)
  list(GET builtins 0 builtins)
  set(CMAKE_C_STANDARD_LIBRARIES "-lc \"${builtins}\"")
endif()
string(APPEND CMAKE_C_FLAGS_INIT " -msimd128")

# Libraries come from CMAKE_PREFIX_PATH alone: the system's are not wasm.
set(CMAKE_FIND_USE_CMAKE_ENVIRONMENT_PATH OFF)
set(CMAKE_FIND_USE_CMAKE_SYSTEM_PATH OFF)
