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

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST1(an_archive_follows_its_list_of_sources, "libprofcodec.a");
    RUN_TEST1(an_archive_follows_its_list_of_sources, "m3/libprofcodec.a");
    GREATEST_MAIN_END();
}
