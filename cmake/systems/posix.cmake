# Any system with POSIX and ELF. Each file of this folder sets the same things.
set(WEFT_OS_FOLDERS posix)                     # of base/os
set(WEFT_OS_LIBRARIES -pthread ${CMAKE_DL_LIBS})
set(WEFT_KERNEL_FORMAT elf)                    # of kernels/compiler/link
set(WEFT_DATA_SECTION .rodata)
set(WEFT_COMMAND_FOLDER bin)                   # in the build
set(WEFT_DRIVER_FOLDER lib/weft)               # once installed
set(WEFT_RUN_PATH_ORIGIN $ORIGIN)
add_compile_options(-fno-semantic-interposition)

# -Bsymbolic: the exported names are also the loader's, and calls must stay inside the library.
# nodelete: the driver's threads and exit handlers outlive a dlclose.
function(weft_link_driver target)
    set(exports ${PROJECT_SOURCE_DIR}/icd/exports.map)
    target_link_options(${target} PRIVATE "LINKER:--version-script=${exports}"
                        LINKER:-Bsymbolic,--as-needed,-z,nodelete,-z,now)
    if(NOT WEFT_SANITIZE)
        target_link_options(${target} PRIVATE LINKER:-z,defs)
    endif()
    set_target_properties(${target} PROPERTIES LINK_DEPENDS ${exports})
endfunction()
