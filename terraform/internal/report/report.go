// Package report words an operation's errors, warnings and progress for the engine, without the secrets.
package report

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// Invalid blames a top-level attribute. The message continues a sentence that starts with the attribute's name, and
// ends with the remedy.
func Invalid(attribute, format string, arguments ...any) error {
	return Refuse(rules.InvalidInput, attribute, format, arguments...)
}

// Refuse is Invalid for a cause that has a code of its own.
func Refuse(code rules.Code, attribute, format string, arguments ...any) error {
	return rules.Blame(code, attribute, format, arguments...).Err()
}

// Fail is Refuse for a cause that lies in no attribute.
func Fail(code rules.Code, format string, arguments ...any) error {
	cause := fmt.Errorf(format, arguments...)
	return &rules.Finding{Code: code, Message: cause.Error(), Cause: cause}
}

// Malformed gives its code to the result of a check on what the user typed, which may be nil.
func Malformed(err error) error {
	if err == nil {
		return nil
	}
	return Fail(rules.InvalidInput, "%w", err)
}

// IsInvalid tells whether an error blames an attribute.
func IsInvalid(err error) bool {
	finding, isFinding := errors.AsType[*rules.Finding](err)
	return isFinding && finding.Severity == rules.Refuse && finding.Attribute != ""
}

// Summary is the first line of a diagnostic.
func Summary(code rules.Code, title string) string { return "[" + string(code) + "] " + title }

// ValidationSummary is Summary for a diagnostic of validation. Those of the framework have no code yet.
func ValidationSummary(summary string) string {
	if strings.HasPrefix(summary, "[") {
		return summary
	}
	return Summary(rules.InvalidInput, summary)
}

type reportKey struct{}

// Report collects the messages of one operation.
type Report struct {
	engine      dialect.Engine
	diagnostics *diag.Diagnostics
	// Secrets are hidden, and Names are never respelled. Both are called only when there is a message to word.
	Secrets, Names func() []string
	// Show, if set, takes the lines of Progress. Subject names the object that they are about.
	Show    func(ctx context.Context, subject, line string)
	Subject func() string
	pace    pace
}

// New makes Warn and Progress work with the context.
func New(ctx context.Context, engine dialect.Engine, diagnostics *diag.Diagnostics) (context.Context, *Report) {
	none := func() []string { return nil }
	r := &Report{engine: engine, diagnostics: diagnostics, Secrets: none, Names: none}
	r.Subject = func() string { return "" }
	r.pace.next = time.Now().Add(firstLineAfter)
	return context.WithValue(ctx, reportKey{}, r), r
}

// Muted drops the warnings and the progress given with the context, for a read that only serves a decision.
func Muted(ctx context.Context) context.Context { return context.WithValue(ctx, reportKey{}, nil) }

// Warn shows a warning from any function of a Spec.
func Warn(ctx context.Context, code rules.Code, title, format string, arguments ...any) {
	if r, ok := ctx.Value(reportKey{}).(*Report); ok {
		// The bridge fails a lookup whose warning is attached to an attribute.
		r.diagnostics.AddWarning(Summary(code, r.word(title)), r.word(fmt.Sprintf(format, arguments...)))
	}
}

func (r *Report) word(text string) string {
	return dialect.Translate(r.engine, influx.Redact(text, r.Secrets()), r.Names()...)
}

// Failed records the error, if there is one.
func (r *Report) Failed(title string, err error) bool {
	if err == nil {
		return false
	}
	finding := rules.FindingOf(err)
	summary, detail := Summary(finding.Code, r.word(title)), rules.WithFullStop(r.word(err.Error()))
	if finding.Attribute != "" {
		r.diagnostics.AddAttributeError(path.Root(finding.Attribute), summary, detail)
	} else {
		r.diagnostics.AddError(summary, detail)
	}
	return true
}
