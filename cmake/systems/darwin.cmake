# macOS 14.4 on Apple's CPUs. See posix.cmake.
set(WEFT_OS_FOLDERS posix macos)
set(WEFT_OS_LIBRARIES "")
set(WEFT_KERNEL_FORMAT macho)
set(WEFT_DATA_SECTION __TEXT,__const)
set(WEFT_COMMAND_FOLDER bin)
set(WEFT_DRIVER_FOLDER lib/weft)
set(WEFT_RUN_PATH_ORIGIN @loader_path)
add_compile_options("$<$<COMPILE_LANGUAGE:C>:-include${PROJECT_SOURCE_DIR}/base/os/macos/prefix.h>")

function(weft_link_driver target)
    string(REPLACE cl _cl exports "${WEFT_EXPORTS}")
    file(CONFIGURE OUTPUT exports.txt CONTENT "${exports}\n")
    target_link_options(${target} PRIVATE
                        "LINKER:-exported_symbols_list,${CMAKE_CURRENT_BINARY_DIR}/exports.txt")
endfunction()
