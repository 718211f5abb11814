#!/usr/bin/env bash
# Usage: wine.sh PROGRAM.exe ARGUMENT...
# Runs a Go program under Wine, in a prefix that is made in the user's cache on first use.
set -euo pipefail

export WINEPREFIX=${HITSTOP_WINEPREFIX:-${XDG_CACHE_HOME:-$HOME/.cache}/hitstop/wine}
# Without the overrides, a new prefix offers to download Mono and Gecko.
export WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' LC_ALL=C.UTF-8
export EBITENGINE_GRAPHICS_LIBRARY=opengl

random=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
if [[ ! -e $random ]]; then
	mkdir -p "$WINEPREFIX"
	wine winecfg -v win10 >&2
	wineserver --wait
	# Go cannot start without ProcessPrng, which Wine 8 lacks.
	[[ -e $random ]] || x86_64-w64-mingw32-gcc -shared -o "$random" -x c - -ladvapi32 <<'C'
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID buffer, ULONG length);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE buffer, SIZE_T length) { return SystemFunction036(buffer, (ULONG)length); }
C
fi
exec wine "$@"
