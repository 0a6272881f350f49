package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"golang.org/x/text/unicode/norm"
)

// restoreSpellings undoes what the bridge does to a proposed state. It builds that with Terraform's library, which
// composes Unicode, while the configuration and the prior state arrive as they were.
func (s server) restoreSpellings(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) error {
	if norm.NFC.IsNormal(req.Config.MsgPack) && norm.NFC.IsNormal(req.PriorState.MsgPack) {
		return nil
	}
	values, err := s.decode(ctx, req.TypeName, req.ProposedNewState, req.Config, req.PriorState)
	if err != nil {
		return err
	}
	proposed, err := tfprotov6.NewDynamicValue(values[0].Type(), asWritten(values[0], values[1], values[2]))
	req.ProposedNewState = &proposed
	return err
}

// asWritten takes each part of a proposed value from the configuration, or from the prior state where that has none.
// Only objects, and lists of them, mix the two.
func asWritten(proposed, config, prior tftypes.Value) tftypes.Value {
	if !proposed.IsKnown() || proposed.IsNull() {
		return proposed
	}
	switch proposed.Type().(type) {
	case tftypes.Object:
		written, given, stored := map[string]tftypes.Value{}, partsOf[map[string]tftypes.Value](config), partsOf[map[string]tftypes.Value](prior)
		for name, value := range partsOf[map[string]tftypes.Value](proposed) {
			written[name] = asWritten(value, given[name], stored[name])
		}
		return tftypes.NewValue(proposed.Type(), written)
	case tftypes.List:
		written, given, stored := []tftypes.Value{}, partsOf[[]tftypes.Value](config), partsOf[[]tftypes.Value](prior)
		for i, value := range partsOf[[]tftypes.Value](proposed) {
			written = append(written, asWritten(value, element(given, i), element(stored, i)))
		}
		return tftypes.NewValue(proposed.Type(), written)
	case tftypes.Set:
		if len(partsOf[[]tftypes.Value](proposed)) == 0 {
			return proposed // Blocks that are left out are empty, not null.
		}
	}
	if config.IsNull() {
		return prior
	}
	return config
}

// partsOf is empty for a value that is missing, null or unknown.
func partsOf[T []tftypes.Value | map[string]tftypes.Value](value tftypes.Value) (parts T) {
	if value.IsKnown() && !value.IsNull() {
		_ = value.As(&parts) // The caller knows the type.
	}
	return parts
}

func element(list []tftypes.Value, i int) tftypes.Value {
	if i < len(list) {
		return list[i]
	}
	return tftypes.Value{}
}
