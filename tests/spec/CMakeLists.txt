add_unit_test(suite test_suite.c)
add_unit_test(npy test_npy.c)
set_tests_properties(npy PROPERTIES WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})

set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(program $<TARGET_FILE:ridgebench>)
add_test(NAME suite_arguments COMMAND ${here}/arguments.sh ${program})
add_test(NAME known_answers COMMAND ridgebench check ${here}/known_answers.yaml --isa all --impl all)

set(shared ${PROJECT_SOURCE_DIR}/../shared/suites/known-answers.yaml)
if(EXISTS ${shared})
  add_test(NAME shared_known_answers COMMAND ridgebench check ${shared} --isa all --impl all)
endif()

add_test(NAME random_small COMMAND ${here}/random_problems.sh ${program} --count 3000 --max-size 2000)
set_tests_properties(random_small PROPERTIES COST 100) # so that it does not run last, on its own
if(RIDGEBENCH_TEST_ALL)
  # Large enough for tables, tiles and long rows.
  add_test(NAME random_medium COMMAND ${here}/random_problems.sh ${program}
                                      --count 1000 --min-size 3000 --max-size 30000)
  # Large enough for a planner to use every thread.
  add_test(NAME random_large COMMAND ${here}/random_problems.sh ${program}
                                     --count 150 --min-size 30000 --max-size 300000)
  add_test(NAME correctness_suite COMMAND ridgebench check correctness --isa all --impl all --quiet)
endif()
