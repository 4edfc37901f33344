#!/bin/sh
# man.sh TOOL: prints the man page, made from the tool's own help.
set -e
tool=$1
overview=$("$tool" --help)
commands=$(echo "$overview" | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')

# A help text has usage lines, prose, and headings that end in a colon. Under those are examples, or
# terms that two spaces or a line break set off from their meanings.
to_roff() {
    sed 's/\\/\\e/g; s/-/\\-/g; s/'\''/\\(aq/g' | awk '
        !/^ / && is_example { print ".EE"; is_example = 0 }
        /^$/ { next }
        sub(/^Usage: /, "") { print ".PP\n\\fB" $0 "\\fR\n.PP"; next }
        /^Examples:$/ { print ".PP\nExamples:\n.IP \"\" 3\n.EX"; is_example = 1; next }
        /^[A-Z].*:$/ { print ".PP\n" $0; next }
        /^    / || (/^  / && is_example) { sub(/^ */, ""); print "\\&" $0; next }
        /^  / {
            count = split(substr($0, 3), halves, /   */)
            print ".TP 3\n\\fB" halves[1] "\\fR"
            if (count > 1) print "\\&" halves[2]
            next
        }
        { print (/^\\\(aq/ ? ".PP\n" : "") "\\&" $0 }
        END { if (is_example) print ".EE" }'
}

cat <<END
.TH PROFCODEC 1 "" "$("$tool" --version | sed -n 1p)" "User Commands"
.ad l
.nh
.nr HY 0
.SH NAME
profcodec \\- read, merge, check and draw LLVM's profiles
.SH SYNOPSIS
$(echo "$overview" | sed -n '1s/^Usage: //p' | sed 's/^profcodec/\\fB&\\fR/')
.SH DESCRIPTION
$(echo "$overview" | sed 1d | to_roff)
A flag takes one dash or two, and an equals sign or a space before its value.
END
for command in $commands; do
    help=$("$tool" "$command" --help)
    echo ".SH $command" | tr a-z A-Z
    echo "$help" | to_roff
done
cat <<'END'
.SH EXIT STATUS
0 on success, and 1 after an error, which goes to standard error.
.SH SEE ALSO
.BR llvm\-profdata (1),
.BR llvm\-profgen (1),
.BR llvm\-cov (1),
and the manual in the docs folder of the sources.
END
