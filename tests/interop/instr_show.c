/* show, overlap and check on counters. */
#include "support/shell.h"

#define USE ". $ROOT/tests/interop/instr.bash\n"

TEST show_prints_what_llvm_prints(void)
{
    ASSERT_SHELL(USE "front_end; ir_level\n"
                     "llvm-profdata-22 merge --keep-vtable-symbols $EVERYTHING -o everything\n"
                     "llvm-profdata-22 merge ir.raw/* -o ir.profdata\n"
                     "for file in everything ir.profdata {fe,ir}.raw/100.profraw; do\n"
                     "  while read -r flags; do\n"
                     "    echo $file $flags\n"
                     "    same_output show $flags $file\n"
                     "  done <<END\n"
                     "--binary-ids --temporal-profile-traces\n"
                     "--all-functions --counts --ic-targets --memop-sizes --show-vtables\n"
                     "--function=ai --counts\n"
                     "--showcs --all-functions\n"
                     "--covered\n"
                     "--detailed-summary --topn=2\n"
                     "--detailed-summary --detailed-summary-cutoffs=900000,500000\n"
                     "--hot-func-list\n"
                     "--value-cutoff=50 --all-functions\n"
                     "--value-cutoff=50 --list-below-cutoff\n"
                     "--text --function=main\n"
                     "END\n"
                     "done\n"
                     "same_output show --profile-version ir.profdata\n"
                     "profcodec show --profile-version ir.raw/7.profraw | has 'version: 10$'");
    PASS();
}

TEST overlap_prints_what_llvm_prints(void)
{
    ASSERT_SHELL(USE "front_end; ir_level\n"
                     "for level in fe ir; do\n"
                     "  same_output overlap $level.raw/{33,100}.profraw\n"
                     "  same_output overlap --function=main $level.raw/{7,100}.profraw\n"
                     "  same_output overlap --value-cutoff=30 $level.raw/{100,33}.profraw\n"
                     "done\n"
                     "{ record a 1 5 6; record b 1 7; record c 1 2 3; record a 1 1 1; } >base\n"
                     "{ record a 1 9 1; record b 2 7; record c 1 2; record d 1 4; } >test\n"
                     "same_output overlap base test\n"
                     "same_output overlap test base\n"
                     "record a 1 0 0 >idle\n"
                     "profcodec overlap base idle | has 'idle is 0'\n"
                     "{ echo :csir; record a $((1 << 60)) 3 4; record a 1 9; } >rounds\n"
                     "profcodec overlap --cs rounds rounds | has 'overlap: 100.000%%'");
    PASS();
}

/* LLVM's sums wrap here: its total is 5, and its overlap absurd. */
TEST sums_past_64_bits_keep_their_shares(void)
{
    ASSERT_SHELL(USE "half=9223372036854775808 most=18446744073709551615\n"
                     "{ echo :ir; record f 1 $half $half $half $half 5\n"
                     "  printf '%%s\\n' 1 1 1 4 {1,2,3,4}:$half; } >large\n"
                     "profcodec merge large -o large.profdata\n"
                     "[ $(od -An -tu8 -j128 -N8 large.profdata) = $most ]\n"
                     "profcodec show --all-functions --memop-sizes --detailed-summary \\\n"
                     "  large.profdata >out 2>err\n"
                     "has \"Total count: $most\" <out\n"
                     "has 'a total stops' <err\n"
                     "has \"^4 blocks .* >= $half account for 99%%\" <out\n"
                     "[ $(grep -c '(25.00%%)' out) = 4 ]\n"
                     "profcodec show --value-cutoff=$most --list-below-cutoff large 2>err |\n"
                     "  has \"Sum = $most\"\n"
                     "[ $(profcodec overlap large large | grep -c 'overlap: 100.000%%') = 2 ]");
    PASS();
}

TEST names_cannot_command_a_terminal(void)
{
    ASSERT_SHELL(USE "{ echo :fe; echo '# A name:'; record "
                     "$'a_long_prefix\\e[2J\\x7f\\xff_caf\\xc3\\xa9' 1 5; } >odd\n"
                     "profcodec show --covered odd >out\n"
                     "[ \"$(cat out)\" = 'a_long_prefix\\x1b[2J\\x7f\\xff_caf'$'\\xc3\\xa9' ]");
    PASS();
}

TEST check_gives_the_counts_and_the_releases(void)
{
    ASSERT_SHELL(USE
                 "front_end\n"
                 "profcodec check fe.raw/7.profraw >out\n"
                 "has 'version: 10' out\n"
                 "has 'functions: 5' out\n"
                 "has 'read by LLVM: 19 to 22$' out\n"
                 "record function 1 5 >text\n"
                 "llvm-profdata-16 merge text -o nine\n"
                 "profcodec check nine | has 'read by LLVM: 16 to 23$'\n"
                 "sed -i s/function/fraction/ nine\n"
                 "refuses \"fraction is stored under another name's hash\" profcodec check nine\n"
                 "same_bytes --text nine");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(show_prints_what_llvm_prints);
    RUN_TEST(overlap_prints_what_llvm_prints);
    RUN_TEST(sums_past_64_bits_keep_their_shares);
    RUN_TEST(names_cannot_command_a_terminal);
    RUN_TEST(check_gives_the_counts_and_the_releases);
    GREATEST_MAIN_END();
}
