// Package fonts finds installed fonts for the scripts that the embedded Go
// fonts lack. It is pure Go, so the window and the image renderer share it.
package fonts

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/image/font/sfnt"
)

// wanted has a row for each group of scripts, holding lower-case file names
// from the best to the worst. Choosing by name spares parsing every installed
// font, and taking one file from a row bounds the memory that they use.
var wanted = [][]string{
	// Symbols, arrows, extended Latin, Hebrew, Arabic, Armenian and Georgian.
	{"dejavusans.ttf", "segoeui.ttf", "arial unicode.ttf", "freesans.ttf", "notosans-regular.ttf"},
	{"seguisym.ttf", "apple symbols.ttf", "notosanssymbols2-regular.ttf"},
	// Chinese and Japanese.
	{
		"notosanscjk-regular.ttc", "notosanscjksc-regular.otf", "notosanscjkjp-regular.otf",
		"sourcehansans-regular.ttc", "wqy-microhei.ttc", "wqy-zenhei.ttc", "droidsansfallbackfull.ttf",
		"droidsansfallback.ttf", "msyh.ttc", "yugothr.ttc", "msgothic.ttc", "simsun.ttc",
		"hiragino sans gb.ttc", "ipagp.ttf", "ipag.ttf",
	},
	// Korean.
	{"malgun.ttf", "applesdgothicneo.ttc", "nanumgothic.ttf", "undotum.ttf"},
	// Thai.
	{"notosansthai-regular.ttf", "leelawui.ttf", "thonburi.ttc", "loma.ttf"},
	// Devanagari.
	{"notosansdevanagari-regular.ttf", "nirmala.ttf", "nirmala.ttc", "kohinoor.ttc", "lohit-devanagari.ttf"},
}

var installed = sync.OnceValue(func() []string { return find(folders()) })

// Fallbacks returns the paths of installed fonts to try, in order, for a
// character that the main font lacks. There may be none. Of a collection, use
// the first font. Only the first call searches the disk.
func Fallbacks() []string {
	return slices.Clone(installed())
}

// Load reads a font file, or the first font of a collection.
func Load(path string) (*sfnt.Font, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	font, err := first(sfnt.ParseCollection(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return font, nil
}

func first(collection *sfnt.Collection, err error) (*sfnt.Font, error) {
	if err != nil {
		return nil, err
	}
	return collection.Font(0)
}

// folders lists where this system keeps its fonts.
func folders() []string {
	switch runtime.GOOS {
	case "windows":
		return slices.Concat(under("WINDIR", "Fonts"), under("LOCALAPPDATA", "Microsoft/Windows/Fonts"))
	case "darwin":
		return append(under("HOME", "Library/Fonts"), "/Library/Fonts", "/System/Library/Fonts")
	default:
		return slices.Concat(
			under("XDG_DATA_HOME", "fonts"), under("HOME", ".local/share/fonts"), under("HOME", ".fonts"),
			[]string{"/usr/local/share/fonts", "/usr/share/fonts"})
	}
}

// under gives a folder below the one that an environment variable names, if it is set.
func under(variable, folder string) []string {
	if root := os.Getenv(variable); root != "" {
		return []string{filepath.Join(root, folder)}
	}
	return nil
}

func find(roots []string) []string {
	files := filesByName(roots)
	var found []string
	for _, names := range wanted {
		var candidates []string
		for _, name := range names {
			candidates = append(candidates, files[name]...)
		}
		if i := slices.IndexFunc(candidates, parses); i >= 0 {
			found = append(found, candidates[i])
		}
	}
	return found
}

func filesByName(roots []string) map[string][]string {
	files := map[string][]string{}
	for _, root := range roots {
		// A folder that is missing or unreadable only means fewer fonts.
		_ = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				name := strings.ToLower(entry.Name())
				files[name] = append(files[name], filepath.Join(root, path))
			}
			return nil
		})
	}
	return files
}

// parses keeps broken files away from ImGui's font reader, which trusts its input.
func parses(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	_, err = first(sfnt.ParseCollectionReaderAt(file))
	return err == nil
}
