package collections

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/object"
)

// A bypass holds the plain collections that a program gives, while the framework plans with empty ones.
type bypass struct{ config, prior object.Fields }

type bypassKey struct{}

// takeOut returns the request without those collections, and a context that carries them.
func (s shape) takeOut(
	ctx context.Context,
	req tfprotov6.PlanResourceChangeRequest,
) (context.Context, *tfprotov6.PlanResourceChangeRequest, error) {
	config, err := s.decode(req.Config)
	if err != nil {
		return ctx, nil, err
	}
	given := slices.DeleteFunc(slices.Clone(s.plain), func(name string) bool { return !config.Given(name) })
	if len(given) == 0 {
		return ctx, &req, nil
	}
	prior, err := s.decode(req.PriorState)
	if err != nil {
		return ctx, nil, err
	}
	proposed, err := s.decode(req.ProposedNewState)
	if err != nil {
		return ctx, nil, err
	}
	taken := bypass{config: object.Fields{}, prior: object.Fields{}}
	for _, name := range given {
		taken.config[name] = config[name]
		taken.prior[name] = prior[name]
		empty := tftypes.NewValue(config[name].Type(), []tftypes.Value{})
		config[name] = empty
		proposed[name] = empty
		// The framework must still see whether anything changes, since it then makes computed values unknown.
		if object.Equal(taken.config[name], taken.prior[name]) {
			prior[name] = empty
		} else {
			delete(prior, name)
		}
	}
	var errs [3]error
	req.Config, errs[0] = s.encode(config)
	req.PriorState, errs[1] = s.encode(prior)
	req.ProposedNewState, errs[2] = s.encode(proposed)
	return context.WithValue(ctx, bypassKey{}, taken), &req, errors.Join(errs[:]...)
}

// putBack undoes takeOut for package crud.
func (s shape) putBack(ctx context.Context, req *resource.ModifyPlanRequest) {
	taken, _ := ctx.Value(bypassKey{}).(bypass)
	req.Config.Raw = s.with(req.Config.Raw, taken.config)
	req.Plan.Raw = s.with(req.Plan.Raw, taken.config)
	req.State.Raw = s.with(req.State.Raw, taken.prior)
}

// with returns an object in crud's type, with some attributes replaced.
func (s shape) with(value tftypes.Value, replacements object.Fields) tftypes.Value {
	if value.IsNull() {
		return tftypes.NewValue(s.withSets, nil)
	}
	fields := object.Of(value)
	maps.Copy(fields, replacements)
	return fields.As(s.withSets)
}

// decode gives no fields for a null object, and encode a null object for no fields.
func (s shape) decode(wire *tfprotov6.DynamicValue) (object.Fields, error) {
	value, err := wire.Unmarshal(s.withSets)
	return object.Of(value), err
}

func (s shape) encode(fields object.Fields) (*tfprotov6.DynamicValue, error) {
	value := tftypes.NewValue(s.withSets, nil)
	if len(fields) > 0 {
		value = fields.As(s.withSets)
	}
	wire, err := tfprotov6.NewDynamicValue(s.withSets, value)
	return &wire, err
}
