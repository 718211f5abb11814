package cli

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hitstop-go/hitstop/inspector/internal/settings"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

// roleFlag collects --role, in canonical spelling.
type roleFlag map[string]string

func (f roleFlag) String() string { return "" }
func (f roleFlag) Type() string   { return "role" }

func (f roleFlag) Set(setting string) error {
	name, path, ok := strings.Cut(setting, "=")
	if !ok {
		return errors.New("write NAME=PATH, as in position=Body.pos")
	}
	set, err := roles.Canonical(map[string]string{name: path})
	maps.Copy(f, set)
	return err
}

// roleFlags writes some roles so that they can be pasted into a command.
func roleFlags(set map[string]string) string {
	var words []string
	for _, name := range roles.Names() {
		if setting, ok := set[name]; ok {
			words = append(words, "--role", text.ShellWord(name+"="+setting))
		}
	}
	return text.Clean(strings.Join(words, " "))
}

// readsFiles gives a command what all those have whose arguments are FILEs.
func (in *invocation) readsFiles(cmd *cobra.Command) {
	cmd.ValidArgsFunction = in.completeFiles("hsr", "jsonl", "json", "gz")
	cmd.Flags().Var(in.roles, "role", "say where meaning lives, as `NAME=PATH`, such as position=Body.pos (repeatable)")
	cmd.Flags().IntVar(&in.runNumber, "run", 0, "read run `N`, from 1, of a file in which the game starts over")
	cmd.Flags().StringVar(&in.SettingsFile, "settings", "", "use the settings in `FILE`, or "+settings.None+", in place of the nearest "+settings.FileName)
	complete(cmd, "role", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		names := slices.Clone(roles.Names())
		for i := range names {
			names[i] += "="
		}
		return names, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	})
}

// A frameFlag is a frame's number, if one was given.
type frameFlag struct {
	frame int64
	given bool
}

func (f *frameFlag) String() string { return "" }
func (f *frameFlag) Type() string   { return "frame" }

func (f *frameFlag) Set(number string) (err error) {
	// Base 10, where pflag would read 010 as 8.
	if f.frame, err = strconv.ParseInt(number, 10, 64); err != nil || f.frame > tape.MaxFrame || f.frame < -tape.MaxFrame {
		return errors.New("it is not a frame number")
	}
	f.given = true
	return nil
}

// rangeFlags are --from and --to.
type rangeFlags struct{ from, to frameFlag }

func (f *rangeFlags) add(cmd *cobra.Command) {
	cmd.Flags().Var(&f.from, "from", "start at frame `N`")
	cmd.Flags().Var(&f.to, "to", "stop after frame `N`")
}

func (f *rangeFlags) given() bool { return f.from.given || f.to.given }

// within returns the frames that were asked for and that the recording has.
func (f *rangeFlags) within(r *tape.Recording) (tape.Range, error) {
	all, _ := r.Frames()
	frames := all
	if f.from.given {
		frames.From = max(f.from.frame, all.From)
	}
	if f.to.given {
		frames.To = min(f.to.frame, all.To)
	}
	switch {
	case f.from.given && f.to.given && f.from.frame > f.to.frame:
		return frames, fmt.Errorf("--from %d is after --to %d", f.from.frame, f.to.frame)
	case frames.From > frames.To:
		return frames, fmt.Errorf("none of those frames is in the recording, which has %v", all)
	}
	return frames, nil
}

// An amountFlag is a number that is finite and not negative.
type amountFlag float64

func (f *amountFlag) String() string { return strconv.FormatFloat(float64(*f), 'g', -1, 64) }
func (f *amountFlag) Type() string   { return "number" }

func (f *amountFlag) Set(number string) error {
	x, err := strconv.ParseFloat(number, 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) || x < 0 {
		return errors.New("it must be a number, 0 or more")
	}
	*f = amountFlag(x)
	return nil
}

// switchFlags are --rule, --disable and --enable, which change how a game runs.
type switchFlags struct{ rules, disable, enable []string }

func (f *switchFlags) add(in *invocation, cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&f.rules, "rule", nil, "switch on the optional rule `NAME`, or off with NAME=off (repeatable)")
	cmd.Flags().StringSliceVar(&f.disable, "disable", nil, "switch off `SYSTEM` (repeatable)")
	cmd.Flags().StringSliceVar(&f.enable, "enable", nil, "switch `SYSTEM` back on (repeatable)")
	complete(cmd, "rule", completeWords(in.ruleNames))
	complete(cmd, "disable", completeWords(in.systemNames))
	complete(cmd, "enable", completeWords(in.systemNames))
}

func (f *switchFlags) edits() (edits []target.Edit, err error) {
	for _, rule := range f.rules {
		name, state, hasState := strings.Cut(rule, "=")
		on := !hasState || text.Match(state, []string{"on", "true", "1"}) >= 0
		if !on && text.Match(state, []string{"off", "false", "0"}) < 0 {
			return nil, fmt.Errorf("--rule %s: write NAME, NAME=on or NAME=off", text.Quote(rule))
		}
		edits = append(edits, target.SwitchRule{Name: name, On: on})
	}
	for _, name := range f.enable {
		edits = append(edits, target.SwitchSystem{Name: name, On: true})
	}
	for _, name := range f.disable {
		edits = append(edits, target.SwitchSystem{Name: name})
	}
	return edits, nil
}
