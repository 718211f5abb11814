package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hitstop-go/hitstop/inspector/internal/program"
)

func (in *invocation) rootCommand() *cobra.Command {
	var request program.WindowRequest
	cmd := &cobra.Command{
		Use:   in.Name + " [FILE] [-- COMMAND...]",
		Short: "A time-travel debugger for 2D ECS games",
		Long: `A time-travel debugger for 2D ECS games. With no command it opens the window,
on FILE or else on the demo.

FILE is a recording (.hsr), a trace (.jsonl) or a scene (.json), which is run
first. The word demo, and gallery:NAME, stand for those that are built in.

After --, COMMAND starts a game with an adapter, which the window can then pause,
step, edit and run again. With a FILE too, the game starts only to run that again.

Exit status: 0 fine; 1 findings, a difference, or damage in the file;
2 bad usage or unreadable input.`,
		Example: in.examples("game.hsr --at 212:Collision --entity player", "-- love .", "--listen", "--follow running.jsonl",
			"before.hsr --compare after.hsr", "check demo"),
		Version: in.Version,
		Args: func(cmd *cobra.Command, args []string) (err error) {
			if args, request.Link.Command, err = splitAtDash(cmd, args, false); err != nil {
				return err
			}
			switch {
			case request.Link.Listen && len(request.Link.Command) > 0:
				return usageError(cmd, errors.New("give either --listen or a COMMAND, not both"))
			case request.Follow && request.Link.Wanted():
				return usageError(cmd, errors.New("a linked game is followed already, so leave out --follow"))
			case len(args) > 0:
				request.Path = args[0]
			case !request.Follow:
				return nil
			}
			return takes("FILE")(cmd, args)
		},
		RunE: func(cmd *cobra.Command, _ []string) error { return in.openWindow(cmd, request) },
	}
	// The name is the binary's, and cobra would take a space in it for the start of the arguments.
	cmd.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: in.Name}
	cmd.Flags().BoolVar(&request.Follow, "follow", false, "watch FILE grow while a game writes it")
	cmd.Flags().BoolVar(&request.Link.Listen, "listen", false, "wait for a game that is started from its editor or a browser")
	addTimeoutFlag(cmd, &request.Link)
	cmd.Flags().StringVar(&request.At, "at", "", "open at "+atUsage)
	cmd.Flags().StringVar(&request.Entity, "entity", "", "select `ENTITY`, an id or a label")
	cmd.Flags().StringVar(&request.Compare, "compare", "", "draw `FILE` over the first, as ghosts")
	in.readsFiles(cmd)
	return cmd
}

// openWindow leaves signals to the window, which has a recording to look after.
func (in *invocation) openWindow(cmd *cobra.Command, request program.WindowRequest) error {
	name := request.Path
	var err error
	if request.Example, err = in.builtIn(name); err != nil {
		return err
	}
	if request.CompareExample, err = in.builtIn(request.Compare); err != nil {
		return err
	}
	if name == "" && !request.Link.Wanted() {
		request.Example = in.Demo
	}
	request.Roles, request.Run, request.Link.Output = in.roles, in.runNumber, in.stderr
	err = in.window(in.Program, request)
	if !errors.Is(err, program.ErrNoDisplay) && !errors.Is(err, program.ErrNoWindow) {
		return err
	}
	if request.Link.Wanted() {
		return fmt.Errorf("%w; %s records the game without one", err, in.commandLine("run -o OUT -- COMMAND"))
	}
	in.tell(err.Error())
	if name == "" && in.Demo.Data == nil {
		fmt.Fprintf(in.out, "Every command works without a window: see %s\n", in.commandLine("--help"))
		return nil
	}
	return interruptible(func(ctx context.Context, _ []string) error { return in.summarise(ctx, name) })(cmd, nil)
}
