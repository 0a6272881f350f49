package provider

import (
	"bytes"
	"context"
	"errors"
	"slices"

	framework "github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf"
	tfshim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"

	"github.com/seriesops/pulumi-influxdb/provider/internal/steps"
	"github.com/seriesops/pulumi-influxdb/terraform/shim"
)

// shimmed is all that the bridge looks for in the result of its ShimProvider function.
type shimmed interface {
	pf.ShimProvider
	FrameworkProvider() framework.Provider
	ListResourcesMap() tfshim.ResourceMap
}

type protocolServer = shim.Server

// adapted puts a server between the bridge and the framework.
type adapted struct {
	shimmed
	carrier    *shim.Carrier
	vocabulary *Vocabulary
}

func (a adapted) Server(ctx context.Context) (tfprotov6.ProviderServer, error) {
	inner, err := a.shimmed.Server(ctx)
	if err != nil {
		return nil, err
	}
	return server{a.carrier.Serve(inner), a.vocabulary}, nil
}

// server mends what the bridge would get wrong in the framework's replies: see diagnostics.go, redact.go, spelling.go and package steps.
type server struct {
	protocolServer
	vocabulary *Vocabulary
}

func (s server) ValidateProviderConfig(ctx context.Context, req *tfprotov6.ValidateProviderConfigRequest) (*tfprotov6.ValidateProviderConfigResponse, error) {
	resp, err := s.protocolServer.ValidateProviderConfig(ctx, req)
	if err == nil {
		rewordValidation(resp.Diagnostics, s.vocabulary)
	}
	return resp, err
}

func (s server) ValidateResourceConfig(ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	resp, err := s.protocolServer.ValidateResourceConfig(ctx, req)
	if err == nil {
		resp.Diagnostics = slices.DeleteFunc(resp.Diagnostics, func(d *tfprotov6.Diagnostic) bool { return s.missesWhatIsUnknown(ctx, req, d) })
		resp.Diagnostics = append(redact(ctx, noteWarnings(ctx, resp.Diagnostics)), s.warnOfID(ctx)...)
		rewordValidation(resp.Diagnostics, s.vocabulary)
	}
	return resp, err
}

// missesWhatIsUnknown recognises the framework's complaint about a list element that is unknown as a whole, as the
// result of an apply is during a preview. It takes each required attribute of that element for missing.
func (s server) missesWhatIsUnknown(ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest, d *tfprotov6.Diagnostic) bool {
	if d.Summary != "Missing Configuration for Required Attribute" {
		return false
	}
	config, err := s.decode(ctx, req.TypeName, req.Config)
	if err != nil {
		return false
	}
	reached, _, _ := tftypes.WalkAttributePath(config[0], d.Attribute)
	value, isValue := reached.(tftypes.Value)
	return isValue && !value.IsKnown()
}

// decode reads values of a resource's type. Finding that type takes a while, so it is for rare cases.
func (s server) decode(ctx context.Context, typeName string, encoded ...*tfprotov6.DynamicValue) ([]tftypes.Value, error) {
	schemas, err := s.GetProviderSchema(ctx, &tfprotov6.GetProviderSchemaRequest{})
	values := make([]tftypes.Value, len(encoded))
	for i := 0; i < len(encoded) && err == nil; i++ {
		values[i], err = encoded[i].Unmarshal(schemas.ResourceSchemas[typeName].ValueType())
	}
	return values, err
}

func (s server) ConfigureProvider(ctx context.Context, req *tfprotov6.ConfigureProviderRequest) (*tfprotov6.ConfigureProviderResponse, error) {
	resp, err := s.protocolServer.ConfigureProvider(ctx, req)
	if err != nil {
		return nil, err
	}
	return resp, rewordOutcome(resp.Diagnostics)
}

func (s server) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	if err := s.restoreSpellings(ctx, req); err != nil {
		return nil, err
	}
	resp, err := s.protocolServer.PlanResourceChange(ctx, req)
	if err != nil {
		return nil, err
	}
	resp.Diagnostics = noteWarnings(ctx, resp.Diagnostics)
	return resp, rewordOutcome(s.redactWith(ctx, resp.Diagnostics, req.TypeName, resp.PlannedState))
}

// noteWarnings drops them where nothing is planned, and so nothing is to be warned of.
func noteWarnings(ctx context.Context, diagnostics []*tfprotov6.Diagnostic) []*tfprotov6.Diagnostic {
	step := steps.Of(ctx)
	step.Warned = step.Warned || slices.ContainsFunc(diagnostics, isWarning)
	if step.Comparing || step.Silent {
		return slices.DeleteFunc(diagnostics, isWarning)
	}
	return diagnostics
}

func (s server) ApplyResourceChange(ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	step := steps.Of(ctx)
	if step.Private != nil {
		req.PlannedPrivate = step.Private
	}
	resp, err := s.protocolServer.ApplyResourceChange(ctx, req)
	if err != nil {
		return nil, err
	}
	if err = rewordOutcome(s.redactWith(ctx, resp.Diagnostics, req.TypeName, resp.NewState)); err != nil && step.StateChanged {
		step.Failure, resp.Diagnostics = err, nil
		return resp, nil
	}
	return resp, err
}

func (s server) ImportResourceState(ctx context.Context, req *tfprotov6.ImportResourceStateRequest) (*tfprotov6.ImportResourceStateResponse, error) {
	resp, err := s.protocolServer.ImportResourceState(ctx, req)
	if err != nil {
		return nil, err
	}
	return resp, rewordOutcome(resp.Diagnostics)
}

func (s server) ReadDataSource(ctx context.Context, req *tfprotov6.ReadDataSourceRequest) (*tfprotov6.ReadDataSourceResponse, error) {
	resp, err := s.protocolServer.ReadDataSource(ctx, req)
	if err != nil {
		return nil, err
	}
	return resp, rewordOutcome(redact(ctx, resp.Diagnostics))
}

// importMark is the key of private state by which the framework knows the read that ends an import.
var importMark = []byte(`".import_before_read"`)

// ReadResource fails an import that finds nothing. The bridge reports that in a way which the engine takes for success,
// and an empty resource would enter state.
func (s server) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	resp, err := s.protocolServer.ReadResource(ctx, req)
	if err == nil {
		err = rewordOutcome(s.redactWith(ctx, resp.Diagnostics, req.TypeName, resp.NewState))
	}
	if err != nil || !bytes.Contains(req.Private, importMark) {
		return resp, err
	}
	absent, err := resp.NewState.IsNull()
	if absent {
		err = errors.New("the " + s.vocabulary.Code(req.TypeName) + " with that ID does not exist: check the ID, and which server the provider's `url` names")
	}
	return resp, err
}
