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
)

type invalidError struct {
	attribute string
	error
}

func (e invalidError) Unwrap() error { return e.error }

// Invalid blames a top-level attribute. The message continues a sentence that starts with the attribute's name, and
// ends with the remedy.
func Invalid(attribute, format string, arguments ...any) error {
	return invalidError{attribute, fmt.Errorf("`%s` %w", attribute, fmt.Errorf(format, arguments...))}
}

// IsInvalid tells whether an error blames an attribute.
func IsInvalid(err error) bool {
	_, invalid := errors.AsType[invalidError](err)
	return invalid
}

type reportKey struct{}

// Report collects the messages of one operation.
type Report struct {
	engine      dialect.Engine
	diagnostics *diag.Diagnostics
	// Secrets is called only when there is a message to word.
	Secrets func() []string
	// Show, if set, takes the lines of Progress. Subject names the object that they are about.
	Show    func(ctx context.Context, subject, line string)
	Subject func() string
	pace    pace
}

// New makes Warn and Progress work with the context.
func New(ctx context.Context, engine dialect.Engine, diagnostics *diag.Diagnostics) (context.Context, *Report) {
	r := &Report{engine: engine, diagnostics: diagnostics, Secrets: func() []string { return nil }}
	r.Subject = func() string { return "" }
	r.pace.next = time.Now().Add(firstLineAfter)
	return context.WithValue(ctx, reportKey{}, r), r
}

// Muted drops the warnings and the progress given with the context, for a read that only serves a decision.
func Muted(ctx context.Context) context.Context { return context.WithValue(ctx, reportKey{}, nil) }

// Warn shows a warning from any function of a Spec.
func Warn(ctx context.Context, summary, format string, arguments ...any) {
	if r, ok := ctx.Value(reportKey{}).(*Report); ok {
		// The bridge fails a lookup whose warning is attached to an attribute.
		r.diagnostics.AddWarning(r.word(summary), r.word(fmt.Sprintf(format, arguments...)))
	}
}

func (r *Report) word(text string) string {
	return dialect.Translate(r.engine, influx.Redact(text, r.Secrets()))
}

// Failed records the error, if there is one.
func (r *Report) Failed(summary string, err error) bool {
	if err == nil {
		return false
	}
	detail := r.word(err.Error())
	if !strings.HasSuffix(detail, ".") && !strings.Contains(detail, "\n") {
		detail += "."
	}
	if invalid, ok := errors.AsType[invalidError](err); ok {
		r.diagnostics.AddAttributeError(path.Root(invalid.attribute), r.word(summary), detail)
	} else {
		r.diagnostics.AddError(r.word(summary), detail)
	}
	return true
}
