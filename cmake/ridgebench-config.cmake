# find_package(ridgebench) gives ridgebench::interface (the headers, for a plug-in),
# ridgebench::ridgebench (the program) and the functions of RidgebenchTests.cmake.
include("${CMAKE_CURRENT_LIST_DIR}/ridgebench-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/RidgebenchTests.cmake")
