/* The examples in the manual's pages on the library and the command line, as they stand there. */
#include "support/shell.h"

#define TOOLS ". $FIXTURES/manual.sh; "

TEST the_librarys_examples_compile_and_run(void)
{
    ASSERT_SHELL(TOOLS
                 "for n in 1 2 3 4; do\n"
                 "  block library.md c $n >$n.c\n"
                 "  cc -std=c99 -Wall -Wextra -Werror -I$ROOT/include $n.c \\\n"
                 "    $BUILD/obj/port/posix/port.o $BUILD/libprofcodec.a -o example-$n\n"
                 "done\n"
                 "[ -z \"$(block library.md c 5)\" ]\n"
                 "./example-1 >made.profdata\n"
                 "llvm-profdata-22 show --memory made.profdata | has 'Total cold contexts: 1$'\n"
                 "./example-2 <made.profdata | has '^cold, 2 frames deep$'\n"
                 "printf 'main\\n24\\n1\\n7\\n' >counts.txt\n"
                 "llvm-profdata-22 merge counts.txt -o counts.profdata\n"
                 "./example-3 <counts.profdata | has '^entered 7 times$'\n"
                 "./example-4 >made.prof\n"
                 "llvm-profdata-22 merge --sample --text made.prof | has '^\\[main:3 @ "
                 "work\\]:40:1$' ");
    PASS();
}

TEST the_command_lines_examples_run(void)
{
    ASSERT_SHELL(TOOLS "make_inputs\n"
                       "for n in $(seq $(grep -c '^```sh' $ROOT/docs/command-line.md)); do\n"
                       "  eval \"$(block command-line.md sh $n)\" >/dev/null\n"
                       "done\n"
                       "llvm-profdata-22 show app.profdata | has 'Total functions: [1-9]'\n"
                       "llvm-profdata-22 show --sample nested.prof | has 'inlined callee'\n"
                       "has '<svg' heap.svg");
    PASS();
}

TEST links_lead_somewhere(void)
{
    ASSERT_SHELL("cd $ROOT\n"
                 "for page in *.md docs/*.md; do\n"
                 "  for link in $(grep -oE '\\]\\([^):# ]+[)#]' $page | tr -d '])(#'); do\n"
                 "    ls $(dirname $page)/$link >/dev/null\n"
                 "  done\n"
                 "done");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(the_librarys_examples_compile_and_run);
    RUN_TEST(the_command_lines_examples_run);
    RUN_TEST(links_lead_somewhere);
    GREATEST_MAIN_END();
}
