package schemagen

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/pulumi/inflector"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	tfshim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/seriesops/pulumi-influxdb/provider"
	"github.com/seriesops/pulumi-influxdb/provider/internal/names"
	"github.com/seriesops/pulumi-influxdb/provider/internal/pulumistate"
)

// describe copies every description from the framework's schema. The bridge's own copies lack those of resources and
// functions, and wrap each name in HTML that holds its Terraform spelling.
func describe(ctx context.Context, spec *schema.PackageSpec, bridged info.Provider) error {
	framework, err := frameworkSchema(ctx, bridged)
	if err != nil {
		return err
	}
	d := describer{types: spec.Types}

	for _, properties := range []map[string]schema.PropertySpec{
		spec.Config.Variables, spec.Provider.InputProperties, spec.Provider.Properties,
	} {
		d.properties(properties, bridged.P.Schema(), nil)
	}
	for name, mapping := range bridged.Resources {
		resource := spec.Resources[string(mapping.Tok)]
		resource.Description = respellMarkdown(framework.ResourceSchemas[name].Block.Description)
		for _, properties := range []map[string]schema.PropertySpec{
			resource.Properties, resource.InputProperties, resource.StateInputs.Properties,
		} {
			d.properties(properties, bridged.P.ResourcesMap().Get(name).Schema(), nil)
		}
		if resource.ListInputs != nil {
			d.listInputs(resource.ListInputs.Properties, framework.ListResourceSchemas[name])
		}
		spec.Resources[string(mapping.Tok)] = resource
	}
	for name, mapping := range bridged.DataSources {
		function := spec.Functions[string(mapping.Tok)]
		function.Description = respellMarkdown(framework.DataSourceSchemas[name].Block.Description)
		for _, object := range objectsOf(function) {
			d.properties(object.Properties, bridged.P.DataSourcesMap().Get(name).Schema(), twinsOf(name, bridged.P))
		}
		spec.Functions[string(mapping.Tok)] = function
	}
	return nil
}

var codeSpan = regexp.MustCompile("`[^`\n]+`")

// respellMarkdown gives the names that stand between backticks Pulumi's spelling.
func respellMarkdown(text string) string {
	return codeSpan.ReplaceAllStringFunc(text, pulumistate.Respell)
}

func frameworkSchema(ctx context.Context, bridged info.Provider) (*tfprotov6.GetProviderSchemaResponse, error) {
	framework, ok := bridged.P.(pf.ShimProvider)
	if !ok {
		return nil, errors.New("the bridged provider is not a framework provider")
	}
	server, err := framework.Server(ctx)
	if err != nil {
		return nil, err
	}
	response, err := server.GetProviderSchema(ctx, &tfprotov6.GetProviderSchemaRequest{})
	if err != nil {
		return nil, err
	}
	for _, diagnostic := range response.Diagnostics {
		if diagnostic.Severity == tfprotov6.DiagnosticSeverityError {
			return nil, fmt.Errorf("%s: %s", diagnostic.Summary, diagnostic.Detail)
		}
	}
	return response, nil
}

func objectsOf(function schema.FunctionSpec) []*schema.ObjectTypeSpec {
	var objects []*schema.ObjectTypeSpec
	if function.Inputs != nil {
		objects = append(objects, function.Inputs)
	}
	if function.Outputs != nil {
		objects = append(objects, function.Outputs)
	}
	if function.ReturnType != nil && function.ReturnType.ObjectTypeSpec != nil {
		objects = append(objects, function.ReturnType.ObjectTypeSpec)
	}
	return objects
}

// twinsOf returns the schemas that describe the same object as a lookup: its singular form and the resource. Plain
// object types, which protocol 5 forces on lookups, cannot carry descriptions and borrow them from these.
func twinsOf(lookup string, bridged tfshim.Provider) []tfshim.SchemaMap {
	var twins []tfshim.SchemaMap
	for _, name := range []string{lookup, strings.TrimSuffix(lookup, "s"), inflector.Singularize(lookup)} {
		// A plural lookup's own `id` and filters would misdescribe its elements.
		if singular, found := bridged.DataSourcesMap().GetOk(name); found && name != lookup {
			twins = append(twins, singular.Schema())
		}
		if resource, found := bridged.ResourcesMap().GetOk(name); found {
			twins = append(twins, resource.Schema())
		}
	}
	return twins
}

type describer struct {
	types map[string]schema.ComplexTypeSpec
}

func (d describer) properties(
	properties map[string]schema.PropertySpec, attributes tfshim.SchemaMap, twins []tfshim.SchemaMap,
) {
	for name, attribute := range attributes.Range {
		property, found := properties[names.Property(name)]
		if !found {
			continue
		}
		description := attribute.Description()
		var nestedTwins []tfshim.SchemaMap
		for _, twin := range twins {
			namesake, found := twin.GetOk(name)
			if !found {
				continue
			}
			if description == "" {
				description = namesake.Description()
			}
			if nested := provider.NestedAttributes(namesake); nested != nil {
				nestedTwins = append(nestedTwins, nested)
			}
		}
		property.Description = respellMarkdown(description)
		properties[names.Property(name)] = property

		if nested := provider.NestedAttributes(attribute); nested != nil {
			// The elements of a plural lookup match its twins as a whole, so those stay on as the last resort.
			d.properties(objectIn(d.types, property.TypeSpec), nested, append(nestedTwins, twins...))
		}
	}
}

func (d describer) listInputs(properties map[string]schema.PropertySpec, list *tfprotov6.Schema) {
	for _, attribute := range list.Block.Attributes {
		name := names.Property(attribute.Name)
		if property, found := properties[name]; found {
			property.Description = respellMarkdown(attribute.Description)
			properties[name] = property
		}
	}
}

// objectIn returns the properties of the object type that a value has, directly or in a collection.
func objectIn(types map[string]schema.ComplexTypeSpec, value schema.TypeSpec) map[string]schema.PropertySpec {
	switch {
	case value.Items != nil:
		return objectIn(types, *value.Items)
	case value.AdditionalProperties != nil:
		return objectIn(types, *value.AdditionalProperties)
	default:
		return types[strings.TrimPrefix(value.Ref, "#/types/")].Properties
	}
}
