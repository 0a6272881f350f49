package shim

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	framework "github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/provider"
)

// Names are all that the provider's schemas have, in the framework's spelling.
type Names struct {
	Resources   []string
	DataSources []string
	// Attributes are those at any depth, with repeats. They include blocks and the provider's settings.
	Attributes []string
}

// SchemaNames lists the names that an engine is shown. It builds every schema, so keep the result.
func SchemaNames(engine dialect.Engine) Names {
	ctx := context.Background()
	p := provider.New("", engine)
	var names Names

	var metadata framework.MetadataResponse
	p.Metadata(ctx, framework.MetadataRequest{}, &metadata)
	var settings framework.SchemaResponse
	p.Schema(ctx, framework.SchemaRequest{}, &settings)
	names.addAttributes(settings.Schema.Type().TerraformType(ctx))

	for _, newResource := range p.Resources(ctx) {
		r := newResource()
		var named resource.MetadataResponse
		r.Metadata(ctx, resource.MetadataRequest{ProviderTypeName: metadata.TypeName}, &named)
		names.Resources = append(names.Resources, named.TypeName)
		var described resource.SchemaResponse
		r.Schema(ctx, resource.SchemaRequest{}, &described)
		names.addAttributes(described.Schema.Type().TerraformType(ctx))
	}
	for _, newSource := range p.DataSources(ctx) {
		source := newSource()
		var named datasource.MetadataResponse
		source.Metadata(ctx, datasource.MetadataRequest{ProviderTypeName: metadata.TypeName}, &named)
		names.DataSources = append(names.DataSources, named.TypeName)
		var described datasource.SchemaResponse
		source.Schema(ctx, datasource.SchemaRequest{}, &described)
		names.addAttributes(described.Schema.Type().TerraformType(ctx))
	}
	return names
}

func (n *Names) addAttributes(within tftypes.Type) {
	switch within := within.(type) {
	case tftypes.Object:
		for name, attribute := range within.AttributeTypes {
			n.Attributes = append(n.Attributes, name)
			n.addAttributes(attribute)
		}
	case tftypes.List:
		n.addAttributes(within.ElementType)
	case tftypes.Set:
		n.addAttributes(within.ElementType)
	case tftypes.Map:
		n.addAttributes(within.ElementType)
	}
}
