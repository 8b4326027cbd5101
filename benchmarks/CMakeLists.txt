add_executable(launches launches.c)
target_link_libraries(launches PRIVATE example)
