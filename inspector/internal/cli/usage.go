package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hitstop-go/hitstop/internal/text"
)

// examples lays out command lines for a help text.
func (in *invocation) examples(lines ...string) string {
	prefix := "  " + text.ShellWord(in.Name) + " "
	return prefix + strings.Join(lines, "\n"+prefix)
}

// commandLine writes a command that can be pasted into a shell.
func (in *invocation) commandLine(args ...string) string {
	line := text.ShellWord(in.Name)
	for _, arg := range args {
		line += " " + text.ShellWord(arg)
	}
	return line
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nusage: %s (see --help)", err, strings.TrimSuffix(cmd.UseLine(), " [flags]"))
}

// takes checks that a command has the named arguments. A last name that ends in "..." may repeat.
func takes(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < len(names):
			return usageError(cmd, fmt.Errorf("%s is missing", strings.TrimSuffix(names[len(args)], "...")))
		case len(args) > len(names) && !strings.HasSuffix(names[len(names)-1], "..."):
			return usageError(cmd, fmt.Errorf("unexpected argument %s", text.Quote(args[len(names)])))
		}
		return nil
	}
}

// needs checks that some flags are given, and are not empty.
func needs(flags ...string) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, _ []string) error {
		for _, name := range flags {
			if flag := cmd.Flag(name); flag.Value.String() == "" {
				placeholder, _ := pflag.UnquoteUsage(flag)
				if flag.Shorthand != "" {
					return usageError(cmd, fmt.Errorf("-%s %s is missing", flag.Shorthand, placeholder))
				}
				return usageError(cmd, fmt.Errorf("--%s %s is missing", name, placeholder))
			}
		}
		return nil
	}
}

// flagError offers the nearest flag to a mistyped one.
func flagError(cmd *cobra.Command, err error) error {
	if unknown := (*pflag.NotExistError)(nil); errors.As(err, &unknown) && unknown.GetSpecifiedShortnames() == "" {
		var names []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
		err = text.Unknown("flag", "--"+unknown.GetSpecifiedName(), names)
	}
	return usageError(cmd, err)
}

// mistypedCommand tells a misspelt command from a FILE to open, before its flags can confuse the matter.
func (in *invocation) mistypedCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 || strings.ContainsAny(args[0], `-_.:/\`) || args[0] == demoName || exists(args[0]) {
		return nil
	}
	names := []string{"help", "completion"}
	for _, cmd := range root.Commands() {
		names = append(names, cmd.Name())
	}
	if i := text.Match(args[0], names); i >= 0 && names[i] == args[0] {
		return nil
	}
	return fmt.Errorf("%w, and no file has that name", text.Unknown("command", args[0], names))
}
