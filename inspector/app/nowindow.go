package app

import "github.com/hitstop-go/hitstop/inspector/internal/program"

func openWindow(program.Program, program.WindowRequest) error { return program.ErrNoWindow }
