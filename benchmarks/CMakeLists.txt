add_executable(launches launches.c)
target_link_libraries(launches PRIVATE example)

add_executable(time_launch harness/time_launch.c)
target_link_libraries(time_launch PRIVATE example)

# The limits are those of the machine that builds this, so it is never installed.
find_package(OpenMP QUIET COMPONENTS C)
if(OpenMP_C_FOUND)
    add_executable(machine_limits harness/machine_limits.c)
    target_compile_options(machine_limits PRIVATE -O2 -march=native -ffp-contract=fast)
    target_link_libraries(machine_limits PRIVATE OpenMP::OpenMP_C)
    # CMake misses the library of a compiler that lies in a folder with spaces.
    target_link_options(machine_limits PRIVATE ${OpenMP_C_FLAGS})
endif()

if(TARGET virtual_pool)
    add_executable(simulate simulator/simulate.c simulator/machine.c)
    target_link_libraries(simulate PRIVATE virtual_pool virtual_system)
endif()
