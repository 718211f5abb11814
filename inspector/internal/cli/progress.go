package cli

import (
	"fmt"
	"io"
	"os"
	"time"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

// A progressBar shows one piece of work at a time, once that has proved to be long.
type progressBar struct {
	// terminal is nil when standard error is not one.
	terminal io.Writer
	// patience is how long work may take without a bar.
	patience time.Duration
	shown    *progressbar.ProgressBar
	// said is the width of the line that stands in place of a bar.
	said int
}

func newProgressBar(stderr io.Writer) *progressBar {
	b := &progressBar{patience: 300 * time.Millisecond}
	if file, ok := stderr.(*os.File); ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" {
		b.terminal = file
	}
	return b
}

// start returns what some work reports to, or nil if nobody is watching.
func (b *progressBar) start(doing string) tape.Progress {
	if b.terminal == nil {
		return nil
	}
	const steps = 1000
	b.erase()
	began := time.Now()
	return func(done, total int64) {
		if total <= 0 || time.Since(began) < b.patience {
			return
		}
		if b.shown == nil {
			b.shown = progressbar.NewOptions(steps, progressbar.OptionSetWriter(b.terminal),
				progressbar.OptionSetDescription(text.Clean(text.Shorten(doing, 30))), progressbar.OptionSetWidth(25),
				progressbar.OptionSetPredictTime(false), progressbar.OptionThrottle(100*time.Millisecond))
		}
		// A bar that cannot be drawn is no reason to stop the work.
		_ = b.shown.Set(min(int(steps*float64(done)/float64(total)), steps-1))
	}
}

// say shows a line in place of a bar, and reports whether anybody is watching.
func (b *progressBar) say(line string) bool {
	if b.terminal == nil {
		return false
	}
	const narrowestTerminal = 79
	b.erase()
	line = text.Clean(text.Shorten(line, narrowestTerminal))
	b.said = utf8.RuneCountInString(line)
	fmt.Fprint(b.terminal, line)
	return true
}

func (b *progressBar) erase() {
	if b.said > 0 {
		fmt.Fprintf(b.terminal, "\r%*s\r", b.said, "")
		b.said = 0
	}
	if b.shown != nil {
		// The bar's own Clear leaves the text standing on Windows.
		fmt.Fprintf(b.terminal, "\r%*s\r", uniseg.StringWidth(b.shown.String()), "")
		b.shown = nil
	}
}

// erasedBefore returns a writer whose text never shares a line with the bar.
func (b *progressBar) erasedBefore(w io.Writer) io.Writer { return barEraser{b, w} }

type barEraser struct {
	bar *progressBar
	out io.Writer
}

func (e barEraser) Write(p []byte) (int, error) {
	e.bar.erase()
	return e.out.Write(p)
}
