option(WEFT_OPENMP "Run commands on the host's OpenMP threads in place of the driver's own" OFF)

if(WEFT_OPENMP)
    set(executor openmp)
else()
    set(executor pool)
endif()
file(GLOB sources CONFIGURE_DEPENDS *.c ${executor}/*.c)
add_library(weft_scheduler STATIC ${sources})
target_link_libraries(weft_scheduler PUBLIC weft_topology weft_base)

if(WEFT_OPENMP)
    find_package(OpenMP REQUIRED COMPONENTS C)
    target_link_libraries(weft_scheduler PUBLIC OpenMP::OpenMP_C)
endif()

# Never built: it gives the linter the compile commands of what only an OpenMP build has.
if(NOT WEFT_OPENMP)
    add_library(weft_openmp_sources OBJECT EXCLUDE_FROM_ALL openmp/executor.c
                ${PROJECT_SOURCE_DIR}/tests/queues/openmp_test.c)
endif()
