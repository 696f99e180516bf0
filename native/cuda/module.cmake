# The target mx_cuda: the kernels and CUDA's runtime, as a module beside the program. CMake's own
# support for CUDA is not used, as finding its compiler would add seconds to every fresh build.
option(MX_CUDA "Build the CUDA module if nvcc is found" ON)
set(MX_CUDA_ARCHITECTURES 75 80 90 CACHE STRING
    "Compute capabilities to compile for; later cards get the PTX of the last")
if(NOT MX_CUDA OR MX_SANITIZE OR CMAKE_CROSSCOMPILING OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

find_program(MX_NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES bin)
# The project's C compiler may come without C++, and nvcc refuses a compiler newer than it knows.
function(mx_find_cuda_host)
  foreach(name $ENV{CUDAHOSTCXX} g++ g++-14 g++-13 g++-12 g++-11 clang++)
    unset(compiler)
    find_program(compiler ${name} NO_CACHE)
    if(compiler)
      execute_process(COMMAND ${MX_NVCC} -ccbin ${compiler} -std=c++20 -E -x c++
                              -include crt/host_config.h -D__CUDACC__ /dev/null
                      RESULT_VARIABLE refused OUTPUT_QUIET ERROR_QUIET)
      if(NOT refused)
        set(MX_CUDA_HOST_COMPILER ${compiler} CACHE FILEPATH "The C++ compiler that nvcc calls")
        return()
      endif()
    endif()
  endforeach()
endfunction()
if(MX_NVCC AND NOT MX_CUDA_HOST_COMPILER)
  mx_find_cuda_host()
endif()
if(NOT MX_NVCC OR NOT MX_CUDA_HOST_COMPILER)
  message(STATUS "nvcc 12 or later, with a C++ compiler that it accepts, was not found: this build "
                 "will lack --device cuda")
  return()
endif()

foreach(architecture ${MX_CUDA_ARCHITECTURES})
  list(APPEND codes -gencode=arch=compute_${architecture},code=sm_${architecture})
endforeach()
list(GET MX_CUDA_ARCHITECTURES -1 last)
list(APPEND codes -gencode=arch=compute_${last},code=compute_${last})
if(MX_WERROR)
  set(strictness -Werror=all-warnings)
endif()

set(nvcc ${MX_NVCC} -ccbin ${MX_CUDA_HOST_COMPILER})
set(source ${CMAKE_CURRENT_LIST_DIR}/runtime.cu)
set(object ${CMAKE_CURRENT_BINARY_DIR}/runtime.cu.o)
set(module ${PROJECT_BINARY_DIR}/libmicroexpr-cuda.so)
add_custom_command(
  OUTPUT ${object}
  COMMAND ${CMAKE_C_COMPILER_LAUNCHER} ${nvcc} -std=c++20 -O2 -lineinfo ${codes} ${strictness}
          -prec-div=false -prec-sqrt=false # two bits off, in values that end in 16 bits
          -Xcompiler -fPIC,-fvisibility=hidden -I${PROJECT_SOURCE_DIR}/core
          -I${PROJECT_SOURCE_DIR}/core/include -I${PROJECT_SOURCE_DIR}/native
          -MD -MT ${object} -MF ${object}.d -c ${source} -o ${object}
  DEPENDS ${source} DEPFILE ${object}.d
  COMMENT "Compiling the CUDA kernels" VERBATIM)
add_custom_command(
  OUTPUT ${module}
  COMMAND ${nvcc} -shared --no-device-link -cudart=static -Xlinker --no-undefined ${object}
          -o ${module}
  DEPENDS ${object} COMMENT "Linking the CUDA module" VERBATIM)
add_custom_target(mx_cuda ALL DEPENDS ${module})
install(FILES ${module} DESTINATION lib/microexpr OPTIONAL)
