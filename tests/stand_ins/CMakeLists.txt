# What takes the place of programs and libraries that a port cannot have.
add_library(direct_loader STATIC EXCLUDE_FROM_ALL direct_loader.c)
target_compile_definitions(direct_loader PRIVATE DRIVER_PATH="$<TARGET_FILE:weft>")
target_link_libraries(direct_loader PUBLIC weft_base)

if(WIN32 AND WEFT_LLVM_IS_FOREIGN)
    set(compiler ${WEFT_LINUX_BUILD}/weft-compiler-windows)
    add_executable(relay windows/relay.c)
    target_compile_definitions(relay PRIVATE COMPILER_PATH="${compiler}")
    target_link_libraries(relay PRIVATE weft_base)
    # The cache knows a compiler by the time of its file.
    set_target_properties(relay PROPERTIES OUTPUT_NAME weft-compiler LINK_DEPENDS ${compiler}
                          RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    add_dependencies(weft relay)

    # The driver only looks for the SPIR-V tools. It is the Linux compiler that runs them.
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/spirv/bin)
    foreach(tool llvm-spirv-19 spirv-val)
        find_program(path_of_${tool} ${tool} HINTS ${WEFT_LINUX_BUILD}/spirv/bin REQUIRED)
        file(CREATE_LINK ${path_of_${tool}} ${PROJECT_BINARY_DIR}/spirv/bin/${tool}.exe SYMBOLIC)
    endforeach()
endif()
