package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/internal/text"
)

func findingsText(n int) string {
	if n == 0 {
		return "no findings"
	}
	return text.Count(n, "finding")
}

func mutedText(n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(", and %d muted", n)
}

// printChecked lists the bugs, or with each what every check saw.
func (in *invocation) printChecked(file *checkedFile, each bool) {
	if in.json {
		return
	}
	findings, hints := file.Findings, file.Hints
	if !each {
		findings, hints = file.Bugs()
	}
	count := findingsText(len(findings) + file.Omitted)
	if len(hints) > 0 {
		count += " and " + text.Count(len(hints), "hint")
	}
	fmt.Fprintf(in.out, "%s: %s from %s%s\n", file.title(), count, text.Count(len(file.Checks)-len(file.Skipped), "check"), mutedText(len(file.Muted)))
	for _, d := range file.doubts {
		fmt.Fprintf(in.out, "  failed: %s\n", text.Clean(d.message))
	}
	for _, warning := range file.Warnings {
		fmt.Fprintf(in.out, "  warning: %s\n", warning)
	}
	advised := map[string]bool{}
	for _, finding := range slices.Concat(findings, hints) {
		if advised[finding.Cure] {
			finding.Cure = "" // once is enough
		}
		advised[finding.Cure] = true
		in.printFinding(finding)
	}
	if file.Omitted > 0 {
		fmt.Fprintf(in.out, "  ... and %d more; only the first %d of each check are kept\n", file.Omitted, checks.MaxFindings)
	}
	for _, m := range file.Muted {
		if in.showMuted {
			fmt.Fprintf(in.out, "  muted: %s at %s\n    %s\n    Reason: %s\n", text.Clean(m.Check), text.Clean(positionText(m.Pos.Frame, m.System)), m.Message, text.Clean(m.By.Reason))
		}
	}
	in.printExcused(file.Excused)
	in.printSkipped(file.Skipped)
}

func (in *invocation) printExcused(all []checks.Excused) {
	total := 0
	for _, x := range all {
		total += x.Count
		if !in.showExcused {
			continue
		}
		fmt.Fprintf(in.out, "  excused: %s as %s, %s, first at %s\n    %s\n    Excuse: %s\n", x.Check, x.Name, text.Count(x.Count, "time"),
			text.Clean(positionText(x.First.Pos.Frame, x.First.System)), x.First.Message, x.Says)
		for _, role := range slices.Sorted(maps.Keys(x.Roles)) {
			fmt.Fprintf(in.out, "    To keep what was learnt, add this to \"roles\" in hitstop.json: %q: %q\n", text.Clean(role), x.Roles[role])
		}
	}
	if total > 0 && !in.showExcused {
		fmt.Fprintf(in.out, "  excused %d as the game's design: --excused lists them\n", total)
	}
}

func (in *invocation) printSkipped(skips []checks.Skip) {
	var lacks []string
	skipped := map[string][]string{}
	for _, skip := range skips {
		if skipped[skip.Lacks] == nil {
			lacks = append(lacks, skip.Lacks)
		}
		skipped[skip.Lacks] = append(skipped[skip.Lacks], skip.Check)
	}
	for _, lack := range lacks {
		fmt.Fprintln(in.out, text.Clean("  skipped "+strings.Join(skipped[lack], ", ")+": the recording has no "+lack))
	}
}

func (in *invocation) printFinding(f checks.Finding) {
	const mostSymptoms = 5
	tier := ""
	if f.Hint {
		tier = "hint: "
	}
	fmt.Fprintf(in.out, "  %s%s at %s%s\n    %s\n", tier, text.Clean(f.Check), text.Clean(positionText(f.Pos.Frame, f.System)), repeatsText(f), f.Message)
	if f.Source != "" {
		fmt.Fprintf(in.out, "    Source: %s\n", f.Source)
	}
	if f.Cure != "" {
		fmt.Fprintf(in.out, "    Usual fix: %s\n", f.Cure)
	}
	for _, s := range f.Symptoms[:min(len(f.Symptoms), mostSymptoms)] {
		fmt.Fprintf(in.out, "    Symptom: %s at %s\n", text.Clean(s.Check), text.Clean(positionText(s.Pos.Frame, s.System)))
	}
	if more := len(f.Symptoms) - mostSymptoms; more > 0 {
		fmt.Fprintf(in.out, "    ... and %d more symptoms\n", more)
	}
}

// repeatsText counts a bug that showed more than once, and gives the next few frames.
func repeatsText(f checks.Finding) string {
	const mostFrames = 4
	if len(f.Repeats) == 0 {
		return ""
	}
	var frames []string
	for _, again := range f.Repeats[:min(len(f.Repeats), mostFrames)] {
		frames = append(frames, fmt.Sprint(again.Pos.Frame))
	}
	if len(f.Repeats) > mostFrames {
		frames = append(frames, "...")
	}
	return fmt.Sprintf(", %d times (again at %s)", len(f.Repeats)+1, strings.Join(frames, ", "))
}
