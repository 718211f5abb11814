//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

// Package backend runs Dear ImGui in an Ebitengine window ([Run]), or with no
// display for tests and benchmarks ([NewHeadless]).
//
// # Units
//
// ImGui's coordinates are the display's real pixels, which keeps text crisp at
// fractional scales. The style and the fonts are scaled here; an [App]
// multiplies its own lengths by [Host.Scale]. The environment variable
// HITSTOP_SCALE overrides the display's scale.
//
// # When frames happen
//
// A frame is built on input, on [Host.Wake], while the App is [Animating], for
// a moment afterwards so that tooltips appear, and a few times a second while
// a caret blinks. It is drawn only if it differs from the one before. At other
// times the process sleeps until the window system has an event.
//
// # What is relied on in ImGui 1.92 and cimgui-go 1.4
//
//   - The current context is a global: one window or Headless exists at a time.
//   - The renderer serves each texture's create, update and destroy requests
//     after Render. Pixels are RGBA with straight alpha.
//   - Indices have 16 bits and count from their command's VtxOffset.
//     PrimReserve starts a new offset before they would overflow.
//   - Draw data stays valid until the next NewFrame.
//   - The input queue spreads changes to one key or button over several frames,
//     so a press and a release that are sent together are both seen.
//   - A misuse that ImGui can fix goes to the context's ErrorCallback. Any
//     other assertion panics with an imgui.AssertionError, and EndFrame closes
//     whatever the interrupted frame left open.
//   - Vector.Slice in cimgui-go is wrong beyond the first element for vectors
//     of structs or pointers, so these are read through CData.
//
// # What is relied on in Ebitengine 2.10
//
//   - Importing it opens no display and loads no X or GL library.
//   - With SyncWithFPS, each Draw follows one Update. A screen that is neither
//     cleared nor drawn on keeps its picture and is not presented again.
//   - Images hold premultiplied alpha, vertex colours are straight, and a
//     SubImage clips while keeping its parent's coordinates.
//   - A tick reports whether each key and button was pressed and released in
//     it, and a modifier counts as held for the whole tick of its release.
//
// # Limits
//
// Ebitengine gives neither the order of events within a tick nor the pointer's
// place at a click. Two taps of one key within a frame count once (typed text
// is complete), and a click lands where the pointer is when the frame starts.
// There is no input-method composition, and text is not shaped or reordered.
package backend
