# weft_add_virtual_pool(NAME SOURCE...) makes a library of sources that are to run on the
# virtual system of tests/support/virtual. The compiler instruments them as for ThreadSanitizer, and
# that folder stands in for the sanitizer's library.
function(weft_add_virtual_pool name)
    add_library(${name} STATIC EXCLUDE_FROM_ALL ${ARGN})
    # Inlining leaves more dead values on a stack, which make equal states differ.
    target_compile_options(${name} PRIVATE -g -O2 -fno-inline -fsanitize=thread -fno-stack-protector
                           -include ${PROJECT_SOURCE_DIR}/tests/support/virtual/redirect.h)
    set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

file(GLOB WEFT_POOL_SOURCES CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scheduler/pool/*.c)
list(APPEND WEFT_POOL_SOURCES ${PROJECT_SOURCE_DIR}/scheduler/chunk.c)
weft_add_virtual_pool(virtual_pool ${WEFT_POOL_SOURCES})

file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/support/virtual/*.c)
add_library(virtual_system OBJECT EXCLUDE_FROM_ALL ${sources}
            ${PROJECT_SOURCE_DIR}/topology/discovery.c ${PROJECT_SOURCE_DIR}/topology/placement.c)
# A fortified longjmp refuses to change stacks.
target_compile_options(virtual_system PRIVATE -U_FORTIFY_SOURCE)
target_link_libraries(virtual_system PUBLIC ${WEFT_HWLOC})
