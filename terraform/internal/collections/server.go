package collections

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Server is all of the protocol that the provider answers.
type Server interface {
	tfprotov6.ProviderServer
	tfprotov6.ListResourceServer
}

// Serve takes the framework's server for the Carrier's Resources, and returns one whose lists are sets again.
func (c *Carrier) Serve(framework tfprotov6.ProviderServer) Server {
	return server{framework.(Server), c} // The framework answers all of the protocol.
}

// server stands between an engine and the framework.
type server struct {
	Server
	carrier *Carrier
}

func (s server) GetProviderSchema(
	ctx context.Context,
	req *tfprotov6.GetProviderSchemaRequest,
) (*tfprotov6.GetProviderSchemaResponse, error) {
	resp, err := s.Server.GetProviderSchema(ctx, req)
	if err != nil {
		return nil, err
	}
	for typeName, schema := range resp.ResourceSchemas {
		for _, attribute := range schema.Block.Attributes {
			if s.carrier.Carries(typeName, attribute.Name) {
				attribute.Type = tftypes.Set{ElementType: tftypes.String}
			}
		}
	}
	return resp, nil
}

func (s server) PlanResourceChange(
	ctx context.Context,
	req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	shapeOfKind, known := s.carrier.shapes[req.TypeName]
	if !known || len(shapeOfKind().plain) == 0 {
		return s.Server.PlanResourceChange(ctx, req)
	}
	ctx, lighter, err := shapeOfKind().takeOut(ctx, *req)
	if err != nil {
		return nil, err
	}
	return s.Server.PlanResourceChange(ctx, lighter)
}
