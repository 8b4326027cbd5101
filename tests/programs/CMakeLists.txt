weft_add_tests(programs)
# The oldest CPU of its architecture calls the most routines.
weft_add_runs(programs/language WEFT_CPU=generic WEFT_PASSES=quick)

if(TARGET programs_deferral_test)
    add_library(calling_back MODULE library/calling_back.c)
    add_dependencies(programs_deferral_test calling_back)
    set_target_properties(programs_deferral_test PROPERTIES ENABLE_EXPORTS ON)
endif()

weft_require(find_program WEFT_SPIRV_ASSEMBLER spirv-tools spirv-as)
set(spirv ${CMAKE_CURRENT_SOURCE_DIR}/spirv)
foreach(name constants instructions extensions five loose child sycl groups)
    add_custom_command(OUTPUT ${name}.spv DEPENDS spirv/${name}.spvasm VERBATIM
        COMMAND ${WEFT_SPIRV_ASSEMBLER} --target-env spv1.2 ${spirv}/${name}.spvasm -o ${name}.spv)
endforeach()
foreach(name mixed guarded)
    foreach(level 0 2)
        add_custom_command(OUTPUT ${name}${level}.spv DEPENDS spirv/${name}.cl VERBATIM
            COMMAND ${WEFT_CLANG} --target=spirv64v1.2 -O${level} -c ${spirv}/${name}.cl
                    -o ${name}${level}.spv)
    endforeach()
endforeach()
foreach(version 1.5 1.6)
    add_custom_command(OUTPUT printing${version}.spv DEPENDS spirv/printing.cl VERBATIM
        COMMAND ${WEFT_CLANG} --target=spirv64v${version} -O2 -c ${spirv}/printing.cl
                -o printing${version}.spv)
endforeach()
target_sources(programs_spirv_test PRIVATE constants.spv instructions.spv extensions.spv five.spv
               loose.spv child.spv mixed0.spv mixed2.spv printing1.5.spv printing1.6.spv)
target_sources(programs_sycl_test PRIVATE sycl.spv groups.spv)
target_sources(programs_spirv_vector_test PRIVATE guarded0.spv guarded2.spv)
