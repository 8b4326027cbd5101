add_library(programs_building STATIC building.c)
target_link_libraries(programs_building PUBLIC weft_test_support weft_driver)

file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.c)
foreach(program IN LISTS programs)
    string(REPLACE _test.c "" name ${program})
    weft_add_test(programs ${name} ${program})
    target_link_libraries(programs_${name}_test PRIVATE programs_building)
endforeach()
