option(RIDGEBENCH_WERROR "Treat compiler warnings as errors" OFF)
option(RIDGEBENCH_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(RIDGEBENCH_FUZZ "Build the parsers' fuzzers, with clang's libFuzzer and the sanitizers" OFF)

# A fused multiply-add rounds differently, so the code asks for each one by name.
add_compile_options(-ffp-contract=off)
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wmissing-prototypes
                    -Wformat=2 -Wundef -Wvla -Wwrite-strings -Wpointer-arith)
if(RIDGEBENCH_WERROR)
  add_compile_options(-Werror)
endif()
if(RIDGEBENCH_FUZZ)
  set(RIDGEBENCH_SANITIZE ON)
  add_compile_options(-fsanitize=fuzzer-no-link -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
endif()
if(RIDGEBENCH_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()
