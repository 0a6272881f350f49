// Package check is the command influxdb-check: it reads an engine's plan, has it reviewed, and prints the findings.
package check

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/seriesops/pulumi-influxdb/provider/internal/cli"
	"github.com/seriesops/pulumi-influxdb/terraform/shim/review"
)

const (
	exitClean = iota
	exitFailed
	exitUsage
	exitWarned
	exitHarm
)

// Run takes the command's arguments and returns its exit status.
func Run(ctx context.Context, version string, arguments []string, stdin io.Reader, stdout, stderr io.Writer) int {
	fail := func(status int, err error) int {
		fmt.Fprintf(stderr, "error: %s\n", cli.Printable(err.Error()))
		if status == exitUsage {
			fmt.Fprintln(stderr, "Run influxdb-check --help for the options.")
		}
		return status
	}
	options, err := parseOptions(arguments, stderr)
	switch {
	case errors.Is(err, flag.ErrHelp):
		return exitClean
	case err != nil:
		return fail(exitUsage, err)
	case options.showVersion:
		fmt.Fprintln(stdout, version)
		return exitClean
	}
	p, err := readPlan(stdin)
	if err != nil {
		return fail(exitFailed, err)
	}
	if options.request.Health {
		p.addUnchanged()
	}
	allowed, err := p.resolve(options, stderr)
	if err != nil {
		return fail(exitUsage, err)
	}
	options.request.UserAgent = "influxdb-check/" + version
	findings, err := reviewShowingProgress(ctx, p.Plan, options.request, stderr)
	if err != nil {
		return fail(exitFailed, err)
	}
	if p.Unusable && !slices.ContainsFunc(findings, refuses) {
		findings = append(findings, unexplained)
	}
	verdicts := judge(withFailures(findings, p.failures), allowed)
	if err := options.write(stdout, verdicts); err != nil {
		return fail(exitFailed, err)
	}
	return statusOf(verdicts)
}

var unexplained = review.Finding{
	Kind: review.WillBeRefused,
	Code: review.PlanFailed,
	Message: "The plan ended with an error, so it cannot be applied. " +
		"Its JSON does not hold the error, and no refusal of this provider explains it.",
}

func refuses(f review.Finding) bool {
	return f.Kind == review.WillBeRefused || slices.Contains(f.Causes, review.WillBeRefused)
}

// withFailures leaves out a refusal of the engine's that the review has found too.
func withFailures(findings, failures []review.Finding) []review.Finding {
	type refusal struct {
		resource string
		code     review.Code
	}
	foretold := map[refusal]bool{}
	for _, finding := range findings {
		if finding.Kind == review.WillBeRefused {
			foretold[refusal{finding.Resource, finding.Code}] = true
		}
	}
	for _, failure := range failures {
		if failure.Kind != review.WillBeRefused || !foretold[refusal{failure.Resource, failure.Code}] {
			findings = append(findings, failure)
		}
	}
	return findings
}

// verdict is a finding, and whether the user has accepted it.
type verdict struct {
	review.Finding
	allowed bool
}

// judge never accepts what was not checked, since nobody can know what they would be accepting.
func judge(findings []review.Finding, allowed map[string]bool) (verdicts []verdict) {
	for _, finding := range findings {
		verdicts = append(verdicts, verdict{finding, allowed[finding.Resource] && finding.Kind != review.NotChecked})
	}
	return verdicts
}

func statusOf(verdicts []verdict) int {
	status := exitClean
	for _, v := range verdicts {
		if !v.allowed && v.Harms() {
			return exitHarm
		} else if !v.allowed {
			status = exitWarned
		}
	}
	return status
}

func reviewShowingProgress(
	ctx context.Context, p review.Plan, request review.Request, stderr io.Writer,
) ([]review.Finding, error) {
	if cli.IsTerminal(stderr) {
		var mutex sync.Mutex
		var shown time.Time
		request.Progress = func(stage string, done, total int) {
			mutex.Lock()
			defer mutex.Unlock()
			if time.Since(shown) > 100*time.Millisecond {
				shown = time.Now()
				fmt.Fprintf(stderr, "%s%s: %d of %d resources", cli.ClearLine, stage, done, total)
			}
		}
		fmt.Fprint(stderr, "Asking the server")
		defer fmt.Fprint(stderr, cli.ClearLine)
	}
	return review.Review(ctx, p, request)
}
