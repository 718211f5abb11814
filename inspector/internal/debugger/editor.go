package debugger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

// Editor returns the user's editor, or "" if none is set.
func Editor() string { return strings.TrimSpace(cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"))) }

// OpenInEditor opens a line of the game's code, such as "player.gd:41", in the user's editor.
// It looks for the file under the recording's folder and the current one, and calls failed if it cannot open it.
func (s *Session) OpenInEditor(source string, failed func(error)) {
	roots := []string{filepath.Dir(s.branch.Path), "."}
	start(s.ctx, s, "Looking for "+text.Clean(source), func(ctx context.Context, _ tape.Progress) (struct{}, error) {
		words, err := editorCommand(ctx, Editor(), source, roots)
		if err != nil {
			return struct{}{}, err
		}
		// The editor outlives the session. One such as vim takes over the terminal that started the window.
		cmd := exec.CommandContext(context.WithoutCancel(ctx), words[0], words[1:]...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
		if err := cmd.Start(); err != nil {
			return struct{}{}, err
		}
		go func() {
			if err := cmd.Wait(); err != nil {
				s.mail.post(func() { failed(fmt.Errorf("%s: %w", words[0], err)) })
			}
		}()
		return struct{}{}, nil
	}, func(_ struct{}, err error) {
		if err == nil {
			s.Notice = "Opened " + text.Clean(source) + " in your editor."
		} else if !errors.Is(err, context.Canceled) {
			failed(err)
		}
	})
}

// sourceForm is a file, perhaps after a scheme such as res://, and perhaps a line and a column.
var sourceForm = regexp.MustCompile(`^(?:\w{2,}://)?(.*?)(?::(\d{1,9})(?::\d+)?)?$`)

// editorCommand takes only two things from the source, which a stranger may have written: the digits of
// a line, and the absolute path of a file that exists. Neither can be read as an option or a command.
func editorCommand(ctx context.Context, editor, source string, roots []string) ([]string, error) {
	words := strings.Fields(editor)
	if isFile(editor) {
		words = []string{editor} // a path with spaces in it
	}
	if len(words) == 0 {
		return nil, errors.New("EDITOR is not set")
	}
	source = strings.TrimSuffix(source, world.FunctionMark)
	parts := sourceForm.FindStringSubmatch(strings.ReplaceAll(source, `\`, "/"))
	if parts == nil {
		return nil, errors.New("it names no file")
	}
	file, err := findCode(ctx, parts[1], roots)
	if err != nil {
		return nil, err
	}
	// Many editors on Windows are batch files, which cmd runs.
	if runtime.GOOS == "windows" && strings.ContainsAny(file, `&|<>^%!"`) {
		return nil, errors.New("its path has characters that cmd would act on")
	}
	line := cmp.Or(parts[2], "1")
	switch strings.TrimSuffix(strings.ToLower(filepath.Base(words[0])), strings.ToLower(filepath.Ext(words[0]))) {
	case "code", "code-insiders", "codium", "cursor":
		return append(words, "--goto", file+":"+line), nil
	case "subl", "zed", "hx":
		return append(words, file+":"+line), nil
	case "idea", "goland", "rider", "pycharm", "webstorm", "clion", "kate":
		return append(words, "--line", line, file), nil
	case "notepad":
		return append(words, file), nil
	}
	return append(words, "+"+line, file), nil
}

func isFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular()
}

// findCode takes a path as it is, or else looks under the roots for the file whose path ends most like it,
// since games often give only a file's name, or its path on another machine.
func findCode(ctx context.Context, name string, roots []string) (string, error) {
	const mostVisited = 50000
	// A path that starts with two slashes is on another host, which must not be asked about it.
	if filepath.IsAbs(name) && !strings.HasPrefix(name, "//") && !strings.HasPrefix(name, "/??") && isFile(name) {
		return filepath.Clean(name), nil
	}
	best, bestShared := "", 0
	for _, root := range roots {
		root, err := filepath.Abs(root)
		if err != nil {
			return "", err
		}
		visited := 0
		if err := filepath.WalkDir(root, func(at string, entry fs.DirEntry, _ error) error {
			switch visited++; {
			case entry == nil || visited > mostVisited:
				return fs.SkipAll
			case entry.IsDir() && at != root && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
				return fs.SkipDir
			}
			if shared := sharedEnd(filepath.ToSlash(at), name); entry.Type().IsRegular() && (shared > bestShared || shared == bestShared && len(at) < len(best)) {
				best, bestShared = at, shared
			}
			return ctx.Err()
		}); err != nil || best != "" {
			return best, err
		}
	}
	return "", fmt.Errorf("no %s is under the recording's folder or the current one", text.Quote(path.Base(name)))
}

// sharedEnd counts the names with which two paths both end.
func sharedEnd(a, b string) (n int) {
	for ; path.Base(a) == path.Base(b) && a != path.Dir(a); a, b = path.Dir(a), path.Dir(b) {
		n++
	}
	return n
}
