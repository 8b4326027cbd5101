file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(weft SHARED ${sources})
target_link_libraries(weft PRIVATE weft_driver)
set_target_properties(weft PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The names of exports.map, a line each, for the linkers that cannot read it.
file(READ exports.map exports)
string(REGEX MATCHALL "cl[A-Z][A-Za-z]+" exports "${exports}")
list(JOIN exports "\n" WEFT_EXPORTS)
weft_link_driver(weft)

file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/weft.icd CONTENT "$<TARGET_FILE:weft>\n")
