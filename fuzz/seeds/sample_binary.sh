# The text seeds in each encoding.
. "$ROOT/fuzz/seeds/sample_text.sh"
profcodec merge program.txt --binary -o plain
profcodec merge program.txt --split-layout --prof-sym-list=program.txt -o split
for text in *.txt; do
    profcodec merge "$text" -o "${text%.txt}"
    profcodec merge "$text" --use-md5 --compress-all-sections -o "${text%.txt}-packed"
done
rm ./*.txt
