# Planners are compiled once. Loop files, named *_loop.c, are compiled once for each instruction
# set, against that set's header in simd/.
add_library(ridgebench_kernels STATIC
  builtin.c isa.c
  box/axes.c box/costs.c box/factors.c box/moves.c box/packing.c box/passes.c box/plan.c box/run.c
  box/scatter.c box/scatter_run.c box/schedule.c box/tables.c box/tiling.c box/ways.c
  common/cpu.c common/kernel.c common/space.c common/tuning.c
  map/chain.c map/feed.c map/fuse.c map/native.c map/operators.c map/padding.c map/plan.c
  map/range.c map/relayout.c map/route.c map/slope_gradient.c map/spread.c map/tune.c
  pool/backward.c pool/backward_run.c pool/bands.c pool/chunks.c pool/costs.c pool/forward.c
  pool/geometry.c pool/method.c pool/pool.c pool/results.c pool/rolling.c pool/strips.c
  reduce/plan.c reduce/run.c
  stream/ceilings.c)
target_include_directories(ridgebench_kernels PUBLIC include PRIVATE .)
target_link_libraries(ridgebench_kernels PUBLIC ridgebench_interface PRIVATE OpenMP::OpenMP_C m)
target_compile_definitions(ridgebench_kernels PRIVATE RIDGEBENCH_VERSION="${PROJECT_VERSION}")

set(loop_files
  pool/direct_loop.c pool/columns_loop.c pool/across_loop.c pool/general_loop.c
  pool/roll_loop.c pool/strip_loop.c pool/argmax_loop.c pool/gradient_loop.c
  box/pass_loop.c
  map/chain_loop.c map/convert_loop.c map/fused_loop.c map/native_loop.c map/exact_loop.c
  map/move_loop.c map/gather_loop.c map/sum_loop.c map/products_loop.c
  reduce/columns_loop.c reduce/rows_loop.c
  stream/stream_loop.c stream/peak_loop.c
  common/table_loop.c)

# This pass adds counters to loops that are short of registers.
set_source_files_properties(box/pass_loop.c PROPERTIES COMPILE_OPTIONS
                            $<$<C_COMPILER_ID:GNU>:-fno-ivopts>)
# This one works out all a transpose's addresses ahead of a branch, and then has to spill them.
set_source_files_properties(map/gather_loop.c PROPERTIES COMPILE_OPTIONS
                            $<$<C_COMPILER_ID:GNU>:-fno-code-hoisting>)

# add_isa(NAME FLAG...). Loops are optimised in every build type: unoptimised, each inlined body
# keeps the code of every type and algorithm. They unroll by hand, so the compiler need not.
function(add_isa name)
  add_library(ridgebench_${name} OBJECT ${loop_files})
  target_include_directories(ridgebench_${name} PRIVATE .)
  target_link_libraries(ridgebench_${name} PRIVATE ridgebench_interface)
  target_compile_definitions(ridgebench_${name} PRIVATE SIMD_NAME=${name} SIMD_HEADER="${name}.h")
  target_compile_options(ridgebench_${name} PRIVATE -O2 ${ARGN}
    # Else a loop's speed moves by a few percent with where the linker happens to put it.
    -falign-functions=64
    # This pass keeps a second copy of each accumulator that is used as two vector types.
    $<$<C_COMPILER_ID:GNU>:-fno-tree-pre>
    # A few UNROLLED loops have a count that is not constant in every use.
    $<$<C_COMPILER_ID:Clang>:-Wno-pass-failed>)
  # Inlined for every type, an instrumented loop takes many minutes to compile.
  if(RIDGEBENCH_SANITIZE)
    target_compile_definitions(ridgebench_${name} PRIVATE SIMD_OUT_OF_LINE)
  endif()
  # The loops' source is the same for all, so one copy is instrumented. No fuzzer runs them.
  if(RIDGEBENCH_FUZZ OR (RIDGEBENCH_SANITIZE AND NOT name STREQUAL portable))
    target_compile_options(ridgebench_${name} PRIVATE -fno-sanitize=all)
  endif()
  target_sources(ridgebench_kernels PRIVATE $<TARGET_OBJECTS:ridgebench_${name}>)
endfunction()

add_isa(portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  set(avx2_flags -mavx2 -mfma -mf16c -mbmi2
      # The few CPUs that have AVX2 and no PREFETCHW ignore it.
      -mprfchw
      # This pass gathers a function's constants at its start, and then has to spill them.
      $<$<C_COMPILER_ID:GNU>:-fdisable-rtl-x86_cse>
      # Spilling an address to a vector register takes the very pipes that the loops are short of.
      $<$<C_COMPILER_ID:GNU>:-mtune-ctrl=^inter_unit_moves_to_vec$<COMMA>^inter_unit_moves_from_vec>)
  add_isa(avx2 ${avx2_flags})
  add_isa(avx512 ${avx2_flags} -mavx512f -mavx512bw -mavx512dq -mavx512vl)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  add_isa(neon)
endif()
