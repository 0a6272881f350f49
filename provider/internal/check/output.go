package check

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/seriesops/pulumi-influxdb/provider/internal/cli"
	"github.com/seriesops/pulumi-influxdb/terraform/shim/review"
)

var formats = map[string]func(io.Writer, []verdict) error{
	"text":     writeText,
	"markdown": writeMarkdown,
	"json":     writeJSON,
}

func (v verdict) label() string {
	if v.allowed {
		return string(v.Kind) + " (allowed)"
	}
	return string(v.Kind)
}

func summary(verdicts []verdict) string {
	counts := map[string]int{}
	for _, v := range verdicts {
		switch {
		case v.allowed:
			counts["allowed"]++
		case v.Kind == review.NotChecked:
			counts["not checked"]++
		case v.Harms():
			counts["harmful"]++
		default:
			counts["to look at"]++
		}
	}
	var parts []string
	for _, class := range []string{"harmful", "to look at", "not checked", "allowed"} {
		if counts[class] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[class], class))
		}
	}
	if len(parts) == 0 {
		return "No findings."
	}
	return "Findings: " + strings.Join(parts, ", ") + "."
}

func writeText(out io.Writer, verdicts []verdict) error {
	var text strings.Builder
	for _, v := range verdicts {
		body := cli.Printable(strings.TrimSpace(v.Message + "\n" + v.Paste))
		fmt.Fprintf(&text, "%s: %s\n", v.label(), cli.OneLine(cmp.Or(v.Resource, "the plan")))
		fmt.Fprintf(&text, "  [%s] %s\n\n", v.Code, strings.ReplaceAll(body, "\n", "\n  "))
	}
	_, err := fmt.Fprintln(out, text.String()+summary(verdicts))
	return err
}

func writeMarkdown(out io.Writer, verdicts []verdict) error {
	var text strings.Builder
	fmt.Fprintf(&text, "### influxdb-check\n\n%s\n", summary(verdicts))
	for _, v := range verdicts {
		resource := "the plan"
		if v.Resource != "" {
			resource = codeSpan(cli.OneLine(v.Resource))
		}
		message := markdownText(strings.ReplaceAll(cli.Printable(v.Message), "\n", " "))
		fmt.Fprintf(&text, "\n- **%s** %s\n\n  `[%s]` %s\n", v.label(), resource, v.Code, message)
		if v.Paste != "" {
			fence := "``" + fenceFor(v.Paste)
			paste := strings.ReplaceAll(cli.Printable(v.Paste), "\n", "\n  ")
			fmt.Fprintf(&text, "\n  %s\n  %s\n  %s\n", fence, paste, fence)
		}
	}
	_, err := io.WriteString(out, text.String())
	return err
}

var (
	quotedOrSpecial = regexp.MustCompile(`"(?:\\.|[^"\\])*"|` + "`[^`]+`|[\\\\`*_\\[\\]<>&~|$!#@]|://")
	backticks       = regexp.MustCompile("`+")
)

// markdownText puts names into code spans, where GitHub makes no links or mentions either, and escapes the rest.
func markdownText(message string) string {
	var text strings.Builder
	end := 0
	for _, at := range quotedOrSpecial.FindAllStringIndex(message, -1) {
		match := message[at[0]:at[1]]
		text.WriteString(message[end:at[0]])
		end = at[1]
		switch {
		case len(match) == 1 || match == "://":
			text.WriteString(`\` + match)
			continue
		case match[0] == '`':
			match = match[1 : len(match)-1]
		}
		// Fences that touch would make one, which closes nothing.
		if strings.HasSuffix(text.String(), "`") {
			text.WriteString(" ")
		}
		text.WriteString(codeSpan(match))
	}
	return text.String() + message[end:]
}

func codeSpan(code string) string {
	fence := fenceFor(code)
	if len(fence) > 1 {
		code = " " + code + " "
	}
	return fence + code + fence
}

func fenceFor(code string) string {
	longest := ""
	for _, run := range backticks.FindAllString(code, -1) {
		longest = max(longest, run)
	}
	return longest + "`"
}

func writeJSON(out io.Writer, verdicts []verdict) error {
	type finding struct {
		Kind     string        `json:"kind"`
		Code     review.Code   `json:"code"`
		Resource string        `json:"resource"`
		Message  string        `json:"message"`
		Causes   []review.Kind `json:"causes,omitempty"`
		Allowed  bool          `json:"allowed,omitempty"`
	}
	findings := make([]finding, len(verdicts))
	for i, v := range verdicts {
		message := strings.TrimSpace(v.Message + "\n" + v.Paste)
		findings[i] = finding{string(v.Kind), v.Code, v.Resource, message, v.Causes, v.allowed}
	}
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(map[string]any{"findings": findings})
}
