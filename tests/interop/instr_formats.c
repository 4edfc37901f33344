/* What real compilers write, read as their own tools read it. */
#include "support/shell.h"

#define USE ". $ROOT/tests/interop/instr.bash\n"

static bool release_agrees(int release, const char *flags, int version)
{
    return shell(USE "n=%d flags='%s' version=%d\n"
                     "for level in instr- ''; do\n"
                     "  name=p$n$level${flags// }\n"
                     "  profile $name clang-$n -O1 $flags -fprofile-${level}generate $PROGRAM\n"
                     "  profcodec merge $name.raw/* -o ours\n"
                     "  llvm-profdata-$n merge -j 1 $name.raw/* -o theirs\n"
                     "  [ $(version_of ours) = $version ]\n"
                     "  [ $n != 19 ] || profcodec merge --llvm=19 $name.raw/* -o ours\n"
                     "  llvm-profdata-$n merge --text theirs -o theirs.txt\n"
                     "  llvm-profdata-$n merge --text ours | diff theirs.txt -\n"
                     "  profcodec merge --text theirs | diff theirs.txt -\n"
                     "  [ $n -lt 19 ] || cmp ours theirs\n"
                     "  clang-$n -O1 $flags -Werror -fprofile-${level}use=ours -S -emit-llvm \\\n"
                     "    $PROGRAM -o - | has function_entry_count\n"
                     "done",
                 release, flags, version);
}

TEST each_release_gets_its_own_content_and_takes_the_output(void)
{
    ASSERT(release_agrees(13, "", 7));
    ASSERT(release_agrees(13, "-m32", 7));
    ASSERT(release_agrees(14, "", 7));
    ASSERT(release_agrees(15, "-m32", 7));
    ASSERT(release_agrees(16, "", 7));
    ASSERT(release_agrees(19, "", 13));
    ASSERT(release_agrees(22, "", 13));
    ASSERT(release_agrees(22, "-m32", 13));
    PASS();
}

TEST raw_versions_and_widths_mix_in_one_call_and_in_one_file(void)
{
    ASSERT_SHELL(USE "set -- p{13,14,16,19,22}instr-.raw/7.profraw p22instr--m32.raw/7.profraw\n"
                     "profcodec merge \"$@\" -o mixed\n"
                     "llvm-profdata-22 show --function=twice mixed | has 'Function count: 6$'\n"
                     "cat \"$@\" >all.profraw\n"
                     "profcodec merge all.profraw -o joined\n"
                     "cmp mixed joined");
    PASS();
}

TEST clang_23_counts_as_22_does_and_takes_version_14(void)
{
    NEED_CLANG_23();
    ASSERT_SHELL(USE
                 "front_end; ir_level\n"
                 "mcdc='-fcoverage-mapping -fcoverage-mcdc'\n"
                 "profile fe23 clang-23 -fprofile-instr-generate $mcdc $PROGRAM\n"
                 "profile ir23 clang-23 -O1 -fprofile-generate $PROGRAM\n"
                 "[ $(version_of fe23.raw/7.profraw) = 11 ]\n"
                 "for level in fe ir; do\n"
                 "  profcodec merge --text ${level}23.raw/* -o ours.txt\n"
                 "  llvm-profdata-22 merge -j 1 --text $level.raw/* | diff - ours.txt\n"
                 "  profcodec merge ${level}23.raw/* -o $level.14\n"
                 "  profcodec merge --llvm=22 ${level}23.raw/* -o $level.13\n"
                 "  [ $(version_of $level.14) = 14 ]\n"
                 "  profcodec merge --text $level.14 | diff - ours.txt\n"
                 "  for version in 13 14; do\n"
                 "    clang-23 -O1 -Werror -fprofile-instr-use=$level.$version -S -emit-llvm \\\n"
                 "      $PROGRAM -o $version.ll\n"
                 "  done\n"
                 "  has branch_weights 14.ll\n"
                 "  cmp 13.ll 14.ll\n"
                 "done");
    PASS();
}

static bool variant_agrees(const char *name, const char *command)
{
    return shell(USE
                 "name=%s\n"
                 "profile $name %s\n"
                 "same_bytes $name.raw/*\n"
                 "mv theirs earlier\n"
                 "same_bytes --sparse $name.raw/* $name.raw/* earlier\n"
                 "same_bytes --text --keep-vtable-symbols $name.raw/*\n"
                 "same_output show --all-functions --counts --ic-targets --memop-sizes \\\n"
                 "  --show-vtables --binary-ids --temporal-profile-traces $name.raw/100.profraw",
                 name, command);
}

#define IR "clang-22 -O1 -fprofile-generate $PROGRAM"

TEST each_kind_of_instrumentation_merges_to_llvms_bytes(void)
{
    ASSERT(variant_agrees("ir", IR));
    ASSERT(variant_agrees(
        "fe", "clang-22 -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc $PROGRAM"));
    ASSERT(variant_agrees("plain_names", IR " -mllvm -enable-name-compression=false"));
    ASSERT(variant_agrees("bytes", IR " -mllvm -pgo-block-coverage"));
    ASSERT(variant_agrees("entries", IR " -mllvm -pgo-function-entry-coverage"));
    ASSERT(variant_agrees("temporal", IR " -ftemporal-profile"));
    ASSERT(variant_agrees("temporal_bytes", IR " -ftemporal-profile -mllvm -pgo-block-coverage"));
    ASSERT(variant_agrees("second_round", "clang-22 -O1 -fcs-profile-generate $PROGRAM"));
    ASSERT(variant_agrees("vtables", "clang++-22 -O1 -fprofile-generate $FIXTURES/instr/shapes.cpp "
                                     "-mllvm -enable-vtable-value-profiling"));
    PASS();
}

