//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package app

import (
	"github.com/hitstop-go/hitstop/inspector/internal/gui"
	"github.com/hitstop-go/hitstop/inspector/internal/program"
)

func openWindow(p program.Program, request program.WindowRequest) error { return gui.Run(p, request) }
