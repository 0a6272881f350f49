package crud

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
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

type halfMadeError struct{ error }

func (e halfMadeError) Unwrap() error { return e.error }

// HalfMade marks the failure of a later step of a create, or returns nil. The adapter then deletes the object, because
// Pulumi keeps no state for a failed create. The model must hold all that Delete needs.
func HalfMade(err error) error {
	if err == nil {
		return nil
	}
	return halfMadeError{err}
}

type reportKey struct{}

// report words one operation's errors and warnings for the engine, without the secrets.
type report struct {
	engine      dialect.Engine
	diagnostics *diag.Diagnostics
	// secrets is called only when there is a message to word.
	secrets func() []string
}

func newReport(ctx context.Context, engine dialect.Engine, diagnostics *diag.Diagnostics) (context.Context, *report) {
	r := &report{engine: engine, diagnostics: diagnostics, secrets: func() []string { return nil }}
	return context.WithValue(ctx, reportKey{}, r), r
}

// Reporting is for code outside a Spec, such as an ephemeral resource. It makes Warn work with the context, and returns
// a function that records an error and tells whether there was one.
func Reporting(ctx context.Context, engine dialect.Engine, diagnostics *diag.Diagnostics) (context.Context, func(summary string, err error) bool) {
	ctx, r := newReport(ctx, engine, diagnostics)
	return ctx, r.failed
}

// Warn shows a warning from any function of a Spec.
func Warn(ctx context.Context, summary, format string, arguments ...any) {
	if r, ok := ctx.Value(reportKey{}).(*report); ok {
		// The bridge fails a lookup whose warning is attached to an attribute.
		r.diagnostics.AddWarning(r.word(summary), r.word(fmt.Sprintf(format, arguments...)))
	}
}

func (r *report) word(text string) string {
	return dialect.Translate(r.engine, influx.Redact(text, r.secrets()))
}

// failed records the error, if there is one.
func (r *report) failed(summary string, err error) bool {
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

// RefuseDataLoss is the verdict of a Guard, given the result of looking for points in what.
func RefuseDataLoss(what string, holdsPoints bool, err error) error {
	const remedy = "To delete them, set `force_destroy` to true, apply that alone, and try again"
	switch {
	case errors.Is(err, influx.ErrNotFound):
		return err
	case err != nil:
		return fmt.Errorf("%s may hold stored points, and checking failed (%w). %s", what, err, remedy)
	case holdsPoints:
		return fmt.Errorf("%s holds stored points, which would be lost. %s", what, remedy)
	}
	return nil
}

// WarnIfShortened warns of a change of retention that expires points.
func WarnIfShortened(ctx context.Context, name string, from, to time.Duration) {
	if duration.Shortens(from, to) {
		Warn(ctx, "Shortening retention", "The retention of %q goes from %s to %s. Older points will be deleted for good.",
			name, duration.FormatRetention(from), duration.FormatRetention(to))
	}
}
