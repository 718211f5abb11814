//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package backend

import (
	"errors"
	"sync"
	"time"

	system "github.com/atotto/clipboard"
)

// pasteWait is how long a paste may hold up the window. On X11 the text comes
// from another program, which may never answer.
const pasteWait = 250 * time.Millisecond

// clipboard serves ImGui from the system's clipboard, and from its own copy
// when that is missing, broken or slow. The zero value keeps to its own copy.
type clipboard struct {
	read  func() (string, error)
	write func(string) error
	// wake is called when there is a new refusal.
	wake func()

	mu      sync.Mutex
	text    string
	unsent  bool // the system has not got text, so its own is out of date
	sending bool
	refusal error
}

var errNoClipboard = errors.New("install xclip, xsel or wl-clipboard")

func systemClipboard() *clipboard {
	if system.Unsupported {
		return &clipboard{write: func(string) error { return errNoClipboard }}
	}
	return &clipboard{read: system.ReadAll, write: system.WriteAll}
}

// SetClipboard implements imgui.ClipboardHandler. It does not wait for the system.
func (c *clipboard) SetClipboard(text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.text, c.unsent = text, true
	if c.write != nil && !c.sending {
		c.sending = true
		go c.send()
	}
}

// send writes until the system has the newest text, or refuses it.
func (c *clipboard) send() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.sending {
		text := c.text
		c.mu.Unlock()
		err := c.write(text)
		c.mu.Lock()
		if text == c.text {
			c.sending, c.unsent, c.refusal = false, err != nil, err
		}
	}
	if c.refusal != nil && c.wake != nil {
		c.wake()
	}
}

// CopyFailure returns, once, why the latest copied text has not reached the system's clipboard, or else nil.
func (h *Host) CopyFailure() error {
	h.clipboard.mu.Lock()
	defer h.clipboard.mu.Unlock()
	err := h.clipboard.refusal
	h.clipboard.refusal = nil
	return err
}

// GetClipboard implements imgui.ClipboardHandler.
func (c *clipboard) GetClipboard() string {
	c.mu.Lock()
	own, unsent := c.text, c.unsent
	c.mu.Unlock()
	if c.read == nil || unsent {
		return own
	}
	answer := make(chan string, 1)
	go func() {
		text, err := c.read()
		if err != nil {
			text = own
		}
		answer <- text
	}()
	select {
	case text := <-answer:
		return text
	case <-time.After(pasteWait):
		return own
	}
}
