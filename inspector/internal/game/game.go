// Package game is the old name of package target. Import that.
package game

import "github.com/hitstop-go/hitstop/inspector/internal/target"

// As in package target.
type (
	Game         = target.Game
	World        = target.World
	Input        = target.Input
	Script       = target.Script
	Panic        = target.Panic
	Setup        = target.Setup
	Edit         = target.Edit
	Set          = target.Set
	Remove       = target.Remove
	Spawn        = target.Spawn
	Delete       = target.Delete
	SwitchRule   = target.SwitchRule
	SwitchSystem = target.SwitchSystem
)

// As in package target.
const (
	ControlsResource = target.ControlsResource
	SetupResource    = target.SetupResource
	CountersResource = target.CountersResource
)

// As in package target.
var (
	InputAt     = target.InputAt
	CanRun      = target.CanRun
	RunFrame    = target.RunFrame
	RunScript   = target.RunScript
	Finish      = target.Finish
	IsPanic     = target.IsPanic
	SceneRunner = target.SceneRunner
	SetupFrom   = target.SetupFrom
)
