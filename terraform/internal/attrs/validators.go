package attrs

import (
	"context"
	"errors"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// Check is a validator of known strings. Its error says what is wrong and the remedy. The engine adds the attribute's
// name; other attributes must not be named, as these messages are not respelled for Pulumi.
type Check func(text string) error

// Description implements validator.String.
func (Check) Description(context.Context) string { return "" }

// MarkdownDescription implements validator.String.
func (Check) MarkdownDescription(context.Context) string { return "" }

// ValidateString implements validator.String.
func (c Check) ValidateString(_ context.Context, req validator.StringRequest, resp *validator.StringResponse) {
	if !Given(req.ConfigValue) {
		return
	}
	if err := c(req.ConfigValue.ValueString()); err != nil {
		resp.Diagnostics.AddAttributeError(req.Path, report.Summary(rules.InvalidInput, "Invalid value"), err.Error())
	}
}

// NotBlank refuses a string of nothing but spaces.
var NotBlank = Check(func(text string) error {
	if strings.TrimSpace(text) == "" {
		return errors.New("it must not be empty")
	}
	return nil
})

// SameWhen is a plan modifier that keeps the stored spelling of a value when the program's means the same.
type SameWhen func(stored, configured string) bool

// Description implements planmodifier.String.
func (SameWhen) Description(context.Context) string { return "" }

// MarkdownDescription implements planmodifier.String.
func (SameWhen) MarkdownDescription(context.Context) string { return "" }

// PlanModifyString implements planmodifier.String.
func (same SameWhen) PlanModifyString(
	_ context.Context,
	req planmodifier.StringRequest,
	resp *planmodifier.StringResponse,
) {
	if Given(req.StateValue) && Given(req.PlanValue) && same(req.StateValue.ValueString(), req.PlanValue.ValueString()) {
		resp.PlanValue = req.StateValue
	}
}

// On adds the modifier to an attribute.
func (same SameWhen) On(attribute schema.StringAttribute) schema.StringAttribute {
	attribute.PlanModifiers = append(attribute.PlanModifiers, same)
	return attribute
}
