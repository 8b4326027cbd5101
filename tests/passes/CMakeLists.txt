# Each PASS.cl or PASS.ll is the FileCheck test of that pass: see run.py.
if(NOT TARGET weft-opt)
    add_custom_target(passes_tests)
    return()
endif()
weft_add_tests(passes)
add_dependencies(passes_tests weft-opt weft weft_command debugged_host)
file(GLOB files CONFIGURE_DEPENDS *.cl *.ll)
foreach(file IN LISTS files)
    cmake_path(GET file STEM pass)
    weft_add_command(passes/${pass} ${WEFT_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/run.py
                     $<TARGET_FILE:weft-opt> ${WEFT_FILECHECK} ${file})
endforeach()
