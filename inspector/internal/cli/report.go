package cli

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"html/template"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/page"
	"github.com/hitstop-go/hitstop/internal/outfile"
	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

//go:embed report.html
var indexLayout string

// A reportRow is a file in a report. One that failed has its bugs, and a page if its run could be read.
type reportRow struct {
	Title, Page, Failure, Command string
	Bugs                          []checks.Finding
}

// prepareReport refuses a folder in which the report would replace something of the user's.
func (in *invocation) prepareReport(dir string) error {
	if dir == "" {
		return nil
	}
	return cmp.Or(in.mayWrite(filepath.Join(dir, "index.html"), source.Page), in.mayWrite(filepath.Join(dir, "summary.md"), source.Report))
}

// addPage writes a page for a run that failed. Of a long run it takes the frames round the failure.
func (in *invocation) addPage(ctx context.Context, run *debugger.File, file *checkedFile) error {
	dir := file.reportDir
	if dir == "" || len(file.Findings) == 0 && file.failure() == "" {
		return nil
	}
	in.pages++
	base := filepath.Base(file.name)
	name := fmt.Sprintf("%d-%s%s", in.pages, strings.TrimSuffix(base, filepath.Ext(base)), pageExtension)
	if err := in.mayWrite(filepath.Join(dir, name), source.Page); err != nil {
		return err
	}
	options := page.Options{Title: base, Findings: slices.Concat(file.Bugs()), Note: file.failure()}
	options.Frames, _ = run.Frames()
	focus := options.Frames.To
	if len(file.Findings) > 0 {
		focus = options.Findings[0].Pos.Frame
	} else {
		options.At = new(tape.EndOf(focus))
	}
	const shrinkage = 4
	for reach := options.Frames.To - options.Frames.From; ; reach /= shrinkage {
		options.Frames = tape.Range{From: focus - reach, To: focus + reach}
		err := outfile.Write(filepath.Join(dir, name), func(out io.Writer) error {
			return run.Ask().WritePage(ctx, out, options, in.bar.start("Writing "+name))
		})
		if err == nil {
			file.page = name
		}
		if !errors.Is(err, page.ErrTooLarge) || reach == 0 {
			return err
		}
	}
}

func (in *invocation) writeReport(dir string, files []checkedFile) error {
	var failed []reportRow
	for _, file := range files {
		row := reportRow{Title: file.title(), Page: file.page, Failure: text.Clean(file.failure())}
		row.Bugs, _ = file.Bugs()
		if file.page != "" {
			row.Command = in.commandLine(filepath.Join(dir, file.page))
		}
		if file.page != "" && len(row.Bugs) > 0 {
			row.Command += fmt.Sprintf(" --at %d", row.Bugs[0].Pos.Frame)
		}
		if len(row.Bugs) > 0 || row.Failure != "" {
			failed = append(failed, row)
		}
	}
	headline := fmt.Sprintf("Hitstop: %d of %s failed", len(failed), text.Count(len(files), "run"))
	if len(failed) == 0 {
		headline = fmt.Sprintf("Hitstop: %s passed", text.Count(len(files), "run"))
	}
	index, err := template.New("index").Parse(indexLayout)
	if err != nil {
		return err
	}
	return errors.Join(outfile.WriteBytes(filepath.Join(dir, "summary.md"), summaryOf(headline, failed)),
		outfile.Write(filepath.Join(dir, "index.html"), func(out io.Writer) error {
			return index.Execute(out, struct {
				Headline string
				Style    template.CSS
				Rows     []reportRow
			}{headline, page.Style(), failed})
		}))
}

// Address is Page as a link needs it.
func (r reportRow) Address() string { return url.PathEscape(r.Page) }

func summaryOf(headline string, rows []reportRow) []byte {
	summary := fmt.Appendf(nil, "%s## %s\n", source.SummaryMark, headline)
	for _, row := range rows {
		summary = fmt.Appendf(summary, "\n### %s\n\n", markdownCode(row.Title))
		if row.Failure != "" {
			summary = fmt.Appendf(summary, "- %s\n", markdownCode(row.Failure))
		}
		for _, f := range row.Bugs {
			summary = fmt.Appendf(summary, "- %s in frame %d%s: %s", markdownCode(f.Check), f.Pos.Frame, repeatsText(f), markdownCode(f.Message))
			if f.Source != "" {
				summary = fmt.Appendf(summary, "\n  Source: %s", markdownCode(f.Source))
			}
			summary = append(summary, '\n')
		}
		if row.Page != "" {
			summary = fmt.Appendf(summary, "\nOpen %s in a browser, or run %s\n", markdownCode(row.Page), markdownCode(row.Command))
		}
	}
	return summary
}

// markdownCode makes a code span, in which a label such as @boss or #7 is neither markup nor a link to a person or an issue.
func markdownCode(s string) string {
	s, fence := text.Clean(s), "`"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	if fence != "`" {
		s = " " + s + " "
	}
	return fence + s + fence
}
