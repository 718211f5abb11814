package link

import (
	"bytes"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"

	"github.com/hitstop-go/hitstop/inspector/internal/saves"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
	"github.com/hitstop-go/hitstop/internal/wire"
)

// maxKnockBytes leaves room for all that a browser lets a page store.
const maxKnockBytes = 64 << 20

// pageTerms say how a page is to start. A page cannot wait for a WebSocket before its game's first line runs,
// so it asks for them beforehand in a request of its own: it knocks.
type pageTerms struct {
	// Throwaway is set if the page must keep its writes from the browser's storage.
	Throwaway bool `json:"throwaway"`
	// Storage, if set, is what it starts with in place of the browser's.
	Storage json.RawMessage `json:"storage,omitempty"`
	Window  windowSize      `json:"window,omitzero"`
	Picture bool            `json:"picture,omitempty"`
}

func (l *Launcher) termsFor(how target.Start, kept *saves.Kept) *pageTerms {
	terms := &pageTerms{Throwaway: how.Audience != target.Player && !l.RealSaves, Picture: os.Getenv("HITSTOP_PICTURE") == "1"}
	if terms.Throwaway {
		terms.Storage = kept.PageStorage()
	}
	if how.From == nil {
		return terms
	}
	if c := how.From.Recording().Cursor(); c.SeekNear(tape.EndOf(0)) == nil {
		if width, height, ok := c.Get(value.World, wire.SetupResource).Member("window").Vector(); ok && min(width, height) >= 1 && max(width, height) < 1<<14 {
			terms.Window = windowSize{int(width), int(height)}
		}
	}
	return terms
}

func isSecret(given, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}

// answerKnock tells a page that has the token how to start, and notes the storage that it starts with.
func (d *door) answerKnock(game *peer) error {
	request, err := http.ReadRequest(limitedLines(game.in, maxKnockBytes))
	if err != nil {
		return fmt.Errorf("its HTTP request failed: %w", err)
	}
	if !isSecret(request.URL.Query().Get("token"), d.ticket.Token) {
		return errors.New("it did not have the token")
	}
	storage, err := io.ReadAll(request.Body)
	if err != nil || !json.Valid(storage) {
		return errors.New("what it sent of its storage is not JSON")
	}
	var terms pageTerms
	if given := d.terms.Load(); given != nil {
		terms = *given
	}
	if terms.Storage != nil {
		storage = terms.Storage
	}
	d.pageSaves.Store(saves.OfPage(storage))
	answer, err := json.Marshal(terms)
	if err != nil {
		return err
	}
	return (&http.Response{
		StatusCode: http.StatusOK, ProtoMajor: 1, ProtoMinor: 1, Close: true,
		Header: http.Header{"Access-Control-Allow-Origin": {"*"}, "Content-Type": {"application/json"}},
		Body:   io.NopCloser(bytes.NewReader(answer)), ContentLength: int64(len(answer)),
	}).Write(game.socket)
}
