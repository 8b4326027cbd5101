# The tests that Windows can run. Those left out rest on fork, signals, /proc or glibc, and the area
# `windows` checks what they would.
set(areas api builtins checking programs queues scheduler topology vectorizer windows)
set(left_out "/programs/(allocation|cache|compiler|deferral|early_print|host|quick)_test"
             /queues/life_cycle_test /topology/binding_test
             "/vectorizer/([^t]|ta|tri)[^/]*_test" "/vectorizer/(child|emulator|feat|generator|grammar|guest|host_kernels|rand|report)")
list(JOIN left_out | left_out)

target_include_directories(weft_test_support SYSTEM PUBLIC ${CMAKE_CURRENT_LIST_DIR}/include)
target_compile_options(weft_test_support PUBLIC -include${CMAKE_CURRENT_LIST_DIR}/posix.h)
target_link_libraries(weft_test_support PUBLIC -pthread)
