file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(weft_command ${sources})
target_link_libraries(weft_command PRIVATE weft_driver)
add_dependencies(weft_command weft)
set_target_properties(weft_command PROPERTIES OUTPUT_NAME weft
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${WEFT_COMMAND_FOLDER})

# The command finds the library through its run path, in the build folder and once installed.
if(WEFT_RUN_PATH_ORIGIN)
    set_target_properties(weft_command PROPERTIES INSTALL_RPATH ${WEFT_RUN_PATH_ORIGIN}/../lib/weft)
    set(library libweft${CMAKE_SHARED_LIBRARY_SUFFIX})
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/weft)
    file(CREATE_LINK ../../${library} ${PROJECT_BINARY_DIR}/lib/weft/${library} SYMBOLIC)
endif()
