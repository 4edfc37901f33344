cmake_minimum_required(VERSION 3.24)
project(firmware C)

include(FetchContent)
FetchContent_Declare(profcodec URL "${PROFCODEC_ARCHIVE}" SOURCE_SUBDIR port/cmake)
FetchContent_MakeAvailable(profcodec)

add_executable(firmware.elf board.c logger.c main.c)
target_compile_options(firmware.elf PRIVATE -g -fno-omit-frame-pointer -fno-optimize-sibling-calls)
set_source_files_properties(logger.c PROPERTIES
    COMPILE_OPTIONS "-fprofile-instr-generate;-fcoverage-mapping")
target_link_options(firmware.elf PRIVATE "-T${CMAKE_SOURCE_DIR}/board.ld")
target_link_libraries(firmware.elf profcodec::cortex_m profcodec::newlib_heap)
