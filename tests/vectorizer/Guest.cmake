# Cross-compiles guest.c, and tells emulator.c how to start it. It takes the Debian packages
# qemu-user and libgcc-12-dev-arm64-cross, with libc6-dev-arm64-cross.
set(cross_root /usr/aarch64-linux-gnu)
find_program(WEFT_QEMU qemu-aarch64)
file(GLOB cross_runtime /usr/lib/gcc-cross/aarch64-linux-gnu/*/libgcc.a)
set(command "")
if(TARGET vectorizer_target_test AND WEFT_QEMU AND cross_runtime AND EXISTS ${cross_root}/lib/libc.so)
    set(guest ${CMAKE_CURRENT_BINARY_DIR}/guest.elf)
    # A kernel for another machine does not name libm as a dependency, so the guest brings it.
    add_custom_command(OUTPUT ${guest} DEPENDS guest.c DEPFILE ${guest}.d VERBATIM
        COMMAND ${WEFT_CLANG} --target=aarch64-linux-gnu -fuse-ld=lld -O1 -D_GNU_SOURCE
                -Wall -Wextra -Werror -I${PROJECT_SOURCE_DIR}/include -MD -MF ${guest}.d
                ${CMAKE_CURRENT_SOURCE_DIR}/guest.c -Wl,--no-as-needed -lm -o ${guest})
    target_sources(vectorizer_target_test PRIVATE ${guest})
    foreach(word ${WEFT_QEMU} -L ${cross_root} ${guest})
        string(APPEND command "\"${word}\",")
    endforeach()
endif()
set_source_files_properties(emulator.c PROPERTIES COMPILE_DEFINITIONS "GUEST_COMMAND=${command}")
