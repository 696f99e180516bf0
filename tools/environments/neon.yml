# Runs the core's NEON kernels on an x86-64 Linux machine.
channels: [conda-forge, nodefaults]
dependencies:
  - gcc_impl_linux-aarch64=15.2.0
  - qemu-execve-aarch64=10.2.2
  - sysroot_linux-aarch64=2.28
