package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/collections"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
)

// NewServer returns the protocol's server for an engine. A nil engine means Terraform or OpenTofu.
func NewServer(version string, engine dialect.Engine) collections.Server {
	carrying, carrier := NewCarrying(version, engine)
	return coding{carrier.Serve(providerserver.NewProtocol6(carrying)())}
}

// NewCarrying is New with lists in place of sets, for a caller that makes the framework's server itself. The carrier
// must serve that.
func NewCarrying(version string, engine dialect.Engine) (provider.Provider, *collections.Carrier) {
	whole := newWhole(version, engine)
	carrier := collections.NewCarrier(whole.kinds, whole.engine)
	return carryingProvider{whole, carrier}, carrier
}

type carryingProvider struct {
	*wholeProvider
	carrier *collections.Carrier
}

func (p carryingProvider) Resources(context.Context) []func() resource.Resource {
	return p.carrier.Resources()
}
