package clock

import (
	"syscall"
	"time"
	"unsafe"
)

var (
	kernel32       = syscall.NewLazyDLL("kernel32.dll")
	counter        = kernel32.NewProc("QueryPerformanceCounter")
	ticksPerSecond = read(kernel32.NewProc("QueryPerformanceFrequency"))
)

// Now returns a reading to compare with others of its own, and not with time.Now.
func Now() time.Time {
	ticks := read(counter)
	return time.Unix(ticks/ticksPerSecond, ticks%ticksPerSecond*int64(time.Second)/ticksPerSecond)
}

func read(query *syscall.LazyProc) (n int64) {
	_, _, _ = syscall.SyscallN(query.Addr(), uintptr(unsafe.Pointer(&n))) // neither query fails since Windows XP
	return n
}
