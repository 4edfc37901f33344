/* The Makefile's rules, on a core of a few small files. */
#include "support/shell.h"

TEST an_archive_follows_its_list_of_sources(const char *archive)
{
    ASSERT_SHELL("cd $ROOT; work=$OLDPWD; archive=${work#$ROOT/}/build/%s\n"
                 "build() { make -s BUILD=$work/build m3.port= CORE_SOURCES=\"$1\" $archive; }\n"
                 "holds() { build \"$1\"; [ \"$(ar t $archive | xargs)\" = \"$2\" ]; }\n"
                 "holds src/base/bytes.c bytes.o\n"
                 "holds 'src/base/bytes.c src/base/sink.c' 'bytes.o sink.o'\n"
                 "holds src/base/sink.c sink.o\n"
                 "holds src/base/bytes.c bytes.o\n"
                 "touch $work/built; build src/base/bytes.c\n"
                 "[ ! $archive -nt $work/built ]",
                 archive);
    PASS();
}

/* `touch` stands in for the compiler, and gets the object's name last. */
TEST the_make_include_drops_a_part_that_is_no_longer_named(void)
{
    ASSERT_SHELL("printf '%%s\\n' '#!/bin/bash' 'touch \"${@: -1}\"' >compiler; chmod +x compiler\n"
                 "members() { make -s -f $ROOT/port/make/profcodec.mk CC=./compiler \\\n"
                 "  PROFCODEC_PARTS=$1 PROFCODEC_BUILD=parts parts/libprofcodec.a\n"
                 "  ar t parts/libprofcodec.a; }\n"
                 "members cortex_m | has interrupts.o\n"
                 "members hooks >members; has sink.o members; lacks interrupts.o members");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST1(an_archive_follows_its_list_of_sources, "libprofcodec.a");
    RUN_TEST1(an_archive_follows_its_list_of_sources, "m3/libprofcodec.a");
    RUN_TEST(the_make_include_drops_a_part_that_is_no_longer_named);
    GREATEST_MAIN_END();
}
