// Package provider maps the framework provider in terraform/ to Pulumi.
//
// Names follow from rules (internal/names) and the rest from each kind's Spec, so a new resource needs no edit here.
package provider

import (
	pf "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf/tfbridge"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"

	"github.com/seriesops/pulumi-influxdb/provider/internal/names"
	"github.com/seriesops/pulumi-influxdb/provider/internal/pulumistate"
	"github.com/seriesops/pulumi-influxdb/terraform/shim"
)

// Name is the name of the Pulumi package.
const Name = names.Package

const repository = "github.com/seriesops/pulumi-influxdb"

// Provider describes the package to the bridge. To run it, give both results to middleware.Chain.
func Provider(version string) (info.Provider, *shim.Carrier) {
	framework, carrier := shim.NewCarrying(version, pulumistate.Engine{})
	bridged := pf.ShimProvider(framework)

	provider := info.Provider{
		P:                 bridged,
		Name:              Name,
		Version:           version,
		DisplayName:       "InfluxDB",
		Publisher:         "SeriesOps",
		Description:       "A Pulumi package for managing InfluxDB 1, 2 and 3.",
		Keywords:          []string{"pulumi", "influxdb", "time-series", "category/database"},
		License:           "Apache-2.0",
		Homepage:          "https://" + repository,
		Repository:        "https://" + repository,
		LogoURL:           "https://raw.githubusercontent.com/seriesops/pulumi-influxdb/main/docs/logo.svg",
		PluginDownloadURL: "github://api." + repository,

		Config:      unpluralised(bridged.Schema()),
		Resources:   map[string]*info.Resource{},
		DataSources: map[string]*info.DataSource{},

		// The bridge insists on metadata, but every mapping here is computed, so there is nothing to remember.
		MetadataInfo:         info.NewProviderMetadata([]byte("{}")),
		NoDanglingReferences: true,
		// EnableAccuratePFBridgePreview stays off: it cannot compare sets, and warns of that at every update.
	}
	catalog := shim.Catalog()
	for name, resource := range bridged.ResourcesMap().Range {
		mapping := &info.Resource{Tok: tokens.Type(names.ResourceToken(name)), Fields: unpluralised(resource.Schema())}
		mapping.PreCheckCallback = dropRepeats(carrier, name, resource.Schema())
		renameForCSharp(mapping, name, resource.Schema())
		applyAttrs(mapping, catalog[name].Attrs())
		provider.Resources[name] = mapping
	}
	for name, lookup := range bridged.DataSourcesMap().Range {
		provider.DataSources[name] = &info.DataSource{
			Tok:    tokens.ModuleMember(names.FunctionToken(name)),
			Fields: unpluralised(lookup.Schema()),
		}
	}
	setLanguages(&provider)
	return provider, carrier
}
