file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(weft SHARED ${sources})
target_link_libraries(weft PRIVATE weft_driver)

# -Bsymbolic: the exported names are also the loader's, and calls must stay inside the library.
# nodelete: the driver's threads and exit handlers outlive a dlclose.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(weft PRIVATE "LINKER:--version-script=${exports}"
                    LINKER:-Bsymbolic,--as-needed,-z,nodelete,-z,now)
if(NOT WEFT_SANITIZE)
    target_link_options(weft PRIVATE LINKER:-z,defs)
endif()
set_target_properties(weft PROPERTIES LINK_DEPENDS ${exports}
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/weft.icd CONTENT "$<TARGET_FILE:weft>\n")
