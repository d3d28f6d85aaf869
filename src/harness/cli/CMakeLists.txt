target_sources(ridgebench_harness PRIVATE
               arguments.c backend_names.c help.c method.c progress.c selection.c session.c
               settings.c values.c
               # The commands
               list_command.c machine_command.c report_command.c run_command.c
               compare_command.c gate_command.c gate_sides.c sample_command.c verdicts.c
               benchdnn_command.c benchdnn_output.c random_command.c to_benchdnn_command.c)

add_executable(ridgebench main.c)
target_link_libraries(ridgebench PRIVATE ridgebench_harness)
set_target_properties(ridgebench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
