# For add_subdirectory, and for FetchContent with SOURCE_SUBDIR port/cmake. Only the targets that a
# project uses are built.
#
#   profcodec::profcodec    The whole library.
#   profcodec::hooks        The recorders and the MemProf codec, for firmware on any processor.
#   profcodec::cortex_m     The same with the Cortex-M port.
#   profcodec::newlib_heap  Beside either of those: records newlib's malloc.
#   profcodec::tool         The command-line tool, unless cross-compiling.
cmake_minimum_required(VERSION 3.18)

get_filename_component(root "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
file(STRINGS "${root}/include/profcodec/base.h" version REGEX "define PFC_VERSION")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(profcodec VERSION ${version} LANGUAGES C)

set(PROFCODEC_FRAGMENT capture CACHE STRING "Which profcodec.ld to link: capture or standalone")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${root}/port/make/sources.mk")

function(profcodec_read_part result part)
    file(STRINGS "${root}/port/make/sources.mk" lines REGEX "^profcodec\\.${part} \\+= ")
    list(TRANSFORM lines REPLACE "^[^=]*= " "")
    string(REPLACE " " ";" words "${lines}")
    set(${result} ${words} PARENT_SCOPE)
endfunction()

# Gives a target the sources of the parts that follow.
function(profcodec_compile target)
    foreach(part ${ARGN})
        profcodec_read_part(patterns ${part})
        list(TRANSFORM patterns PREPEND "${root}/")
        file(GLOB sources CONFIGURE_DEPENDS ${patterns})
        target_sources(${target} PRIVATE ${sources})
    endforeach()
    set_target_properties(${target} PROPERTIES C_STANDARD 11 C_STANDARD_REQUIRED ON UNITY_BUILD OFF)
    target_include_directories(${target} PUBLIC "${root}/include" PRIVATE "${root}/src")
    target_compile_options(${target} PRIVATE -ffunction-sections -fdata-sections)
    # The library itself is never instrumented, whatever flags the project gives to all.
    if(CMAKE_C_COMPILER_ID STREQUAL Clang AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 18)
        target_compile_options(${target} PRIVATE -fno-profile-instr-generate -fno-profile-generate
            -fno-coverage-mapping -fno-coverage-mcdc -fno-memory-profile)
    endif()
endfunction()

function(profcodec_firmware_library name)
    add_library(profcodec_${name} STATIC EXCLUDE_FROM_ALL)
    add_library(profcodec::${name} ALIAS profcodec_${name})
    profcodec_compile(profcodec_${name} ${ARGN})
    # lld looks for an included script only in the folders that come before the main one.
    target_link_options(profcodec_${name} BEFORE INTERFACE
        "-L${root}/port/linker/${PROFCODEC_FRAGMENT}" LINKER:--build-id LINKER:--gc-sections)
endfunction()

add_library(profcodec STATIC)
add_library(profcodec::profcodec ALIAS profcodec)
profcodec_compile(profcodec core)

profcodec_firmware_library(hooks device hooks)
profcodec_firmware_library(cortex_m device hooks cortex_m)

# An object and not an archive, so that its place among the libraries does not matter.
add_library(profcodec_newlib_heap OBJECT EXCLUDE_FROM_ALL)
add_library(profcodec::newlib_heap ALIAS profcodec_newlib_heap)
profcodec_compile(profcodec_newlib_heap newlib_heap)
profcodec_read_part(wrapped newlib_wrapped)
list(TRANSFORM wrapped PREPEND LINKER:--wrap=)
target_link_options(profcodec_newlib_heap INTERFACE ${wrapped})

if(UNIX)
    profcodec_compile(profcodec host)
    target_compile_definitions(profcodec PRIVATE _GNU_SOURCE)
endif()

if(UNIX AND NOT CMAKE_CROSSCOMPILING)
    add_executable(profcodec_tool)
    add_executable(profcodec::tool ALIAS profcodec_tool)
    profcodec_compile(profcodec_tool tool)
    set_target_properties(profcodec_tool PROPERTIES OUTPUT_NAME profcodec)
    target_include_directories(profcodec_tool PRIVATE "${root}/port")
    target_compile_definitions(profcodec_tool PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64)
    target_link_libraries(profcodec_tool PRIVATE profcodec -pthread)
endif()

if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    set_property(TARGET profcodec PROPERTY EXCLUDE_FROM_ALL ON)
    if(TARGET profcodec_tool)
        set_property(TARGET profcodec_tool PROPERTY EXCLUDE_FROM_ALL ON)
    endif()
endif()
