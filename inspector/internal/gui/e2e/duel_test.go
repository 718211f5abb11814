//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package e2e

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hitstop-go/hitstop/internal/outfile"
)

// recordDuel plays the tutorial's fight, with the commands that the tutorial gives.
func recordDuel(t *testing.T) string {
	t.Helper()
	if _, err := exec.LookPath("love"); err != nil && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../../../../examples/duel")); err != nil {
		t.Fatal(err)
	}
	inspector, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{{"init"}, {"run", "--inputs", "inputs.json", "--frames", "150", "-o", "duel.hsr", "--", "love", "."}} {
		command := exec.CommandContext(t.Context(), inspector, args...)
		command.Dir, command.Env = dir, append(os.Environ(), screenVariable+"="+filepath.Join(dir, "screen.json"))
		if out, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", args, err, out)
		}
	}
	return filepath.Join(dir, "duel.hsr")
}

func TestScreenshotsOfTheDuel(t *testing.T) {
	dir, recording := pictureFolder(t), recordDuel(t)
	u := sitDown(t, 1280, 760)
	still := func() *image.RGBA {
		u.Move(900, 4) // where nothing has a tooltip
		return u.WaitStill()
	}
	u.launch(recording, "--entity", "troll")
	u.click("double-hit")
	u.see("again in one swing", "hit for 1 (inferred)", "knockback 70/s")
	film := []*image.RGBA{still()}
	u.click("Frame meter")
	u.see("lunge 26f", "no jump")
	if !*update {
		return
	}
	for frame := u.frame(); frame > 46; frame-- {
		film = append(film, still())
		u.Key("Left")
		u.Process.WaitFor(fmt.Sprint("frame ", frame-1), func() bool { return u.frame() == frame-1 })
	}
	if err := outfile.Write(filepath.Join(dir, "rewind.gif"), func(out io.Writer) error { return gif.EncodeAll(out, animate(film)) }); err != nil {
		t.Fatal(err)
	}
	u.Key("g")
	u.Type("112")
	u.Key("Return")
	u.see("fall")
	u.Key("z")
	still()
	u.Screenshot(filepath.Join(dir, "meter.png"))
}

// animate keeps of each picture only what differs from the one before, and lingers on the first two.
func animate(film []*image.RGBA) *gif.GIF {
	const transparent, linger, step = 0, 200, 35 // the last two in hundredths of a second
	palette := append(color.Palette{color.RGBA{}}, commonestColors(film)...)
	nearest, movie := map[color.RGBA]uint8{}, &gif.GIF{}
	for i, picture := range film {
		frame := image.NewPaletted(picture.Rect, palette)
		for y := range picture.Rect.Dy() {
			for x := range picture.Rect.Dx() {
				c := picture.RGBAAt(x, y)
				if nearest[c] == transparent {
					nearest[c] = uint8(1 + palette[1:].Index(c))
				}
				if i == 0 || film[i-1].RGBAAt(x, y) != c {
					frame.SetColorIndex(x, y, nearest[c])
				}
			}
		}
		movie.Image, movie.Delay = append(movie.Image, frame), append(movie.Delay, map[bool]int{true: linger, false: step}[i < 2])
	}
	return movie
}

func commonestColors(film []*image.RGBA) (palette color.Palette) {
	counts := map[color.RGBA]int{}
	for _, picture := range film {
		for i := 0; i < len(picture.Pix); i += 4 {
			counts[color.RGBA{picture.Pix[i], picture.Pix[i+1], picture.Pix[i+2], 255}]++
		}
	}
	all := slices.SortedFunc(maps.Keys(counts), func(a, b color.RGBA) int { return cmp.Compare(counts[b], counts[a]) })
	for _, c := range all[:min(len(all), 255)] {
		palette = append(palette, c)
	}
	return palette
}
