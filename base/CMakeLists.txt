# os/ has neutral headers, and a folder for each system that implements them.
string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
file(GLOB sources CONFIGURE_DEPENDS *.c os/${system}/*.c)
add_library(weft_base STATIC ${sources})
target_link_libraries(weft_base PUBLIC -pthread ${CMAKE_DL_LIBS})
# Locks and thread variables are on the path of every launch.
target_compile_options(weft_base PRIVATE -fno-plt)
