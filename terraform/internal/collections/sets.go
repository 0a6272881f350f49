package collections

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/defaults"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// asList is the list that stands for a set of strings.
func asList(set schema.SetAttribute) schema.ListAttribute {
	list := schema.ListAttribute{
		ElementType:         set.ElementType,
		Required:            set.Required,
		Optional:            set.Optional,
		Computed:            set.Computed,
		Sensitive:           set.Sensitive,
		Description:         set.Description,
		MarkdownDescription: set.MarkdownDescription,
		DeprecationMessage:  set.DeprecationMessage,
	}
	for _, check := range set.Validators {
		list.Validators = append(list.Validators, setValidator{check})
	}
	if set.Default != nil {
		list.Default = setDefault{set.Default}
	}
	return list
}

// setValidator checks a list as the set that it stands for.
type setValidator struct{ validator.Set }

func (v setValidator) ValidateList(ctx context.Context, req validator.ListRequest, resp *validator.ListResponse) {
	var outcome validator.SetResponse
	v.ValidateSet(ctx, validator.SetRequest{
		Path:               req.Path,
		PathExpression:     req.PathExpression,
		Config:             req.Config,
		ConfigValue:        setOf(req.ConfigValue),
		ClientCapabilities: req.ClientCapabilities,
	}, &outcome)
	resp.Diagnostics.Append(outcome.Diagnostics...)
}

func setOf(list types.List) types.Set {
	switch {
	case list.IsNull():
		return types.SetNull(types.StringType)
	case list.IsUnknown():
		return types.SetUnknown(types.StringType)
	}
	return types.SetValueMust(types.StringType, list.Elements())
}

// setDefault gives a set's default as a list.
type setDefault struct{ defaults.Set }

func (d setDefault) DefaultList(ctx context.Context, req defaults.ListRequest, resp *defaults.ListResponse) {
	var outcome defaults.SetResponse
	d.DefaultSet(ctx, defaults.SetRequest(req), &outcome)
	resp.Diagnostics.Append(outcome.Diagnostics...)
	resp.PlanValue = types.ListNull(types.StringType)
	if !outcome.PlanValue.IsNull() {
		resp.PlanValue = types.ListValueMust(types.StringType, outcome.PlanValue.Elements())
	}
}
