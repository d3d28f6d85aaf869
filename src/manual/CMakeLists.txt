# The man page and the bash completion are written from the program's own tables of commands and
# options, by a tool that has to run on the machine that builds.
if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  return()
endif()

add_executable(write_manual completion.c main.c man.c)
target_link_libraries(write_manual PRIVATE ridgebench_harness)
target_compile_definitions(write_manual PRIVATE MANUAL_VERSION="${PROJECT_VERSION}")

add_custom_command(OUTPUT ridgebench.1 ridgebench.bash DEPENDS write_manual VERBATIM
                   COMMAND write_manual ridgebench.1 ridgebench.bash)
add_custom_target(manual ALL DEPENDS ridgebench.1 ridgebench.bash)

install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ridgebench.1 DESTINATION share/man/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ridgebench.bash
        DESTINATION share/bash-completion/completions RENAME ridgebench)
