#!/bin/sh
# Fails if a folder includes one that it must not. docs/architecture.md gives the rules.
status=0

# only FOLDER PATTERN: every #include below FOLDER matches PATTERN.
only() {
    [ -d "$1" ] || return 0
    if grep -rnE '^ *# *include' --include='*.[ch]' "$1" | grep -vE "include [<\"]($2)"; then
        echo "error: $1 may not include the above" >&2
        status=1
    fi
}

allowed='(limits|stdalign|stdbool|stddef|stdint)\.h|profcodec/'
only include "$allowed"
allowed="$allowed|sanitizer/"
for layer in base coding format; do
    allowed="$allowed|$layer/"
    only src/$layer "$allowed"
done
only src/record "$allowed|record/"
only src/binary "$allowed|binary/"
only src/profile "$allowed|binary/|profile/"
if grep -rnE '# *include "(base|coding|format|binary|profile|record|cli)/' port; then
    echo "error: a port may include only public headers" >&2
    status=1
fi
exit $status
