# Sourced after common.sh: gives the script a display, and `fresh_prefix`, a new Windows under Wine 8.
needs wine xvfb-run micromamba x86_64-w64-mingw32-gcc
[ -f "$installer" ] || { echo "Run build first." >&2; exit 2; }
if [ -z "${SOMWIZARD_HAS_DISPLAY:-}" ]; then
    SOMWIZARD_HAS_DISPLAY=1 exec xvfb-run -a -s "-screen 0 1366x768x24" "$0" "$@"
fi

# Wine 8 lacks parts of Windows 10 that the wheels link to. The stand-ins go into the prefix's system folder,
# so the program's own folder is tried exactly as it is shipped.
add_stand_ins() {
    local system=$WINEPREFIX/drive_c/windows/system32 extras=$work/wine-extras icu=78
    [ -d "$extras" ] || from_conda_forge "$extras" win-64 icu=$icu ucrt
    cp --remove-destination "$extras"/Library/bin/{icuuc$icu,icudt$icu,ucrtbase}.dll "$system"
    # Windows' ICU has plain names where a built one has numbered ones.
    x86_64-w64-mingw32-objdump -p "$stage/python/Lib/site-packages/PySide6/Qt6Core.dll" |
        awk -v icu=$icu 'BEGIN { print "EXPORTS" } toupper($3) ~ /^UCNV_/ { print $3 " = icuuc" icu "." $3 "_" icu }' \
            >"$extras/icuuc.def"
    x86_64-w64-mingw32-gcc -shared -o "$system/icuuc.dll" "$extras/icuuc.def" -x c /dev/null
    x86_64-w64-mingw32-gcc -shared -o "$system/bcryptprimitives.dll" "$here/wine/stand_ins.c" -lbcrypt
    cp "$system/bcryptprimitives.dll" "$system/mscms.dll"
}

# fresh_prefix FOLDER USER
fresh_prefix() {
    export WINEPREFIX=$1 USER=$2 WINEDEBUG=-all
    # No downloads, no debugger, and no entries in this desktop's menu.
    export WINEDLLOVERRIDES="mscoree,mshtml,winedbg.exe,winemenubuilder.exe=d"
    rm -rf "$WINEPREFIX"
    trap 'wineserver -k || true' EXIT
    wine winecfg -v win10 >/dev/null 2>&1
    wineserver -w
    add_stand_ins
    WINEDLLOVERRIDES+=";ucrtbase,mscms=n,b"
}

# Runs a Windows program. Under Wine, Python can use only pipes and terminals as its streams.
windows() {
    : | wine "$@" 2>&1 | sed -u '/wine32\|multiarch\|add-architecture/d; s/wine: .*FS volume label.*//; s/\r$//; s/.*\r//'
}
