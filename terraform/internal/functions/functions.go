// Package functions holds the provider's functions, which Terraform and OpenTofu evaluate without a server.
package functions

import (
	"context"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/function"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/flux"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// All lists the functions.
func All() []func() function.Function {
	return []func() function.Function{durationSeconds, fluxString}
}

func durationSeconds() function.Function {
	return ofText{
		name: "duration_seconds",
		definition: function.Definition{
			Summary: "Converts a duration to seconds.",
			MarkdownDescription: "Converts a duration such as `7d` or `1h30m` to seconds, as `retention_period` takes them. " +
				"`forever` gives 0.",
			Parameters: []function.Parameter{function.StringParameter{
				Name: "duration", MarkdownDescription: "Whole numbers with the units `s`, `m`, `h`, `d` or `w`, or `forever`.",
			}},
			Return: function.Int64Return{},
		},
		evaluate: func(text string) (any, error) {
			value, err := duration.ParseRetention(text)
			if value%time.Second != 0 {
				err = fmt.Errorf("%q has a fraction of a second: use whole seconds", text)
			}
			return int64(value / time.Second), err
		},
	}
}

func fluxString() function.Function {
	return ofText{
		name: "flux_string",
		definition: function.Definition{
			Summary: "Quotes text for a Flux script.",
			MarkdownDescription: "Returns a Flux string literal, quotes included, whose value is exactly the text. " +
				"Nothing in it can end the string or start an interpolation.",
			Parameters: []function.Parameter{
				function.StringParameter{Name: "text", MarkdownDescription: "Any text, such as a bucket's name."},
			},
			Return: function.StringReturn{},
		},
		evaluate: func(text string) (any, error) { return flux.String(text), nil },
	}
}

// ofText is a function of one string.
type ofText struct {
	name       string
	definition function.Definition
	evaluate   func(text string) (any, error)
}

func (f ofText) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = f.name
}

func (f ofText) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = f.definition
}

func (f ofText) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var text string
	resp.Error = req.Arguments.Get(ctx, &text)
	if resp.Error != nil {
		return
	}
	result, err := f.evaluate(text)
	if err != nil {
		resp.Error = function.NewArgumentFuncError(0, report.Summary(rules.InvalidInput, err.Error()))
		return
	}
	resp.Error = resp.Result.Set(ctx, result)
}
