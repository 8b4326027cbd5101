# The weft command finds the library through its run path, in the build folder and once installed.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(weft_command ${sources})
target_link_libraries(weft_command PRIVATE weft_driver)
add_dependencies(weft_command weft)
set_target_properties(weft_command PROPERTIES
    OUTPUT_NAME weft RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
    INSTALL_RPATH $ORIGIN/../lib/weft)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/weft)
file(CREATE_LINK ../../libweft.so ${PROJECT_BINARY_DIR}/lib/weft/libweft.so SYMBOLIC)
