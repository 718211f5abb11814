package cli

import (
	"encoding/xml"
	"fmt"
	"io"
	"regexp"
	"slices"
	"time"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/internal/outfile"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

type checkReport struct {
	Findings []findingReport `json:"findings"`
	Hints    []findingReport `json:"hints"`
	Muted    []mutedReport   `json:"muted"`
	Excused  []excusedReport `json:"excused"`
	Skipped  []skipReport    `json:"skipped"`
	Files    []fileReport    `json:"files"`
}

type findingReport struct {
	Check    string   `json:"check"`
	Frame    int64    `json:"frame"`
	System   string   `json:"system"`
	Entities []string `json:"entities"`
	Message  string   `json:"message"`
	Cure     string   `json:"cure"`
	File     string   `json:"file"`
	// Run is given if the file holds several.
	Run int `json:"run,omitempty"`
	// SymptomOf names the check that leads this finding's episode, if another does.
	SymptomOf string `json:"symptomOf,omitempty"`
	Source    string `json:"source"`
	// RepeatOf is the frame of the first finding of the same bug, if this is a later one.
	RepeatOf *int64 `json:"repeatOf,omitempty"`
}

type excusedReport struct {
	Check  string `json:"check"`
	Excuse string `json:"excuse"`
	Count  int    `json:"count"`
	// Frame and Message are those of the first that it let pass.
	Frame   int64             `json:"frame"`
	Message string            `json:"message"`
	Reason  string            `json:"reason"`
	Roles   map[string]string `json:"roles,omitempty"`
	File    string            `json:"file"`
	Run     int               `json:"run,omitempty"`
}

type mutedReport struct {
	findingReport
	Reason string `json:"reason"`
}

type skipReport struct {
	Check string `json:"check"`
	Lacks string `json:"lacks"`
	File  string `json:"file"`
}

type fileReport struct {
	File     string       `json:"file"`
	Run      int          `json:"run,omitempty"`
	Findings int          `json:"findings"`
	Muted    int          `json:"muted"`
	Omitted  int          `json:"omitted"`
	Damaged  []tape.Range `json:"damaged"`
	Warnings []string     `json:"warnings,omitempty"`
	Error    string       `json:"error,omitempty"`
}

func findingReportOf(f checks.Finding, file string) findingReport {
	return findingReport{f.Check, f.Pos.Frame, f.System, idStrings(f.Entities), f.Message, f.Cure, file, 0, f.SymptomOf, f.Source, f.RepeatOf}
}

func checkReportOf(files []checkedFile) checkReport {
	report := checkReport{Findings: []findingReport{}, Hints: []findingReport{}, Muted: []mutedReport{}, Excused: []excusedReport{}, Skipped: []skipReport{}}
	for _, file := range files {
		reportOf := func(f checks.Finding) findingReport {
			r := findingReportOf(f, file.name)
			r.Run = file.run
			return r
		}
		for _, m := range file.Muted {
			report.Muted = append(report.Muted, mutedReport{reportOf(m.Finding), m.By.Reason})
		}
		for _, finding := range file.Findings {
			report.Findings = append(report.Findings, reportOf(finding))
		}
		for _, hint := range file.Hints {
			report.Hints = append(report.Hints, reportOf(hint))
		}
		for _, x := range file.Excused {
			report.Excused = append(report.Excused, excusedReport{x.Check, x.Name, x.Count, x.First.Pos.Frame, x.First.Message, x.Says, x.Roles, file.name, file.run})
		}
		for _, skip := range file.Skipped {
			report.Skipped = append(report.Skipped, skipReport{skip.Check, skip.Lacks, file.name})
		}
		report.Files = append(report.Files, fileReport{file.name, file.run, len(file.Findings), len(file.Muted), file.Omitted, listed(file.damaged), file.Warnings, file.failure()})
	}
	return report
}

// In JUnit's terms each file is a suite, and each check a test case.
type (
	junitSuites struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suites []junitSuite `xml:"testsuite"`
	}
	junitSuite struct {
		Name string `xml:"name,attr"`
		junitCounts
		Skipped int         `xml:"skipped,attr"`
		Cases   []junitCase `xml:"testcase"`
		Output  string      `xml:"system-out,omitempty"`
	}
	junitCounts struct {
		Tests    int     `xml:"tests,attr"`
		Failures int     `xml:"failures,attr"`
		Errors   int     `xml:"errors,attr"`
		Time     seconds `xml:"time,attr"`
	}
	junitCase struct {
		Name    string     `xml:"name,attr"`
		Class   string     `xml:"classname,attr"`
		File    string     `xml:"file,attr,omitempty"`
		Line    string     `xml:"line,attr,omitempty"`
		Time    seconds    `xml:"time,attr"`
		Failure *junitNote `xml:"failure"`
		Error   *junitNote `xml:"error"`
		Skipped *junitNote `xml:"skipped"`
	}
	junitNote struct {
		Message string `xml:"message,attr"`
		Body    []byte `xml:",chardata"`
	}
)

