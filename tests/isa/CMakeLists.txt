# docs/instruction-sets.md says what these tests cover.
include(programs.cmake)

add_executable(isa_judge loops/judge.c)
target_link_libraries(isa_judge PRIVATE isa_support ridgebench_harness)

# add_isa_tests(NAME ISA CONFORMANCE RUNNER CEILINGS [EMULATOR word...] [PROPERTIES word...])
# With one thread, a kernel runs each thread's share in turn.
function(add_isa_tests name isa conformance runner ceilings)
  cmake_parse_arguments(given "" "" "EMULATOR;PROPERTIES" ${ARGN})
  add_test(NAME isa_${name}_conformance COMMAND ${given_EMULATOR} ${conformance} ${isa})
  add_test(NAME isa_${name}_ceilings COMMAND ${given_EMULATOR} ${ceilings} ${isa})
  add_test(NAME isa_${name}_loops
           COMMAND isa_judge ${here}/loops/problems.yaml ${given_EMULATOR} ${runner} ${isa})
  set_tests_properties(isa_${name}_conformance isa_${name}_ceilings isa_${name}_loops
                       PROPERTIES ENVIRONMENT OMP_THREAD_LIMIT=1 ${given_PROPERTIES})
endfunction()

# On this CPU, which may lack some.
foreach(isa portable avx2 avx512 neon)
  if(TARGET ridgebench_${isa})
    add_conformance(${isa} ${isa})
    add_isa_tests(${isa} ${isa} $<TARGET_FILE:isa_conformance_${isa}> $<TARGET_FILE:isa_runner>
                  $<TARGET_FILE:isa_ceilings> EMULATOR ${CMAKE_CROSSCOMPILING_EMULATOR}
                  PROPERTIES SKIP_RETURN_CODE 77 LABELS ${isa})
  endif()
endforeach()

foreach(bytes 32 64)
  add_conformance(portable${bytes} portable -DSIMD_BYTES=${bytes} -Wno-psabi)
  add_test(NAME isa_portable${bytes}_conformance COMMAND isa_conformance_portable${bytes} portable)
endforeach()

add_library(isa_emulated_spawn MODULE emulated_spawn.c)

# On Arm, NEON has just run natively, and the build has no x86 code to try.
if(RIDGEBENCH_TEST_ALL AND TARGET ridgebench_avx512)
  include(emulated.cmake)
endif()
