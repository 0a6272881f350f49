package middleware

import (
	"context"

	framework "github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf/tfbridge"
	tfshim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
)

// shimProvider is all that the bridge looks for in the result of its ShimProvider function.
type shimProvider interface {
	pf.ShimProvider
	FrameworkProvider() framework.Provider
	ListResourcesMap() tfshim.ResourceMap
}

// servedBy makes the bridge call the given server in place of the framework's own.
type servedBy struct {
	shimProvider
	server frameworkServer
}

func (s servedBy) Server(context.Context) (tfprotov6.ProviderServer, error) { return s.server, nil }

func newBridge(ctx context.Context, p Plugin) (pulumiServer, error) {
	if p.Engine == nil {
		// The bridge must see that there is no engine yet, so the nil client is not wrapped.
		return tfbridge.NewProviderServer(ctx, p.Engine, p.Info, p.Metadata)
	}
	return tfbridge.NewProviderServer(ctx, bridgeLog{p.Engine}, p.Info, p.Metadata)
}
