package middleware

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"golang.org/x/text/unicode/norm"
)

// unicodeAsWritten undoes what the bridge does to a proposed state. It builds that with Terraform's library, which
// composes Unicode, while the configuration and the prior state arrive as they were.
type unicodeAsWritten struct{ frameworkServer }

func (l unicodeAsWritten) PlanResourceChange(
	ctx context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	if norm.NFC.IsNormal(req.Config.MsgPack) && norm.NFC.IsNormal(req.PriorState.MsgPack) {
		return l.frameworkServer.PlanResourceChange(ctx, req)
	}
	values, err := decode(ctx, l.frameworkServer, req.TypeName, req.ProposedNewState, req.Config, req.PriorState)
	if err != nil {
		return nil, err
	}
	proposed, config, prior := values[0], values[1], values[2]
	restored, err := tfprotov6.NewDynamicValue(proposed.Type(), asWritten(proposed, config, prior))
	if err != nil {
		return nil, err
	}
	req.ProposedNewState = &restored
	return l.frameworkServer.PlanResourceChange(ctx, req)
}

// asWritten takes each part of a proposed value from the configuration, or from the prior state where that has none.
// Only objects, and lists of them, mix the two.
func asWritten(proposed, config, prior tftypes.Value) tftypes.Value {
	if !proposed.IsKnown() || proposed.IsNull() {
		return proposed
	}
	switch proposed.Type().(type) {
	case tftypes.Object:
		written := map[string]tftypes.Value{}
		given, stored := attributesOf(config), attributesOf(prior)
		for name, value := range attributesOf(proposed) {
			written[name] = asWritten(value, given[name], stored[name])
		}
		return tftypes.NewValue(proposed.Type(), written)
	case tftypes.List:
		written := []tftypes.Value{}
		given, stored := elementsOf(config), elementsOf(prior)
		for i, value := range elementsOf(proposed) {
			written = append(written, asWritten(value, element(given, i), element(stored, i)))
		}
		return tftypes.NewValue(proposed.Type(), written)
	case tftypes.Set:
		if len(elementsOf(proposed)) == 0 {
			return proposed // Blocks that are left out are empty, not null.
		}
	}
	if config.IsNull() {
		return prior
	}
	return config
}

func element(list []tftypes.Value, i int) tftypes.Value {
	if i < len(list) {
		return list[i]
	}
	return tftypes.Value{}
}
