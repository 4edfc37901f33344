# What find_package(profcodec) reads in an installed copy, which may be moved as a whole.
get_filename_component(_profcodec_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

if(NOT TARGET profcodec::profcodec)
    add_library(profcodec::profcodec STATIC IMPORTED)
    set_target_properties(profcodec::profcodec PROPERTIES
        IMPORTED_LOCATION "${_profcodec_prefix}/lib/libprofcodec.a"
        INTERFACE_INCLUDE_DIRECTORIES "${_profcodec_prefix}/include")
    add_executable(profcodec::tool IMPORTED)
    set_target_properties(profcodec::tool PROPERTIES
        IMPORTED_LOCATION "${_profcodec_prefix}/bin/profcodec")
endif()

# profcodec.c, profcodec.h and the linker fragments, for firmware.
set(profcodec_DATA_DIR "${_profcodec_prefix}/share/profcodec")
unset(_profcodec_prefix)
