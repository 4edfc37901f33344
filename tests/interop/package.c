/* The archive, an installed copy, the public headers and the two-file form, as users meet them. */
#include "support/shell.h"

#define VERSION "version=$(profcodec --version | sed -n '1s/.* //p')\n"
#define USER "$FIXTURES/package/user.c"
#define WORKS                                                                              \
    "works() { \"$1\" >heap.profdata; llvm-profdata-22 show --memory heap.profdata | has " \
    "'TotalSize: +4096'; }\n"
#define STRICT " -pedantic-errors -Wall -Wextra -Wconversion -Wundef -Werror "

TEST the_archive_is_repeatable_and_whole(void)
{
    ASSERT_SHELL(VERSION
                 "make -s -C $ROOT dist BUILD=$PWD/first; tar xf first/profcodec-$version.tar.gz\n"
                 "mv profcodec-$version source; diff -r $ROOT/src source/src\n"
                 "[ ! -e source/build ]; [ ! -e source/.git ]\n"
                 "make -s BUILD=build -C source dist\n"
                 "for file in profcodec-$version.tar.gz profcodec.c profcodec.h; do\n"
                 "  cmp first/$file source/build/$file\n"
                 "done");
    PASS();
}

/* One build stands for both, once a clone is shown to hold what the archive does. */
TEST a_clone_installs_the_same_sources(void)
{
    ASSERT_SHELL(
        "git -C source init -q; git -C source add -A\n"
        "git -C source -c user.name=t -c user.email=t@example.org commit -qm Sources\n"
        "git clone -q file://$PWD/source clone; diff -r -x .git -x build source clone\n"
        "make -s BUILD=build -C clone install CFLAGS=-O0 PREFIX=\"$PWD/a prefix\"\n"
        "make -s BUILD=build -C clone install CFLAGS=-O0 PREFIX=/opt/pfc DESTDIR=$PWD/stage\n"
        "diff -r -x profcodec.pc 'a prefix' stage/opt/pfc\n"
        "has '^prefix=/opt/pfc$' stage/opt/pfc/lib/pkgconfig/profcodec.pc\n"
        "cmp stage/opt/pfc/share/profcodec/linker/capture/profcodec.ld "
        "$ROOT/port/linker/capture/profcodec.ld\n"
        "rm -rf clone");
    PASS();
}

TEST the_installed_tool_converts_a_profile(void)
{
    ASSERT_SHELL("text=$FIXTURES/report/contexts.prof\n"
                 "'a prefix/bin/profcodec' merge $text -o ours; llvm-profdata-22 merge --sample "
                 "--text $text -o expected\n"
                 "llvm-profdata-22 merge --sample --text ours -o - | diff expected -");
    PASS();
}

TEST a_program_links_through_pkg_config(void)
{
    ASSERT_SHELL(VERSION WORKS "export PKG_CONFIG_PATH=\"$PWD/a prefix/lib/pkgconfig\"\n"
                               "pkg-config --exact-version=$version profcodec\n"
                               "eval cc " USER " $(pkg-config --cflags --libs profcodec) -o user\n"
                               "works ./user");
    PASS();
}

TEST a_program_links_through_find_package_in_a_moved_copy(void)
{
    ASSERT_SHELL(VERSION WORKS
                 "configure() { cmake -S $FIXTURES/package -B found "
                 "-DCMAKE_PREFIX_PATH=$PWD/stage/opt/pfc \"$@\"; }\n"
                 "configure -DWANTED=${version%%.*}; cmake --build found --target profile\n"
                 "works found/user\n"
                 "refuses 'compatible' configure -DWANTED=0.0.1\n"
                 "refuses 'compatible' configure -DWANTED=99");
    PASS();
}

TEST the_man_page_has_every_flag(void)
{
    ASSERT_SHELL("groff -man -ww -Tascii -P-cbou -rLL=200n 'a prefix/share/man/man1/profcodec.1' "
                 ">page 2>warnings\n"
                 "lacks . warnings\n"
                 "for command in merge show overlap check report match gen; do\n"
                 "  has \"^${command^^}$\" page\n"
                 "  profcodec $command --help | tr -s ' ' '\\n' | grep -e '^--' >flags\n"
                 "  tr -s ' ' '\\n' <page | grep -vxFf - flags >missing || true; lacks . missing\n"
                 "done");
    PASS();
}

