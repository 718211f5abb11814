// Package replay records a Go game for the Hitstop debugger, on any ECS or
// none, and reads recordings back. It is pure Go.
//
// # Recording
//
// Call [Create], say where the entities are, and mark time with
// [Recorder.System] and [Recorder.EndFrame]. To keep only the last few seconds, in memory, use [NewFlight].
//
//   - [TrackVar] and [TrackFunc] take a struct, slice or map whose entities have no ids.
//   - [TrackSlice], [TrackMap] and [Track] take entities that have, as in an ECS.
//   - [TrackResource] takes state that belongs to no entity.
//
// [Recorder.Contact], [Recorder.Touch], [Recorder.Ray], [Recorder.Draw], [Recorder.Log]
// and [Recorder.Picture] say what the game saw. [Emit] records any other event.
//
// # Driving the game
//
// With [Connect] in place of Create, an inspector can pause, step and edit the game. Pass its inputs through
// [Recorder.Button], [Recorder.Axis], [Recorder.Seed] and [Recorder.Dt], and a run can be played again.
// With [Options.LetTestersSave] and [Recorder.SaveKey], a player who has no inspector can save one.
//
// A nil *Recorder does nothing, so the calls can stay in a release build.
//
// # What is recorded
//
// Fields are named by their json tag or else their Go name. Unexported fields,
// slices, maps, pointers and interfaces are recorded. A pointer to something that
// is tracked is recorded as a link to it. Funcs, channels, cycles and pointers to
// other packages' machinery, such as textures and files, are shown as such, unless a role or Options.Keep names them.
//
// Something large is left out, and shown as left out, if entities share it or it
// leads back to them, as a level or a collision grid does. The tag `hitstop:"keep"`
// or Options.Keep asks for it. The tag `hitstop:"-"` or Options.Omit drops a field.
//
// # Reading
//
// To read a recording or a trace, call [Open] and move a [Cursor].
package replay
