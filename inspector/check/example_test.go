package check_test

import (
	"context"
	"fmt"
	"log"

	"github.com/hitstop-go/hitstop/inspector/check"
	"github.com/hitstop-go/hitstop/replay"
)

func Example() {
	overheal := check.Check{
		Name: "overheal", Finds: "Health rises above 100.", Cure: "Clamp it when healing.",
		New: func() func(*replay.Moment, check.Report) {
			return func(now *replay.Moment, report check.Report) {
				for _, id := range now.Changed("Health") {
					if hp, _ := now.Get(id, "Health.hp").Float(); hp > 100 {
						report(fmt.Sprintf("It has %g hp.", hp), id)
					}
				}
			}
		},
	}

	recording, err := replay.Open("testdata/potion.jsonl")
	if err != nil {
		log.Fatal(err)
	}
	defer recording.Close() //nolint:errcheck // it is only read
	findings, err := check.Run(context.Background(), recording, check.Options{Custom: []check.Check{overheal}})
	if err != nil {
		fmt.Println(err)
	}
	for _, f := range findings {
		fmt.Println(f.Check, "in frame", f.Frame, "by", f.System, "on", f.Entities)
	}
	// Output:
	// overheal in frame 2 by Drink on [1]
	// non-finite in frame 4 by Poison on [1]
}
