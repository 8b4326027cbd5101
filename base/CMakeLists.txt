# os/ has neutral headers, and folders that implement them. Of two files with one name, that of the
# later folder counts.
file(GLOB sources CONFIGURE_DEPENDS *.c os/*.c)
foreach(folder IN LISTS WEFT_OS_FOLDERS)
    file(GLOB files CONFIGURE_DEPENDS os/${folder}/*.c)
    foreach(file IN LISTS files)
        cmake_path(GET file FILENAME name)
        list(FILTER sources EXCLUDE REGEX "/os/posix/${name}$")
    endforeach()
    list(APPEND sources ${files})
endforeach()
add_library(weft_base STATIC ${sources})
target_link_libraries(weft_base PUBLIC ${WEFT_OS_LIBRARIES})
# Locks and thread variables are on the path of every launch.
target_compile_options(weft_base PRIVATE $<$<STREQUAL:${WEFT_KERNEL_FORMAT},elf>:-fno-plt>)

# Never built: it gives the linter the compile commands of the files that were passed over.
if(WEFT_SYSTEM STREQUAL linux)
    file(GLOB others os/posix/*.c)
    list(REMOVE_ITEM others ${sources})
    add_library(weft_posix_sources OBJECT EXCLUDE_FROM_ALL ${others})
endif()

# weft_embed(SOURCE [MACRO FILE]...) gives a source the paths of the files that embed.h builds in.
function(weft_embed source)
    set_property(SOURCE ${source} PROPERTY COMPILE_DEFINITIONS "EMBED_SECTION=\"${WEFT_DATA_SECTION}\"")
    while(ARGN)
        list(POP_FRONT ARGN macro file)
        set_property(SOURCE ${source} APPEND PROPERTY COMPILE_DEFINITIONS "${macro}=\"${file}\"")
        set_property(SOURCE ${source} APPEND PROPERTY OBJECT_DEPENDS ${file})
    endwhile()
endfunction()
