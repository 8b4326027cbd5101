# The model is a step of .ci/run, and no part of scripts/test.
add_custom_target(model_tests)
if(NOT TARGET virtual_pool)
    return()
endif()
weft_add_virtual_pool(model_scenarios scenarios.c)
set_target_properties(model_scenarios PROPERTIES EXPORT_COMPILE_COMMANDS ON)
add_library(model_search OBJECT EXCLUDE_FROM_ALL explore.c main.c)

# weft_add_model(NAME [OBJECTS]) links the checker, with those objects in place of the pool's own.
# A fixed address suits addr2line, and binding now keeps the dynamic linker off the threads' stacks.
function(weft_add_model name)
    add_executable(${name} EXCLUDE_FROM_ALL ${ARGN})
    target_link_libraries(${name} PRIVATE model_search virtual_system model_scenarios virtual_pool)
    target_link_options(${name} PRIVATE -no-pie LINKER:-z,now)
    add_dependencies(model_tests ${name})
endfunction()

weft_add_model(model)

file(GLOB mutations CONFIGURE_DEPENDS mutations/*.sed)
foreach(mutation IN LISTS mutations)
    cmake_path(GET mutation STEM name)
    file(STRINGS ${mutation} source REGEX "^# In ")
    string(REGEX REPLACE "^# In ([^,]+),.*" "${PROJECT_SOURCE_DIR}/\\1" source "${source}")
    add_custom_command(OUTPUT ${name}.c COMMAND sed -f ${mutation} ${source} > ${name}.c
                       DEPENDS ${mutation} ${source})
    weft_add_virtual_pool(${name}_source ${name}.c)
    weft_add_model(${name} $<TARGET_OBJECTS:${name}_source>)
endforeach()
