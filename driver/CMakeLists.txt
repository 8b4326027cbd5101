file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(weft_driver STATIC ${sources})
target_link_libraries(weft_driver PUBLIC weft_scheduler weft_topology weft_base m)

weft_embed(program/built_in_kernels.c
           BUILT_IN_KERNELS_PATH ${CMAKE_CURRENT_SOURCE_DIR}/program/built_in_kernels.cl)
