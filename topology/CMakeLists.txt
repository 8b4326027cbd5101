file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(weft_topology STATIC ${sources})
target_link_libraries(weft_topology PUBLIC weft_base ${WEFT_HWLOC})
