package copier

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/seriesops/pulumi-influxdb/provider/internal/cli"
	"github.com/seriesops/pulumi-influxdb/terraform/shim/transfer"
)

func number(n int64) string { return message.NewPrinter(language.English).Sprint(n) }

func values(n int64) string {
	if n == 1 {
		return "1 value"
	}
	return number(n) + " values"
}

func writeText(out io.Writer, end ending) error {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "SOURCE\tTARGET\tPOINTS\tVALUES\tWRITTEN\tSKIPPED\tRESULT")
	for _, r := range end.results {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t%s\n", cli.OneLine(r.Source), cli.OneLine(r.Target),
			number(r.Points), number(r.Values), number(r.Written), number(r.Skipped), outcomes[r.Outcome()].name)
	}
	table.Flush()
	for _, result := range end.results {
		for _, lines := range details(result) {
			fmt.Fprintf(&text, "\n%s\n", cli.OneLine(lines[0]))
			for _, line := range lines[1:] {
				fmt.Fprintf(&text, "  %s\n", cli.OneLine(line))
			}
		}
	}
	fmt.Fprintf(&text, "\n%s\n", closing(end))
	_, err := io.WriteString(out, text.String())
	return err
}

// details has a paragraph of lines for each thing that is amiss.
func details(r transfer.Result) (paragraphs [][]string) {
	subject := func(measurement string) string {
		if measurement == "" {
			return r.Source
		}
		return fmt.Sprintf("%s, measurement %q", r.Source, measurement)
	}
	for _, obstacle := range r.Obstacles {
		paragraphs = append(paragraphs, []string{
			subject(obstacle.Measurement) + ": " + obstacle.Problem + ".",
			"Remedy: " + obstacle.Remedy + ".",
		})
	}
	for _, difference := range r.Differences {
		paragraphs = append(paragraphs, describe(subject(difference.Measurement), difference))
	}
	for _, unread := range r.Unread {
		paragraphs = append(paragraphs, []string{subject(unread.Measurement) + ": not compared.", reword(unread.Err)})
	}
	return paragraphs
}

func describe(subject string, d transfer.Difference) []string {
	var counts []string
	if d.Missing > 0 {
		counts = append(counts, values(d.Missing)+" missing")
	}
	if d.Changed > 0 {
		counts = append(counts, values(d.Changed)+" different")
	}
	span := "at " + d.First.Format(time.RFC3339Nano)
	if d.Last.After(d.First) {
		span = fmt.Sprintf("from %s to %s", d.First.Format(time.RFC3339Nano), d.Last.Format(time.RFC3339Nano))
	}
	found := "nothing"
	if d.Found != "" {
		found = d.Found
	}
	lines := []string{
		fmt.Sprintf("%s: %s in the target, %s.", subject, strings.Join(counts, " and "), span),
		"The first in the source is: " + d.Point,
		"The target has: " + found,
	}
	if d.Reason != "" {
		lines = append(lines, "Cause: "+d.Reason)
	}
	return lines
}

func closing(end ending) string {
	var skipped, missing, changed int64
	started := false
	for _, r := range end.results {
		skipped += r.Skipped
		started = started || r.Started
		for _, d := range r.Differences {
			missing += d.Missing
			changed += d.Changed
		}
	}
	switch outcome := end.outcome(); {
	case !started:
		return "Nothing was written: the target cannot hold all of the source's points. Apply a remedy for each " +
			"problem above, and run the command again."
	case outcome == transfer.Equal:
		return equalSentence(end, skipped)
	case outcome == transfer.NotCompared:
		return "NOT VERIFIED: some points could not be read, so they may be missing from the target. Keep the source."
	}
	advice := "NOT EQUAL. Keep the source."
	if missing > 0 && end.request.Verify {
		advice += " Run the command without --verify to copy what is missing."
	}
	if changed > 0 && !end.request.Overwrite {
		advice += " With --overwrite the source's values replace those that differ."
	}
	return advice
}

func equalSentence(end ending, skipped int64) string {
	r := end.request
	scope := ""
	if !r.Start.IsZero() {
		scope += " from " + r.Start.UTC().Format(time.RFC3339Nano)
	}
	if !r.Stop.IsZero() {
		scope += " before " + r.Stop.UTC().Format(time.RFC3339Nano)
	}
	var exceptions []string
	if skipped > 0 {
		exceptions = append(exceptions, values(skipped))
	}
	if len(r.SkipMeasurements) > 0 {
		exceptions = append(exceptions, "the measurements")
	}
	but := ""
	if len(exceptions) > 0 {
		but = ", except for " + strings.Join(exceptions, " and ") + " that the options skip"
	}
	return fmt.Sprintf("Equal: every point of the source%s is in the target%s. It took %s.",
		scope, but, end.took.Round(100*time.Millisecond))
}
