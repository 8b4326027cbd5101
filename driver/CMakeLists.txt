file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(weft_driver STATIC ${sources})
target_link_libraries(weft_driver PUBLIC weft_scheduler weft_topology weft_base m)

set(built_in_kernels ${CMAKE_CURRENT_SOURCE_DIR}/program/built_in_kernels.cl)
set_source_files_properties(program/built_in_kernels.c PROPERTIES OBJECT_DEPENDS ${built_in_kernels}
                            COMPILE_DEFINITIONS "BUILT_IN_KERNELS_PATH=\"${built_in_kernels}\"")
