#!/bin/sh
# install.sh install|uninstall, with $BUILD, $PREFIX and $DESTDIR. Both go by the one list below.
set -e
verb=$1
case $PREFIX in
/* | '') ;;
*) echo "error: PREFIX is an absolute path, unlike '$PREFIX'" >&2 && exit 1 ;;
esac

# place MODE FOLDER FILE...
place() {
    mode=$1 folder=$DESTDIR$PREFIX/$2
    shift 2
    if [ "$verb" = install ]; then
        (umask 022 && mkdir -p "$folder")
        install -m "$mode" "$@" "$folder"
    else
        for file; do rm -f "$folder/${file##*/}"; done
    fi
}

place 755 bin "$BUILD/profcodec"
place 644 include/profcodec include/profcodec/*.h
place 644 lib "$BUILD/package/libprofcodec.a"
place 644 lib/pkgconfig "$BUILD/package/profcodec.pc"
place 644 lib/cmake/profcodec port/cmake/profcodec-config.cmake \
    "$BUILD/package/profcodec-config-version.cmake"
place 644 share/man/man1 "$BUILD/package/profcodec.1"
place 644 share/profcodec "$BUILD/profcodec.c" "$BUILD/profcodec.h"
for fragment in port/linker/*; do
    place 644 "share/profcodec/linker/${fragment##*/}" "$fragment"/*.ld
done

if [ "$verb" = install ]; then
    echo "Installed in $DESTDIR$PREFIX"
else
    for own in include lib/cmake share; do
        own=$DESTDIR$PREFIX/$own/profcodec
        [ ! -d "$own" ] || find "$own" -depth -type d -empty -delete
    done
fi
