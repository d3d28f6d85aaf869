add_test(NAME rank COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/rank.sh ${PROJECT_SOURCE_DIR}/scripts/rank
                           $<TARGET_FILE:ridgebench>)
