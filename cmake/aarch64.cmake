# Builds for 64-bit Arm with conda-forge's or Debian's cross compiler, and runs tests under qemu.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
find_program(CMAKE_C_COMPILER NAMES aarch64-conda-linux-gnu-gcc aarch64-linux-gnu-gcc REQUIRED)
find_program(MX_QEMU NAMES qemu-execve-aarch64 qemu-aarch64 qemu-aarch64-static REQUIRED)
set(CMAKE_CROSSCOMPILING_EMULATOR ${MX_QEMU})
set(CMAKE_EXE_LINKER_FLAGS_INIT -static) # so that qemu needs no copy of the target's libraries
