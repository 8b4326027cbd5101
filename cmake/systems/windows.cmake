# Windows 10 on x86-64, with mingw and the Universal C Runtime. See posix.cmake.
set(WEFT_OS_FOLDERS windows)
set(WEFT_OS_LIBRARIES ntdll)
set(WEFT_KERNEL_FORMAT coff)
set(WEFT_DATA_SECTION [[.rdata,\"dr\"]])
set(WEFT_COMMAND_FOLDER .)
set(WEFT_DRIVER_FOLDER bin)
set(WEFT_OPENCL_LOADER direct_loader)          # no variable points Khronos's at one driver alone
add_compile_options("$<$<COMPILE_LANGUAGE:C>:-include${PROJECT_SOURCE_DIR}/base/os/windows/prefix.h>")
add_link_options(-static-libgcc)

function(weft_link_driver target)
    file(CONFIGURE OUTPUT exports.def CONTENT "EXPORTS\n${WEFT_EXPORTS}\n")
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/exports.def)
    set_target_properties(${target} PROPERTIES PREFIX "")
endfunction()
