# What `cmake --install` puts where, and the Debian package. The parts find each other by relative
# paths, so an installation can be moved; only weft.icd holds an absolute one.
install(TARGETS weft weft-compiler RUNTIME DESTINATION ${WEFT_DRIVER_FOLDER}
        LIBRARY DESTINATION ${WEFT_DRIVER_FOLDER})
install(TARGETS weft_command DESTINATION bin)
install(FILES cli/weft.1 DESTINATION share/man/man1)
install(DIRECTORY docs/ DESTINATION share/doc/weft/docs)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/weft OPTIONAL)

# Elsewhere, `weft register` tells the loader.
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
    return()
endif()

# A file of each package whose code is compiled or linked into Weft.
set(linked ${CMAKE_C_COMPILER} ${WEFT_XXHASH_INCLUDE}/xxhash.h ${WEFT_OPENCL_INCLUDE}/CL/cl_half.h
    ${WEFT_SPIRV_INCLUDE}/spirv/unified1/spirv.h ${WEFT_LLVM_HEADERS}/llvm-c/Core.h
    ${WEFT_CLANG_HEADERS}/clang/Basic/Version.h ${WEFT_LLD_HEADERS}/lld/Common/Driver.h ${WEFT_ZLIB}
    ${WEFT_ZSTD})
install(CODE "set(FILES [[${linked}]])
    get_filename_component(FOLDER \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/share/doc/weft/notices\" ABSOLUTE)
    include([[${CMAKE_CURRENT_LIST_DIR}/Notices.cmake]])
    file(GLOB_RECURSE notices RELATIVE \"\$ENV{DESTDIR}/\" \"\${FOLDER}/*\")
    list(TRANSFORM notices PREPEND /)
    list(APPEND CMAKE_INSTALL_MANIFEST_FILES \${notices})")

# The system's loader reads /etc only. Another prefix has an etc of its own, as conda's do.
install(CODE [[
    get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}" ABSOLUTE)
    set(vendors "/etc/OpenCL/vendors")
    if(NOT prefix MATCHES "^/usr(/local)?$")
        string(PREPEND vendors "${prefix}")
    endif()
    message(STATUS "Installing: $ENV{DESTDIR}${vendors}/weft.icd")
    file(WRITE "$ENV{DESTDIR}${vendors}/weft.icd" "${prefix}/lib/weft/libweft.so\n")
    file(CHMOD "$ENV{DESTDIR}${vendors}/weft.icd"
         PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
    list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${vendors}/weft.icd")
]])

set(CPACK_GENERATOR DEB)
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_NAME weft)
set(CPACK_PACKAGE_CONTACT "The Weft project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "OpenCL 3.1 driver for CPUs")
set(CPACK_PACKAGE_DESCRIPTION "Weft runs OpenCL kernels on all cores, vectorized across work-items.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ocl-icd-libopencl1 | libopencl1")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "spirv-tools, llvm-spirv-19 | llvm-spirv-15")
set(CPACK_DEBIAN_PACKAGE_PROVIDES opencl-icd)
include(CPack)
