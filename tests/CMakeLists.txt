# Each folder here is an area, whose tests are found by their names: see docs/internals/testing.md.
# An area that needs more has a CMakeLists.txt, which calls weft_add_tests and adjusts the result.

# A folder named for a system has the helpers that only it can compile.
string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
file(GLOB areas CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(REMOVE_ITEM areas support stand_ins windows)
set(left_out "^$")

file(GLOB sources CONFIGURE_DEPENDS support/*.c support/${system}/*.c)
add_library(weft_test_support STATIC ${sources})
target_link_libraries(weft_test_support PUBLIC ${WEFT_CMOCKA} ${WEFT_OPENCL_LOADER} m)
target_compile_definitions(weft_test_support PUBLIC
    WEFT_BUILD_FOLDER="${PROJECT_BINARY_DIR}" WEFT_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
    $<$<BOOL:${WEFT_OPENMP}>:WEFT_OPENMP> $<$<BOOL:${CMAKE_CROSSCOMPILING}>:WEFT_EMULATED>)
# cmocka 2 deprecates assertions whose successors version 1 lacks, and spells the macro so.
target_compile_definitions(weft_test_support PUBLIC CMOCKA_DISABLE_DEPRECTATION_WARNINGS)
# Kernels that are compiled as C, for reference, need the signed char of OpenCL C.
target_compile_options(weft_test_support PUBLIC -fsigned-char)
# For support/skipping.c.
target_link_options(weft_test_support PUBLIC LINKER:--wrap=_skip,--wrap=_cmocka_run_group_tests)

if(WIN32)
    include(support/windows/Choice.cmake)
endif()

# weft_add_command(AREA/NAME COMMAND...) makes a test of any command.
function(weft_add_command test)
    string(REGEX MATCH "^[^/]+" area ${test})
    add_test(NAME ${test} COMMAND ${ARGN})
    set_tests_properties(${test} PROPERTIES LABELS ${area} TIMEOUT 300 SKIP_RETURN_CODE 77)
    if(CMAKE_CROSSCOMPILING)
        set_tests_properties(${test} PROPERTIES TIMEOUT 600)
    endif()
endfunction()

# weft_add_runs(AREA/NAME "VARIABLE=VALUE..."...) runs a program again in each environment, as the
# test AREA/NAME/VARIABLE=VALUE,...
function(weft_add_runs test)
    string(REPLACE / _ program ${test}_test)
    foreach(run IN LISTS ARGN)
        string(REPLACE " " ";" variables ${run})
        string(REPLACE " " "," name ${test}/${run})
        weft_add_command(${name} ${program})
        set_tests_properties(${name} PROPERTIES ENVIRONMENT "${variables}")
    endforeach()
endfunction()

# weft_add_threaded_runs(AREA/NAME) runs a program again with few and with many threads.
function(weft_add_threaded_runs test)
    if(WEFT_OPENMP)
        weft_add_runs(${test} OMP_NUM_THREADS=1 "OMP_NUM_THREADS=5 OMP_SCHEDULE=static")
    else()
        weft_add_runs(${test} WEFT_THREADS=1 WEFT_THREADS=2 WEFT_THREADS=64
                      "WEFT_THREADS=3 WEFT_AFFINITY=1")
    endif()
endfunction()

# weft_add_tests(AREA [EXCEPT NAME...]) adds the test AREA/NAME for each NAME_test.c, .sh or .py.
# The target AREA_tests builds the programs AREA_NAME_test. They all link AREA_helpers, a library of
# the area's other C files.
function(weft_add_tests area)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" EXCEPT)
    set(folder ${PROJECT_SOURCE_DIR}/tests/${area})
    add_custom_target(${area}_tests)

    file(GLOB helpers CONFIGURE_DEPENDS ${folder}/*.c ${folder}/${system}/*.c)
    list(FILTER helpers EXCLUDE REGEX "_test\\.c$|${left_out}")
    if(helpers)
        add_library(${area}_helpers STATIC ${helpers})
        target_link_libraries(${area}_helpers PUBLIC weft_test_support weft_driver)
    else()
        add_library(${area}_helpers INTERFACE)
        target_link_libraries(${area}_helpers INTERFACE weft_test_support weft_driver)
    endif()

    file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${folder}
         ${folder}/*_test.c ${folder}/*_test.sh ${folder}/*_test.py)
    foreach(file IN LISTS files)
        string(REGEX REPLACE "_test\\.[a-z]+$" "" name ${file})
        if(name IN_LIST arg_EXCEPT OR "${folder}/${file}" MATCHES "${left_out}")
            continue()
        elseif(file MATCHES "\\.c$")
            string(REPLACE / _ program ${area}/${name}_test)
            add_executable(${program} ${folder}/${file})
            target_link_libraries(${program} PRIVATE ${area}_helpers)
            set_target_properties(${program} PROPERTIES
                                  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
            add_dependencies(${program} weft)
            add_dependencies(${area}_tests ${program})
            weft_add_command(${area}/${name} ${program})
        elseif(WEFT_PREBUILT_COMPILER OR CMAKE_CROSSCOMPILING)
            continue() # scripts test a whole build for this machine
        elseif(file MATCHES "\\.sh$")
            weft_add_command(${area}/${name} bash ${folder}/${file} ${PROJECT_BINARY_DIR})
        else()
            weft_add_command(${area}/${name} ${WEFT_PYTHON} ${folder}/${file})
            set_tests_properties(${area}/${name} PROPERTIES
                                 ENVIRONMENT BUILD_FOLDER=${PROJECT_BINARY_DIR})
        endif()
    endforeach()
endfunction()

foreach(area IN LISTS areas)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${area}/CMakeLists.txt)
        add_subdirectory(${area})
    endif()
    if(IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${area} AND NOT TARGET ${area}_tests
       AND NOT area STREQUAL fuzz)
        weft_add_tests(${area})
    endif()
endforeach()
