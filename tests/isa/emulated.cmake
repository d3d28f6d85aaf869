# The tests that an x86-64 machine runs under emulators, so that no set goes untried.
if(NOT CMAKE_C_COMPILER_ID STREQUAL "GNU" OR RIDGEBENCH_SANITIZE)
  message(FATAL_ERROR "RIDGEBENCH_TEST_ALL needs gcc and no sanitizers, to link programs statically")
endif()

# NEON. A test does the cross build, so that other work does not wait for it.
set(cross ${CMAKE_CURRENT_BINARY_DIR}/neon)
find_program(ARM_GCC aarch64-conda-linux-gnu-gcc REQUIRED)
execute_process(COMMAND ${ARM_GCC} -print-sysroot OUTPUT_VARIABLE libc
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${ARM_GCC} -print-file-name=libgomp.so.1 OUTPUT_VARIABLE libgomp
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
cmake_path(GET libgomp PARENT_PATH gcc_libraries)
add_test(NAME isa_qemu_neon_build
         COMMAND ${CMAKE_CTEST_COMMAND} --build-and-test ${here}/neon ${cross} --build-noclean
                 --build-generator ${CMAKE_GENERATOR} --build-options
                 -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64
                 -DCMAKE_C_COMPILER=${ARM_GCC} -DCMAKE_BUILD_TYPE=Release
                 -DRIDGEBENCH_WERROR=${RIDGEBENCH_WERROR}
                 -DCMAKE_C_COMPILER_LAUNCHER=${CMAKE_C_COMPILER_LAUNCHER})
set_tests_properties(isa_qemu_neon_build PROPERTIES FIXTURES_SETUP neon LABELS neon)
add_isa_tests(qemu_neon neon ${cross}/isa_conformance_neon ${cross}/isa_runner ${cross}/isa_ceilings
              EMULATOR qemu-aarch64 -cpu cortex-a53 -L ${libc} -E LD_LIBRARY_PATH=${gcc_libraries}
              PROPERTIES FIXTURES_REQUIRED neon LABELS neon)

# AVX-512: the same objects as the native tests, linked statically, on a system just big enough.
enable_language(ASM)
add_executable(isa_bochs_system bochs/boot.S bochs/hardware.c bochs/system.c)
target_compile_options(isa_bochs_system PRIVATE -O2 -ffreestanding -fno-pie -fno-stack-protector
                       -fcf-protection=none -mgeneral-regs-only --param=min-pagesize=0)
target_link_options(isa_bochs_system PRIVATE -nostdlib -static -T ${here}/bochs/system.ld
                    LINKER:--build-id=none)

# add_static_program(NAME OBJECT_LIBRARY...). The libraries go in as files, since their targets
# would bring the shared OpenMP runtime with them.
function(add_static_program name)
  add_executable(${name})
  foreach(objects ${ARGN})
    target_sources(${name} PRIVATE $<TARGET_OBJECTS:${objects}>)
  endforeach()
  target_link_libraries(${name} PRIVATE $<TARGET_FILE:isa_support> $<TARGET_FILE:ridgebench_kernels>
                        -static -fopenmp m)
endfunction()

add_static_program(isa_conformance_static isa_conformance_avx512_code isa_conformance_main)
add_static_program(isa_runner_static isa_runner_code)
add_static_program(isa_ceilings_static isa_ceilings_code)
add_isa_tests(bochs_avx512 avx512 $<TARGET_FILE:isa_conformance_static>
              "$<TARGET_FILE:isa_runner_static>;--few-teams" $<TARGET_FILE:isa_ceilings_static>
              EMULATOR ${here}/bochs/run $<TARGET_FILE:isa_bochs_system> PROPERTIES LABELS avx512)
set_property(TEST isa_bochs_avx512_loops APPEND PROPERTY ENVIRONMENT BOCHS_F16_TIES=1)
set_tests_properties(isa_bochs_avx512_loops PROPERTIES COST 2000) # the longest, so it starts first
# It takes minutes, to find what isa_avx512_loops does in seconds on a CPU that has the set.
file(STRINGS /proc/cpuinfo native_avx512 REGEX "^flags.* avx512vl" LIMIT_COUNT 1)
if(native_avx512)
  set_tests_properties(isa_bochs_avx512_loops PROPERTIES DISABLED ON)
endif()

# Older CPUs, on which an instruction from a newer set is a crash.
add_isa_tests(qemu_nehalem portable $<TARGET_FILE:isa_conformance_portable>
              $<TARGET_FILE:isa_runner> $<TARGET_FILE:isa_ceilings>
              EMULATOR qemu-x86_64 -cpu Nehalem PROPERTIES LABELS portable)
add_test(NAME isa_dispatch COMMAND ${here}/dispatch.sh $<TARGET_FILE:ridgebench>
                                   $<TARGET_FILE:isa_emulated_spawn>)
