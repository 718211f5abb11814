#!/usr/bin/env bash
# Prints the CGO_CPPFLAGS to build with: the user's own, and one that takes
# minutes off the first build of the window.
#
# cgo learns whether a C name is a type by compiling `NAME *__cgo_undefined__2;`,
# which must fail for anything else. GCC answers each failure by searching all
# that it knows for a likely spelling of the undeclared word, and ImGui has over
# 5,000 names. Turned into a declared function, the word fails as surely, and at once.
#
# That leans on cgo's internals, so the flag is added only if cgo, with today's
# compiler, writes the same Go with it as without it for each kind of name.
set -euo pipefail

shortcut=-D__cgo_undefined__2=_GoStringLen
own=$(go env CGO_CPPFLAGS)

probe=$(mktemp -d)
trap 'rm -rf "$probe"' EXIT
cd "$probe"
cat >probe.go <<'GO'
package probe

// typedef struct { int n; } aStruct;
// typedef float aNumber;
// typedef void (*aCallback)(void);
// enum { anEnum = 1 };
// #define aFloat 1.5
// #define aString "s"
// int aVariable, *aPointer;
// int aFunction(void) { return 0; }
import "C"

var _ = []any{C.aStruct{}, C.aNumber(0), C.aCallback(nil), C.anEnum, C.aFloat, C.aString, C.aVariable, C.aPointer, C.aFunction()}
GO

translate() { go tool cgo -- "$@" probe.go >/dev/null 2>&1 && cat _obj/*.go; }

if [[ $own != *"$shortcut"* ]] && plain=$(translate) && quick=$(translate "$shortcut") && [[ $plain == "$quick" ]]; then
	own="${own:+$own }$shortcut"
fi
echo "$own"
