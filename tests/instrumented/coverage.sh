#!/bin/sh
# Runs the given tests and harnesses, merges every run's counts with profcodec, and prints a table
# of folders. The sources are left in $BUILD/coverage/lines, with a count beside each line.
set -e
source=$PWD/src
cd "$BUILD/seeds"
for program; do
    name=${program##*/}
    case $program in
    */fuzz/*) find "$name" "$CORPUS/$name" -type f 2>/dev/null | xargs "$program" ;;
    *) "$program" ;;
    esac >../coverage/log 2>&1 || { tail ../coverage/log && exit 1; }
    objects="$objects -object $program"
done

cd ../coverage
"$BUILD/profcodec" merge runs -o all.profdata
read_with() { llvm-cov-22 "$@" profcodec $objects -instr-profile all.profdata -sources "$source"; }
rm -rf lines
read_with show -show-branches=count -output-dir lines
read_with report >files.txt
awk '
    function share(all, missed) { return sprintf("%.1f%% of %d", 100 - 100 * missed / all, all) }
    $1 ~ /\// {
        sub("/.*", "", $1)
        lines[$1] += $8; lines_missed[$1] += $9; branches[$1] += $11; branches_missed[$1] += $12
    }
    END {
        print "| Folder | Lines | Branches |\n|---|---|---|"
        for (name in lines)
            print "| `src/" name "` | " share(lines[name], lines_missed[name]) " | " \
                share(branches[name], branches_missed[name]) " |" | "sort"
    }' files.txt
