package cli

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func allCommands() []*cobra.Command {
	in := &invocation{Program: bundled(), out: bufio.NewWriter(io.Discard), roles: roleFlag{}}
	root := in.commands()
	return append([]*cobra.Command{root}, root.Commands()...)
}

func TestManualNamesEveryCommandAndFlag(t *testing.T) {
	page, err := os.ReadFile("../../../docs/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	sections := map[string]string{}
	for _, section := range strings.Split(string(page), "\n## ")[1:] {
		sections[strings.Fields(section)[0]] = section
	}
	introduction, _, _ := strings.Cut(string(page), "\n## ")
	for _, cmd := range allCommands() {
		section, ok := sections[cmd.Name()]
		if !ok {
			t.Errorf("there is no section on %s", cmd.Name())
		}
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			spelling := "--" + flag.Name
			if flag.Shorthand != "" {
				spelling = "-" + flag.Shorthand
			}
			if !regexp.MustCompile("[ `]" + spelling + "[ `]").MatchString(introduction + section) {
				t.Errorf("the section on %s does not name %s", cmd.Name(), spelling)
			}
		})
	}
	for _, key := range overlayKeys() {
		if !strings.Contains(sections["render"], "`"+key+"`") {
			t.Errorf("the overlay %s is not listed", key)
		}
	}
}

// The examples on the demo are run. The rest need a user's files, so they must get as far as missing one.
func TestHelpExamplesWork(t *testing.T) {
	word := regexp.MustCompile(`"[^"]*"|\S+`)
	for _, cmd := range allCommands() {
		t.Chdir(t.TempDir())
		if cmd.Example == "" {
			t.Errorf("%s has no examples", cmd.Name())
		}
		for line := range strings.Lines(cmd.Example) {
			// Whatever games are installed here are not to be started.
			line, _, startsGame := strings.Cut(line, " -- ")
			if startsGame {
				line += " -- ./no-such-game"
			}
			args := word.FindAllString(line, -1)[1:]
			for i := range args {
				args[i] = strings.Trim(args[i], `"`) // cmd knows no other quotes
			}
			var stderr bytes.Buffer
			status := Main(bundled(), noDisplay, args, io.Discard, &stderr)
			lacksGame := strings.Contains(stderr.String(), "cannot start") || strings.Contains(stderr.String(), "records the game without one")
			if status == statusFailed && !lacksGame && (strings.Contains(line, " demo") || !strings.Contains(stderr.String(), "cannot read")) {
				t.Errorf("%s: %s", strings.TrimSpace(line), &stderr)
			}
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestOutputThatCannotBeWrittenIsAnError(t *testing.T) {
	var stderr bytes.Buffer
	status := Main(bundled(), noDisplay, []string{"show", "demo", "--at", "1", "--json"}, fullDisk{}, &stderr)
	if status != statusFailed || !strings.Contains(stderr.String(), "no space left") {
		t.Errorf("exit status %d, with %q", status, &stderr)
	}
}

func TestProgressIsOnlyForATerminalAndIsErased(t *testing.T) {
	var screen bytes.Buffer
	if newProgressBar(&screen).start("Running") != nil {
		t.Error("a buffer got a progress bar")
	}
	bar := &progressBar{terminal: &screen}
	bar.start("Running")(1, 2)
	if _, err := io.WriteString(bar.erasedBefore(&screen), "done"); err != nil {
		t.Fatal(err)
	}
	if !regexp.MustCompile(`Running +50%.*\r +\rdone$`).Match(screen.Bytes()) {
		t.Errorf("the terminal got %q", &screen)
	}
}

func TestTableAlignsWideTextAndDisarmsEscapes(t *testing.T) {
	var out bytes.Buffer
	table{{"敵", "1"}, {"a\nb", "\x1b[2J"}}.print(&out, "")
	if want := "敵    1\n" + `a\nb  \x1b[2J` + "\n"; out.String() != want {
		t.Errorf("got\n%swant\n%s", &out, want)
	}
}