TEST vtable_names_are_kept_on_request(void)
{
    ASSERT_SHELL(USE "profcodec merge --keep-vtable-symbols vtables.raw -o kept\n"
                     "same_output show --all-functions --show-vtables kept\n"
                     "has '_ZTV6Square, +39 ' theirs.txt");
    PASS();
}

TEST shared_libraries_add_their_profiles_to_the_file(void)
{
    ASSERT_SHELL(USE "clang-22 -fprofile-generate -shared -fPIC $FIXTURES/instr/library.c -o l.so\n"
                     "profile shared clang-22 -O1 -fprofile-generate $PROGRAM $PWD/l.so\n"
                     "same_bytes shared.raw/* shared.raw/*\n"
                     "profcodec show --covered ours | has on_load");
    PASS();
}

TEST continuous_mode_is_read(void)
{
    ASSERT_SHELL(USE "flags='-O1 -fprofile-generate -mllvm -runtime-counter-relocation'\n"
                     "clang-22 $flags -mllvm -disable-vp $PROGRAM -o continuous\n"
                     "LLVM_PROFILE_FILE=c%%c.profraw ./continuous\n"
                     "same_bytes c.profraw\n"
                     "clang-22 $flags $PROGRAM -o continuous\n"
                     "LLVM_PROFILE_FILE=v%%c.profraw ./continuous\n"
                     "refuses 'truncated.*disable-vp' profcodec merge v.profraw -o out");
    PASS();
}

TEST correlated_profiles_need_the_right_binary(void)
{
    ASSERT_SHELL(USE
                 "front_end\n"
                 "set -- clang-22 -fprofile-instr-generate -fcoverage-mapping $PROGRAM \\\n"
                 "  -mllvm -profile-correlate=binary\n"
                 "profile bare \"$@\"\n"
                 "profile bare32 \"$@\" -m32\n"
                 "profile mcdc \"$@\" -fcoverage-mcdc\n"
                 "same_bytes --binary-file bare bare.raw/* bare.raw/*\n"
                 "same_bytes --binary-file bare32 bare32.raw/*\n"
                 "profcodec merge --text --binary-file mcdc mcdc.raw/* -o ours\n"
                 "llvm-profdata-22 merge --text fe.raw/* | diff - ours\n"
                 "raw=bare.raw/7.profraw\n"
                 "profcodec check --binary-file bare $raw | has 'functions: 5'\n"
                 "refuses \"$raw: .*--binary-file\" profcodec merge $raw -o out\n"
                 "refuses \"$raw: does not belong to mcdc: .*build id\" \\\n"
                 "  profcodec merge --binary-file mcdc $raw -o out\n"
                 "llvm-objcopy-22 -R __llvm_covdata bare stripped\n"
                 "refuses 'stripped: .*does not list' profcodec show --binary-file stripped $raw\n"
                 "[ ! -e out ]");
    PASS();
}

TEST llvm_cov_reports_the_same_from_our_file(void)
{
    ASSERT_SHELL(USE "front_end\n"
                     "profcodec merge --sparse fe.raw -o ours\n"
                     "llvm-profdata-22 merge --sparse fe.raw -o theirs\n"
                     "llvm-cov-22 show --show-mcdc fe -instr-profile theirs >theirs.txt\n"
                     "llvm-cov-22 show --show-mcdc fe -instr-profile ours | diff theirs.txt -\n"
                     "has 'C1-Pair: covered' theirs.txt");
    PASS();
}

TEST every_indexed_version_reads_back_in_llvm(void)
{
    ASSERT_SHELL(USE "ir_level\n"
                     "llvm-profdata-22 merge -j 1 --text ir.raw/* -o theirs.txt\n"
                     "for release in 8 11 13 15 16 17 18 19 22; do\n"
                     "  profcodec merge --llvm=$release ir.raw/* -o out\n"
                     "  llvm-profdata-22 merge --text out | diff theirs.txt -\n"
                     "  profcodec merge --text out | diff theirs.txt -\n"
                     "done\n"
                     "same_bytes --write-prev-version ir.raw/*");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(each_release_gets_its_own_content_and_takes_the_output);
    RUN_TEST(raw_versions_and_widths_mix_in_one_call_and_in_one_file);
    RUN_TEST(clang_23_counts_as_22_does_and_takes_version_14);
    RUN_TEST(each_kind_of_instrumentation_merges_to_llvms_bytes);
    RUN_TEST(vtable_names_are_kept_on_request);
    RUN_TEST(shared_libraries_add_their_profiles_to_the_file);
    RUN_TEST(continuous_mode_is_read);
    RUN_TEST(correlated_profiles_need_the_right_binary);
    RUN_TEST(llvm_cov_reports_the_same_from_our_file);
    RUN_TEST(every_indexed_version_reads_back_in_llvm);
    GREATEST_MAIN_END();
}
