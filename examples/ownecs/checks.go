package main

import (
	"fmt"
	"math"

	"github.com/hitstop-go/hitstop/inspector/check"
	"github.com/hitstop-go/hitstop/replay"
)

// speedLimit is about the most that the yard's fences can stop.
const speedLimit = 600

var checks = []check.Check{{
	Name:  "overspeed",
	Finds: "A system makes something faster than the fences can stop.",
	Cure:  "Bound the force: an inverse square has no limit near its centre.",
	New:   func() func(*replay.Moment, check.Report) { return overspeed },
}}

func overspeed(now *replay.Moment, report check.Report) {
	for _, id := range now.Changed("Velocity") {
		x, y, _ := now.Get(id, "Velocity.linear").Vector()
		if speed := math.Hypot(x, y); speed > speedLimit {
			report(fmt.Sprintf("%s set the speed of #%v to %.0f, over the limit of %d.", now.System(), id, speed, speedLimit), id)
		}
	}
}
