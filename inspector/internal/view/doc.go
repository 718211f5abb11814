// Package view turns a moment of a recording into one list of shapes and text,
// in pixels. The window, PNG and GIF all draw that list, and add nothing to it.
//
// Keep a [Stage] for each cursor. For every picture, call [Stage.Update]
// with the cursor, then [Stage.Draw] with a [Camera] and a [List] to fill.
package view