// seconds are written with no exponent, which JUnit's readers do not take.
type seconds time.Duration

func (s seconds) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%.3f", time.Duration(s).Seconds()), nil
}

func writeJUnit(path string, files []checkedFile) error {
	var all junitSuites
	listed := map[checks.Skip]bool{}
	for _, file := range files {
		suite := junitSuiteOf(file, listed)
		all.Suites = append(all.Suites, suite)
		all.junitCounts = junitCounts{all.Tests + suite.Tests, all.Failures + suite.Failures, all.Errors + suite.Errors, all.Time + suite.Time}
	}
	document, err := xml.MarshalIndent(all, "", "  ")
	if err != nil {
		return err
	}
	return outfile.Write(path, func(out io.Writer) error {
		_, err := fmt.Fprintf(out, "%s%s\n", xml.Header, document)
		return err
	})
}

// junitSuiteOf leaves out a skipped check that is already listed, for the same reason, in an earlier suite.
func junitSuiteOf(file checkedFile, listed map[checks.Skip]bool) junitSuite {
	suite := junitSuite{Name: file.title()}
	for _, check := range file.Checks {
		test := junitCase{Name: check, Class: suite.Name, Failure: junitFailure(file.Findings, check)}
		if test.Failure != nil {
			test.File, test.Line = sourceLine(file.Findings, check)
			suite.Failures++
		} else if i := slices.IndexFunc(file.Skipped, func(s checks.Skip) bool { return s.Check == check }); i >= 0 {
			if listed[file.Skipped[i]] {
				continue
			}
			listed[file.Skipped[i]] = true
			test.Skipped = &junitNote{Message: "The recording has no " + file.Skipped[i].Lacks}
			suite.Skipped++
		}
		suite.Cases = append(suite.Cases, test)
	}
	if file.fault != "" {
		suite.Cases = append(suite.Cases, junitCase{Name: "read", Class: suite.Name, Error: &junitNote{Message: text.Clean(file.fault)}})
		suite.Errors++
	}
	for _, name := range []string{crashDoubt, adapterDoubt, replayDoubt, assertDoubt} {
		if note := junitDoubts(file.doubts, name); note != nil {
			suite.Cases = append(suite.Cases, junitCase{Name: name, Class: suite.Name, Failure: note})
			suite.Failures++
		}
	}
	for _, warning := range file.Warnings {
		suite.Output += "warning: " + text.Clean(warning) + "\n"
	}
	suite.Tests, suite.Time = len(suite.Cases), seconds(file.took)
	for i := range suite.Cases {
		suite.Cases[i].Time = suite.Time / seconds(suite.Tests) // the checks share one pass
	}
	return suite
}

// sourceForm takes the file and the line from a source such as "res://player.gd:41 (function)".
var sourceForm = regexp.MustCompile(`^(?:\w{2,}://)?(.+?):(\d+)`)

// sourceLine gives the place of a check's first finding that has one.
func sourceLine(findings []checks.Finding, check string) (file, line string) {
	for _, f := range findings {
		if parts := sourceForm.FindStringSubmatch(f.Source); parts != nil && f.Check == check {
			return parts[1], parts[2]
		}
	}
	return "", ""
}

func junitDoubts(doubts []doubt, name string) (note *junitNote) {
	for _, d := range doubts {
		if d.name != name {
			continue
		}
		if note == nil {
			note = &junitNote{Message: text.Clean(d.message)}
		}
		note.Body = fmt.Appendf(note.Body, "%s\n", text.Clean(d.message))
	}
	return note
}

func junitFailure(findings []checks.Finding, check string) (note *junitNote) {
	for _, f := range checks.FoldRepeats(findings) {
		if f.Check != check {
			continue
		}
		if note == nil {
			note = &junitNote{Message: f.Message, Body: fmt.Appendf(nil, "Usual fix: %s\n", f.Cure)}
		}
		note.Body = fmt.Appendf(note.Body, "%s%s: %s\n", text.Clean(positionText(f.Pos.Frame, f.System)), repeatsText(f), f.Message)
	}
	return note
}

func idStrings(ids []value.ID) []string {
	words := make([]string, len(ids))
	for i, id := range ids {
		words[i] = id.String()
	}
	return words
}
