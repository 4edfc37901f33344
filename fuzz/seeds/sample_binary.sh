# The text seeds in each encoding.
. "$ROOT/fuzz/seeds/sample_text.sh"
profcodec merge program.txt --binary -o plain
profcodec merge program.txt --split-layout --prof-sym-list=program.txt -o split
profcodec merge program.txt --llvm=13 --gen-partial-profile --profile-isfs -o older
for text in *.txt; do
    profcodec merge "$text" -o "${text%.txt}"
    profcodec merge "$text" --use-md5 --compress-all-sections -o "${text%.txt}-packed"
done
rm ./*.txt
