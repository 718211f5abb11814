package cli

import (
	"encoding/xml"
	"fmt"
	"io"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/internal/outfile"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

type checkReport struct {
	Findings []findingReport `json:"findings"`
	Hints    []findingReport `json:"hints"`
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
	// SymptomOf names the check that leads this finding's episode, if another does.
	SymptomOf string `json:"symptomOf,omitempty"`
}

type skipReport struct {
	Check string `json:"check"`
	Lacks string `json:"lacks"`
	File  string `json:"file"`
}

type fileReport struct {
	File     string       `json:"file"`
	Findings int          `json:"findings"`
	Omitted  int          `json:"omitted"`
	Damaged  []tape.Range `json:"damaged"`
	Warnings []string     `json:"warnings,omitempty"`
	Error    string       `json:"error,omitempty"`
}

func findingReportOf(f checks.Finding, file string) findingReport {
	return findingReport{f.Check, f.Pos.Frame, f.System, idStrings(f.Entities), f.Message, f.Cure, file, f.SymptomOf}
}

func checkReportOf(files []checkedFile) checkReport {
	report := checkReport{Findings: []findingReport{}, Hints: []findingReport{}, Skipped: []skipReport{}}
	for _, file := range files {
		for _, finding := range file.Findings {
			report.Findings = append(report.Findings, findingReportOf(finding, file.name))
		}
		for _, hint := range file.Hints {
			report.Hints = append(report.Hints, findingReportOf(hint, file.name))
		}
		for _, skip := range file.Skipped {
			report.Skipped = append(report.Skipped, skipReport{skip.Check, skip.Lacks, file.name})
		}
		report.Files = append(report.Files, fileReport{file.name, len(file.Findings), file.Omitted, listed(file.damaged), file.Warnings, file.fault})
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
	}
	junitCounts struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
		Errors   int `xml:"errors,attr"`
	}
	junitCase struct {
		Name    string     `xml:"name,attr"`
		Class   string     `xml:"classname,attr"`
		Failure *junitNote `xml:"failure"`
		Error   *junitNote `xml:"error"`
		Skipped *junitNote `xml:"skipped"`
	}
	junitNote struct {
		Message string `xml:"message,attr"`
		Body    []byte `xml:",chardata"`
	}
)

func writeJUnit(path string, files []checkedFile) error {
	var all junitSuites
	for _, file := range files {
		suite := junitSuiteOf(file)
		all.Suites = append(all.Suites, suite)
		all.junitCounts = junitCounts{all.Tests + suite.Tests, all.Failures + suite.Failures, all.Errors + suite.Errors}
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

func junitSuiteOf(file checkedFile) junitSuite {
	suite := junitSuite{Name: text.Clean(file.name)}
	for _, check := range file.Checks {
		test := junitCase{Name: check, Class: suite.Name, Failure: junitFailure(file.Findings, check)}
		if test.Failure != nil {
			suite.Failures++
		} else if i := slices.IndexFunc(file.Skipped, func(s checks.Skip) bool { return s.Check == check }); i >= 0 {
			test.Skipped = &junitNote{Message: "The recording has no " + file.Skipped[i].Lacks}
			suite.Skipped++
		}
		suite.Cases = append(suite.Cases, test)
	}
	if file.fault != "" {
		suite.Cases = append(suite.Cases, junitCase{Name: "read", Class: suite.Name, Error: &junitNote{Message: text.Clean(file.fault)}})
		suite.Errors++
	}
	suite.Tests = len(suite.Cases)
	return suite
}

func junitFailure(findings []checks.Finding, check string) (note *junitNote) {
	for _, f := range findings {
		if f.Check != check {
			continue
		}
		if note == nil {
			note = &junitNote{Message: f.Message, Body: fmt.Appendf(nil, "Usual cure: %s\n", f.Cure)}
		}
		note.Body = fmt.Appendf(note.Body, "%s: %s\n", text.Clean(positionText(f.Pos.Frame, f.System)), f.Message)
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
