# Copies the licence notices of the conda or Debian packages that own some files, each package's into
# a folder of its name:
#
#     cmake -DFOLDER=... "-DFILES=...;..." -P Notices.cmake
cmake_minimum_required(VERSION 3.25)

# An environment has a record of each package, which lists its files and names its place in the cache.
function(copy_from_conda prefix file)
    file(RELATIVE_PATH relative ${prefix} ${file})
    file(GLOB records ${prefix}/conda-meta/*.json)
    execute_process(COMMAND grep -lF "\"${relative}\"" ${records} OUTPUT_VARIABLE owners
                    COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCH "[^\n]+" owner "${owners}")
    file(READ ${owner} record)
    foreach(field name version license extracted_package_dir)
        string(JSON ${field} GET "${record}" ${field})
    endforeach()
    file(GLOB texts ${extracted_package_dir}/info/licenses/* ${extracted_package_dir}/share/licenses/*)
    if(NOT texts)
        message(FATAL_ERROR "The notices of ${name} are not in conda's cache, at "
                            "${extracted_package_dir}. Delete ${prefix} and run this again.")
    endif()
    file(COPY ${texts} DESTINATION ${FOLDER}/${name} NO_SOURCE_PERMISSIONS)
    file(WRITE ${FOLDER}/${name}/ORIGIN "${name} ${version} from conda-forge, under ${license}\n")
endfunction()

# dpkg knows some files by a link to them, and others by their real path.
function(copy_from_debian file real)
    execute_process(COMMAND dpkg-query --search ${file} ${real} OUTPUT_VARIABLE owners ERROR_QUIET)
    string(REGEX MATCH "^[^:,]+" name "${owners}")
    if(EXISTS /usr/share/doc/${name}/copyright)
        file(READ /usr/share/doc/${name}/copyright text)
        file(WRITE ${FOLDER}/${name}/copyright "${text}")
    else()
        message(WARNING "Found no licence notice for ${file}: add it before passing Weft on.")
    endif()
endfunction()

foreach(file IN LISTS FILES)
    file(REAL_PATH ${file} real)
    set(prefix ${real})
    while(NOT prefix STREQUAL / AND NOT IS_DIRECTORY ${prefix}/conda-meta)
        cmake_path(GET prefix PARENT_PATH prefix)
    endwhile()
    if(prefix STREQUAL /)
        copy_from_debian(${file} ${real})
    else()
        copy_from_conda(${prefix} ${real})
    endif()
endforeach()
