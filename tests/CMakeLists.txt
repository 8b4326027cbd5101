# Each tests/AREA/NAME_test.c is one cmocka program, AREA_NAME_test, which ctest runs as AREA/NAME.
# An area that needs more has a CMakeLists.txt of its own, which calls weft_add_test.
# The target AREA_tests builds an area's programs.

file(GLOB sources CONFIGURE_DEPENDS support/*.c)
add_library(weft_test_support STATIC ${sources})
target_link_libraries(weft_test_support PUBLIC ${WEFT_CMOCKA} ${WEFT_OPENCL_LOADER} m)
target_compile_definitions(weft_test_support PUBLIC
    WEFT_BUILD_FOLDER="${PROJECT_BINARY_DIR}" WEFT_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

# weft_add_test(AREA NAME SOURCE...)
function(weft_add_test area name)
    set(target ${area}_${name}_test)
    add_executable(${target} ${ARGN})
    target_link_libraries(${target} PRIVATE weft_test_support weft_driver)
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    add_dependencies(${target} weft)
    if(NOT TARGET ${area}_tests)
        add_custom_target(${area}_tests)
    endif()
    add_dependencies(${area}_tests ${target})
    add_test(NAME ${area}/${name} COMMAND ${target})
    set_tests_properties(${area}/${name} PROPERTIES LABELS ${area} TIMEOUT 300)
endfunction()

# weft_add_threaded_test(AREA NAME SOURCE...) also runs the test with few and many threads.
function(weft_add_threaded_test area name)
    weft_add_test(${area} ${name} ${ARGN})
    set(program $<TARGET_FILE:${area}_${name}_test>)
    if(WEFT_OPENMP)
        target_compile_definitions(${area}_${name}_test PRIVATE WEFT_OPENMP)
        set(runs "OMP_NUM_THREADS=1" "OMP_NUM_THREADS=5 OMP_SCHEDULE=static")
    else()
        set(runs "WEFT_THREADS=1" "WEFT_THREADS=2" "WEFT_THREADS=64"
                 "WEFT_THREADS=3 WEFT_AFFINITY=1")
    endif()
    foreach(run IN LISTS runs)
        string(REPLACE " " ";" variables ${run})
        string(REPLACE " " "," test ${area}/${name}/${run})
        add_test(NAME ${test} COMMAND ${program})
        set_tests_properties(${test} PROPERTIES LABELS ${area} TIMEOUT 300
                             ENVIRONMENT "${variables}")
    endforeach()
endfunction()

file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH area)
    add_subdirectory(${area})
endforeach()

file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.c)
foreach(program IN LISTS programs)
    string(REGEX MATCH "(.*)/(.*)_test.c" match ${program})
    if(NOT ${CMAKE_MATCH_1}/CMakeLists.txt IN_LIST lists)
        weft_add_test(${CMAKE_MATCH_1} ${CMAKE_MATCH_2} ${program})
    endif()
endforeach()