TEST uninstall_removes_all_and_only_ours(void)
{
    ASSERT_SHELL(
        "touch stage/opt/pfc/bin/other\n"
        "make -s BUILD=build -C source uninstall PREFIX=/opt/pfc DESTDIR=$PWD/stage\n"
        "[ \"$(find stage ! -type d -o -name '*profcodec*')\" = stage/opt/pfc/bin/other ]");
    PASS();
}

TEST each_public_header_compiles_alone_as_c99_and_cxx(void)
{
    ASSERT_SHELL("for header in $ROOT/include/profcodec/*.h $PWD/first/profcodec.h; do\n"
                 "  printf '#include \"%%s\"\\n' $header $header >alone-${header##*/}.c\n"
                 "  has '^extern \"C\" \\{' $header\n"
                 "done\n"
                 "printf '#include \"%%s\"\\n' $ROOT/include/profcodec/*.h >alone-all.c\n"
                 "for compiler in gcc clang-22; do\n"
                 "  for language in '-xc -std=c99' '-xc++ -std=c++11'; do\n"
                 "    $compiler $language" STRICT
                 "-ffreestanding -I$ROOT/include -fsyntax-only alone-*.c\n"
                 "  done\n"
                 "done");
    PASS();
}

TEST the_two_files_define_what_they_declare_and_need_only_mem_functions(void)
{
    ASSERT_SHELL(
        WORKS
        "gcc -std=c11" STRICT "-ffreestanding -fno-stack-protector -c first/profcodec.c\n"
        "nm -u profcodec.o | grep -vE ' (mem(cpy|move|set|cmp)|_GLOBAL_OFFSET_TABLE_)$' >foreign "
        "|| true\n"
        "lacks . foreign\n"
        "gcc -fsyntax-only -aux-info declared first/profcodec.h\n"
        "grep -Eo 'pfc_[a-z0-9_]* [(][^*]' declared | cut -d' ' -f1 | grep -vE '^pfc_port_|_fn$' | "
        "sort -u >wanted\n"
        "has pfc_memprof_write wanted\n"
        "nm -j --defined-only profcodec.o | sort | comm -23 wanted - | lacks .\n"
        "sed 's|<profcodec/.*>|\"profcodec.h\"|' " USER " >copied.c\n"
        "cc -Ifirst -I$ROOT/include -D_GNU_SOURCE copied.c profcodec.o $ROOT/port/posix/port.c -o "
        "copied\n"
        "works ./copied");
    PASS();
}

TEST the_two_files_compile_cleanly_with_every_part(void)
{
    ASSERT_SHELL(
        "flags='-std=c11 -mcpu=cortex-m0 -mthumb -DPFC_WITH_CORTEX_M -DPFC_WITH_NEWLIB_HEAP "
        "-DPFC_VALUE_SLOTS=8 -Wall -Wextra -Wconversion -Werror -c first/profcodec.c'\n"
        "arm-none-eabi-gcc $flags\n"
        "clang-22 --target=thumbv6m-none-eabi -isystem /usr/lib/arm-none-eabi/include $flags");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(the_archive_is_repeatable_and_whole);
    RUN_TEST(a_clone_installs_the_same_sources);
    RUN_TEST(the_installed_tool_converts_a_profile);
    RUN_TEST(a_program_links_through_pkg_config);
    RUN_TEST(a_program_links_through_find_package_in_a_moved_copy);
    RUN_TEST(the_man_page_has_every_flag);
    RUN_TEST(uninstall_removes_all_and_only_ours);
    RUN_TEST(each_public_header_compiles_alone_as_c99_and_cxx);
    RUN_TEST(the_two_files_define_what_they_declare_and_need_only_mem_functions);
    RUN_TEST(the_two_files_compile_cleanly_with_every_part);
    GREATEST_MAIN_END();
}
