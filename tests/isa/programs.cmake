# The programs that run on the instruction set under test, here or under an emulator. Each takes
# that set's name as its argument.
set(here ${CMAKE_CURRENT_LIST_DIR})

add_library(isa_support STATIC ${here}/support.c ${here}/loops/exchange.c)
target_include_directories(isa_support PUBLIC ${here})
target_link_libraries(isa_support PUBLIC ridgebench_kernels m)

add_library(isa_runner_code OBJECT ${here}/loops/runner.c)
add_library(isa_ceilings_code OBJECT ${here}/ceilings.c)
# Without any set's flags, since it must run far enough to find that the CPU lacks one.
add_library(isa_conformance_main OBJECT ${here}/conformance/main.c)
foreach(code isa_runner_code isa_ceilings_code isa_conformance_main)
  target_link_libraries(${code} PUBLIC isa_support)
endforeach()

# add_conformance(NAME ISA [FLAG...]): isa_conformance_NAME, compiled as that set's loops are.
function(add_conformance name isa)
  set(code isa_conformance_${name}_code)
  add_library(${code} OBJECT ${here}/conformance/memory.c ${here}/conformance/floats.c
              ${here}/conformance/integers.c ${here}/conformance/conversions.c
              ${here}/conformance/functions.c)
  target_link_libraries(${code} PUBLIC isa_support)
  foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES)
    get_target_property(value ridgebench_${isa} ${property})
    set_property(TARGET ${code} APPEND PROPERTY ${property} ${value})
  endforeach()
  target_compile_options(${code} PRIVATE ${ARGN})
  add_executable(isa_conformance_${name})
  target_link_libraries(isa_conformance_${name} PRIVATE ${code} isa_conformance_main)
endfunction()

foreach(program isa_runner isa_ceilings)
  add_executable(${program})
  target_link_libraries(${program} PRIVATE ${program}_code)
endforeach()
