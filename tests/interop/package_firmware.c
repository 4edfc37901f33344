/* Runs the commands of docs/building.md on its example, with the sources from the archive. */
#include "support/shell.h"

#define TOOLS                                                           \
    "export PROFCODEC=$PWD/source CMAKE_GENERATOR=Ninja; unset BUILD\n" \
    "follow() { sed -n \"/^### $1/,/^##/p\" $ROOT/docs/building.md |\n" \
    "  sed -n '/^```sh/,/^```/{/^```/!p}' >steps; has . steps; timeout 300 bash -e steps; }\n"

TEST the_archive_unpacks(void)
{
    ASSERT_SHELL("make -s -C $ROOT dist BUILD=$PWD/dist; mkdir source\n"
                 "tar xf dist/*.tar.gz -C source --strip-components=1; mv dist source/build");
    PASS();
}

TEST gives_coverage_and_a_heap_flame_graph(const char *route)
{
    ASSERT_SHELL(TOOLS "route='%s'; cp -r source/docs/examples/own-firmware \"${route// /-}\"\n"
                       "cd \"${route// /-}\"; follow \"$route\" 2>errors; lacks . errors\n"
                       "profcodec check firmware.elf\n"
                       "follow 'Run it' >report\n"
                       "has '^TOTAL .* 5 +1 +80.00%%' report\n"
                       "has '<title>send_packet&#10;768 bytes allocated, 80.000%%' heap.svg\n"
                       "profcodec report console.log --binary-file firmware.elf --memory "
                       "--weight=live --format=folded |\n"
                       "  has 'main;run_logger;keep_reading;new_buffer 192$'\n"
                       "[ $(llvm-size-22 firmware.elf | awk 'NR == 2 { print $1 }') -lt 8000 ]",
                 route);
    PASS();
}

/* Building it all again would take long, so this compiles the files that need the host's flags. */
TEST cmake_has_the_sources_and_flags_of_the_host(void)
{
    ASSERT_SHELL(
        "cmake -S $FIXTURES/package -G Ninja -B host -DSOURCES=$PWD/source\n"
        "ninja -C host -t inputs profile >inputs\n"
        "find $PWD/source/src $PWD/source/port/posix -name '*.c' | sort >wanted\n"
        "grep '/source/.*\\.c$' inputs | sort | diff wanted -\n"
        "ninja -C host $(grep -E '(posix/.*|cli/support|base/sink|user)\\.c\\.o$' inputs) >log\n"
        "has 'support.c.o' log; lacks warning log");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(the_archive_unpacks);
    RUN_TEST1(gives_coverage_and_a_heap_flame_graph, "CMake");
    RUN_TEST1(gives_coverage_and_a_heap_flame_graph, "Make");
    RUN_TEST1(gives_coverage_and_a_heap_flame_graph, "Two files");
    RUN_TEST(cmake_has_the_sources_and_flags_of_the_host);
    GREATEST_MAIN_END();
}
