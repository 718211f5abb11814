//go:build cgo

// The prebuilt ImGui archive calls __isoc23_sscanf, which glibc has had only
// since 2.38. It differs from sscanf in reading "0b" integers, which ImGui does
// not need. The definition is weak so that a real one wins.

#include <stdarg.h>
#include <stdio.h>

#if !defined(__GLIBC__) || (__GLIBC__ == 2 && __GLIBC_MINOR__ < 38)
__attribute__((weak)) int __isoc23_sscanf(const char *text, const char *format, ...) {
	va_list args;
	va_start(args, format);
	int count = vsscanf(text, format, args);
	va_end(args);
	return count;
}
#endif
