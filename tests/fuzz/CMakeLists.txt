# Each NAME_fuzzer.c is a libFuzzer target, which ctest runs briefly from a fixed seed. They need
# Clang and -DWEFT_SANITIZE=fuzzer-no-link,address,undefined.
file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_fuzzer.c)
if(NOT WEFT_SANITIZE MATCHES fuzzer)
    add_library(fuzzer_sources OBJECT EXCLUDE_FROM_ALL ${programs}) # for the linter
    return()
endif()

set(binary_options -seed_inputs=${PROJECT_SOURCE_DIR}/tests/programs/binaries/version1.bin)
add_custom_target(fuzz_tests)
foreach(program IN LISTS programs)
    string(REPLACE _fuzzer.c "" name ${program})
    add_executable(${name}_fuzzer ${program})
    target_link_libraries(${name}_fuzzer PRIVATE weft_driver -fsanitize=fuzzer)
    add_dependencies(fuzz_tests ${name}_fuzzer)
    add_test(NAME fuzz/${name} COMMAND ${name}_fuzzer -seed=1 -runs=20000 ${${name}_options})
    set_tests_properties(fuzz/${name} PROPERTIES LABELS fuzz TIMEOUT 120)
endforeach()
