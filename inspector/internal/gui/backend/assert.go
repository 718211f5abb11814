//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package backend

// // The program must run where MinGW's C++ libraries are not installed.
// #cgo windows LDFLAGS: -static
// extern void hitstopImGuiError(void *context, void *user, char *message);
import "C"

import (
	"errors"
	"fmt"
	"path/filepath"
	"unsafe"

	"github.com/AllenDang/cimgui-go/imgui"
)

// maxErrors bounds the log, since a mistake in a panel recurs on every frame.
const maxErrors = 100

// errorLog holds the distinct errors that a context has recovered from.
type errorLog struct {
	notify func(error)
	seen   []error
}

func (l *errorLog) report(err error) {
	for _, old := range l.seen {
		if old.Error() == err.Error() {
			return
		}
	}
	if len(l.seen) == maxErrors {
		return
	}
	l.seen = append(l.seen, err)
	if l.notify != nil {
		l.notify(err)
	}
}

func (l *errorLog) err() error { return errors.Join(l.seen...) }

// routeErrors has ImGui repair the misuses that it can, such as a missing End,
// and tell the log of them.
func (c *uiContext) routeErrors() {
	c.io.SetConfigErrorRecovery(true)
	c.io.SetConfigErrorRecoveryEnableAssert(false)
	c.io.SetConfigErrorRecoveryEnableDebugLog(false)
	c.io.SetConfigErrorRecoveryEnableTooltip(false)
	// SetErrorCallback would use up one of cimgui-go's few callback slots for each context.
	c.imgui.CData.ErrorCallback = (*[0]byte)(C.hitstopImGuiError)
}

//export hitstopImGuiError
func hitstopImGuiError(context, user unsafe.Pointer, message *C.char) {
	current.Load().errors.report(fmt.Errorf("imgui: %s", C.GoString(message)))
}

// catchAssertion turns a failed ImGui assertion into an error. Abandoning f is
// safe where going on past the assertion, into C++ that trusts it, is not.
func catchAssertion(f func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case imgui.AssertionError:
			err = fmt.Errorf("imgui: assertion failed at %s:%d: %s", filepath.Base(cause.File), cause.Line, cause.Expression)
		default:
			panic(cause)
		}
	}()
	f()
	return nil
}
