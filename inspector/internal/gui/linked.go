//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"fmt"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
)

// linkActions work a game in another process.
type linkActions struct{ runAgain, startGame, pauseOnFinding *action }

func (a *linkActions) defineLink(w *window) []*action {
	a.runAgain = &action{
		name: "Run again with today's code", help: "Restart the game on this run's inputs, and draw this run as ghosts", key: imgui.KeyF5,
		blocked: func() error { return w.CanRunAgain() }, run: func() { w.RunAgain() },
	}
	a.startGame = &action{
		name: "Restart the game", help: "Play it from its beginning, as a new branch", key: imgui.ModShift | imgui.KeyF5,
		blocked: func() error { return w.CanStartGame() }, run: func() { w.StartGame() },
	}
	a.pauseOnFinding = w.toggle("Pause on a new finding", "Stop a linked game as soon as a check finds something", imgui.KeyF9, &w.settings.PlayThroughFindings)
	return []*action{a.runAgain, a.startGame, a.pauseOnFinding}
}

// link starts the request's game, unless there is a file to look at first.
func (w *window) link() {
	r := w.request
	if !r.Link.Wanted() {
		return
	}
	w.Link(r.Link)
	if w.Ticket != "" && r.Link.Output != nil {
		fmt.Fprintf(r.Link.Output, "Listening for a game. For one in a browser, add %s to its address.\n", w.addressEnding())
	} else if !r.Link.Listen && r.Path == "" {
		w.StartGame()
	}
}

func (w *window) addressEnding() string { return "?hitstop=" + w.Ticket }

// drawTicket goes under the message of an empty viewport.
func (w *window) drawTicket(middle imgui.Vec2) {
	const words = "Copy the address ending for a game in a browser"
	if w.Ticket == "" {
		return
	}
	imgui.SetCursorScreenPos(middle.Add(ui.V(-ui.Width(words)/2-imgui.CurrentStyle().FramePadding().X, ui.Em(2))))
	if ui.Button(words, "Add it to the page's address, and load that") {
		w.copy("the address ending", w.addressEnding())
	}
}

// gameStatus says what the linked game is doing, or nothing if it is not writing this branch.
func (w *window) gameStatus() string {
	frame, running := w.Branch().Running()
	switch {
	case !running:
		return ""
	case w.Mode() == debugger.Tailing && w.Speed < 1:
		return "The game is running at " + speedName(w.Speed) + ". Space pauses it, and = speeds it up."
	case w.Mode() == debugger.Tailing:
		return "The game is running: play it in its own window. Space pauses it, and - slows it."
	case w.Branch().Rerunning():
		return fmt.Sprintf("The game is playing the recorded inputs, and has reached frame %d.", frame)
	case w.EditsInPlace():
		return fmt.Sprintf("The game waits at frame %d. Space resumes it, Right steps it, and an edit changes it.", frame)
	}
	return fmt.Sprintf("The game waits at frame %d. End goes there, and L plays on from here instead.", frame)
}

// editEffect says what making an edit now would do.
func (w *window) editEffect() string {
	switch {
	case w.EditsInPlace():
		return "Enter sets it in the running game."
	case w.Game().Linked():
		return "Enter restarts the game, and sets it at the end of this frame."
	}
	return "Enter sets it, and re-runs on a new branch."
}
