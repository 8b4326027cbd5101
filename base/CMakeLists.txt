file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(weft_base STATIC ${sources})
