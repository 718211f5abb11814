package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

func complete(cmd *cobra.Command, flag string, offer cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(flag, offer); err != nil {
		panic(err) // the flag's name is misspelt in this package
	}
}

func completeWords(words func() []string) cobra.CompletionFunc {
	return func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return words(), cobra.ShellCompDirectiveNoFileComp
	}
}

// completeFiles offers files with these extensions, or the gallery once its prefix is typed.
func (in *invocation) completeFiles(extensions ...string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		if !strings.HasPrefix(typed, galleryPrefix) {
			return extensions, cobra.ShellCompDirectiveFilterFileExt
		}
		var items []string
		for _, item := range in.Gallery {
			items = append(items, cobra.CompletionWithDesc(galleryPrefix+item.Name, item.About))
		}
		return items, cobra.ShellCompDirectiveNoFileComp
	}
}

func (in *invocation) ruleNames() (names []string) {
	in.withEmptyRun(func(c *tape.Cursor) {
		for _, rule := range target.SetupFrom(c.Get(value.World, target.SetupResource)).Rules {
			names = append(names, rule.Name)
		}
	})
	return names
}

func (in *invocation) systemNames() (names []string) {
	in.withEmptyRun(func(c *tape.Cursor) { names = c.Recording().Meta().SystemNames() })
	return names
}

// withEmptyRun calls look on a recording of the game with nothing in it, if one can be made.
func (in *invocation) withEmptyRun(look func(*tape.Cursor)) {
	if in.Game == nil {
		return
	}
	r, _ := debugger.EmptyRun(context.Background(), in.Game)
	if r == nil {
		return
	}
	defer release(r)
	if c := r.Cursor(); c.Next() {
		look(c)
	}
}
