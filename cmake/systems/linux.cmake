include(${CMAKE_CURRENT_LIST_DIR}/posix.cmake)
list(APPEND WEFT_OS_FOLDERS linux)
