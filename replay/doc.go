// Package replay records a Go game for the Hitstop debugger, on any ECS or
// none, and reads recordings back. It is pure Go.
//
// To record, call [Create], say where each component lives with [Track] or
// [TrackSlice], and mark time with [Recorder.System] and [Recorder.EndFrame].
// Report contacts with [Recorder.Contact], and other events with [Emit].
//
// To keep only the last few seconds, in memory, use [NewFlight].
//
// To read a recording or a trace, call [Open] and move a [Cursor].
//
// A nil *Recorder does nothing, so the calls can stay in a release build.
package replay
