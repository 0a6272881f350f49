package check

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/shim"
	"github.com/seriesops/pulumi-influxdb/terraform/shim/review"
)

type pulumiDiagnostic struct {
	Severity     string `plan:"required"`
	URN, Message string
}

var (
	// programError starts what the YAML host prints of a program that does not type-check. No error follows it.
	programError = regexp.MustCompile(`^(\x1b\[\d+m)?Error(\x1b\[0m)?: `)
	// refusalStart finds the provider's own words in the engine's message. Those of older releases have no code.
	refusalStart = regexp.MustCompile(`\[([a-z]+(?:-[a-z]+)*)\] (?:Cannot|Invalid) |Cannot `)
	// protection is in the engine's refusal to delete or replace a resource with the option `protect`.
	protection = regexp.MustCompile(`because it is protected|marked for protection`)
)

const protectedMessage = "Pulumi will not delete or replace it, as it has the option `protect`.\n" +
	"To keep it, undo the change, or add `aliases` if you renamed it.\n" +
	"Otherwise remove that option first, in a run of its own."

// addDiagnostics repeats the words of only the provider's own refusals, from which it has removed the secrets.
func (p *plan) addDiagnostics(preview pulumiPreview) {
	for _, d := range preview.Diagnostics {
		if d.Severity != "error" || !isOurToken(typeIn(d.URN)) {
			continue
		}
		if protection.MatchString(d.Message) {
			p.failures = append(p.failures, review.Finding{
				Kind: review.WillBeRefused, Code: shim.Protected, Resource: d.URN, Message: protectedMessage,
			})
			continue
		}
		match := refusalStart.FindStringSubmatch(d.Message)
		if match == nil {
			continue
		}
		code := match[1]
		message := d.Message[refusalStart.FindStringIndex(d.Message)[0]:]
		p.failures = append(p.failures, review.Finding{
			Kind:     review.WillBeRefused,
			Code:     cmp.Or(review.Code(code), review.PlanFailed),
			Resource: d.URN,
			Message:  strings.TrimSpace(strings.TrimPrefix(message, "["+code+"]")),
		})
	}
	switch {
	case len(p.failures) > 0:
		p.unfinished("Check it again once nothing is refused.")
	case preview.failed():
		p.unfinished("Run `pulumi preview` to see why.")
	}
}

func (preview pulumiPreview) failed() bool {
	// A preview that fails before its first step tells why only on standard error.
	if len(preview.Steps)+len(preview.ChangeSummary) == 0 && preview.Duration == 0 {
		return true
	}
	for op := range preview.ChangeSummary {
		if len(preview.Steps) == 0 && op != "same" {
			return true
		}
	}
	return slices.ContainsFunc(preview.Diagnostics, pulumiDiagnostic.isFailure)
}

func (d pulumiDiagnostic) isFailure() bool {
	switch d.Severity {
	case "debug", "info", "warning":
		return false
	case "info#err":
		return programError.MatchString(d.Message)
	}
	return true
}
