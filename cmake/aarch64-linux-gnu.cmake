# Cross-compiles for 64-bit Arm with Debian's gcc-aarch64-linux-gnu, and runs the tests under
# qemu-user. docs/instruction-sets.md has the commands.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64)

# Libraries come from the :arm64 packages, installed or unpacked in PKG_CONFIG_SYSROOT_DIR.
set(ENV{PKG_CONFIG_LIBDIR} "$ENV{PKG_CONFIG_SYSROOT_DIR}/usr/lib/aarch64-linux-gnu/pkgconfig")
if(DEFINED ENV{PKG_CONFIG_SYSROOT_DIR})
  set(unpacked $ENV{PKG_CONFIG_SYSROOT_DIR}/usr)
  set(CMAKE_C_FLAGS_INIT -I${unpacked}/include/aarch64-linux-gnu)
  set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,-rpath-link,${unpacked}/lib/aarch64-linux-gnu)
endif()
