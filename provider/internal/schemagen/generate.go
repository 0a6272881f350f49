// Package schemagen makes the Pulumi schema: the bridge supplies its shape, the framework's schema its descriptions
// and enums, examples/ its examples, and terraform/notes the rest of each page. It needs no network and no other
// program. The plugin must not import it, as the program generators would slow its start.
package schemagen

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf/tfgen"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag/colors"

	"github.com/seriesops/pulumi-influxdb/provider"
	"github.com/seriesops/pulumi-influxdb/provider/internal/pulumistate"
	"github.com/seriesops/pulumi-influxdb/terraform/shim"
)

// The file carries no version, so that a release changes nothing in it. The plugin and the SDKs add theirs.
const placeholderVersion = "0.0.0"

// Generate returns the text of schema.json. An example that is missing or cannot be rendered is reported to warnings
// and left out, so that a new resource or function can be tried before it is documented; the schema's tests then fail.
func Generate(ctx context.Context, root string, warnings io.Writer) ([]byte, error) {
	bridged, _ := provider.Provider(placeholderVersion)
	spec, err := bridgeSchema(ctx, bridged, warnings)
	if err != nil {
		return nil, err
	}
	if err := dropTerraformTraces(spec); err != nil {
		return nil, err
	}
	keepArchivedOutputTypes(spec)
	if err := describe(ctx, spec, bridged); err != nil {
		return nil, err
	}
	if err := addSections(spec, bridged, root, warnings); err != nil {
		return nil, err
	}
	// Last, so that the examples are translated with the schema that the plugin serves.
	if err := addEnums(spec, choicesOf(ctx, shim.New(placeholderVersion, pulumistate.Engine{}))); err != nil {
		return nil, err
	}
	spec.Version = ""

	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err = encoder.Encode(spec)
	return text.Bytes(), err
}

func bridgeSchema(ctx context.Context, bridged info.Provider, warnings io.Writer) (*schema.PackageSpec, error) {
	result, err := tfgen.GenerateSchema(ctx, tfgen.GenerateSchemaOptions{
		ProviderInfo:    bridged,
		DiagnosticsSink: quietSink{diag.DefaultSink(warnings, warnings, diag.FormatOptions{Color: colors.Never})},
		XInMemoryDocs:   true, // Keeps the bridge from reading terraform/docs.
	})
	if err != nil {
		return nil, fmt.Errorf("bridging the schema: %w", err)
	}
	var spec schema.PackageSpec
	err = json.Unmarshal(result.ProviderMetadata.PackageSchema, &spec)
	return &spec, err
}

// quietSink drops the bridge's claim that it ignores settings on nested attributes. It does honour their names.
type quietSink struct{ diag.Sink }

func (s quietSink) Warningf(message *diag.Diag, args ...any) {
	if len(args) == 0 || !strings.HasSuffix(fmt.Sprint(args[0]), ".Elem") {
		s.Sink.Warningf(message, args...)
	}
}

// keepArchivedOutputTypes lets programs written for the archived provider compile unchanged. A user's password has
// become an optional input, which would also make the output a pointer in Go and possibly undefined in TypeScript.
func keepArchivedOutputTypes(spec *schema.PackageSpec) {
	const token = provider.Name + ":index/user:User"
	user := spec.Resources[token]
	user.Required = append(user.Required, "password")
	slices.Sort(user.Required)
	spec.Resources[token] = user
}

// describeConfigMethod keeps the one method that the bridge adds, because the archived provider had it too.
func describeConfigMethod(spec *schema.PackageSpec) {
	token := spec.Provider.Methods["terraformConfig"]
	method := spec.Functions[token]
	method.Description = "Returns this provider's settings in the form that a module run inside Pulumi takes them."
	for _, object := range objectsOf(method) {
		if result, found := object.Properties["result"]; found {
			result.Description = "The settings by name, as a secret."
			object.Properties["result"] = result
		}
	}
	spec.Functions[token] = method
}

// attribution is never empty, or the Registry would call the package native.
const attribution = "This package is bridged from the provider in the same repository."

// dropTerraformTraces removes what the bridge adds for packages that wrap somebody else's Terraform provider.
func dropTerraformTraces(spec *schema.PackageSpec) error {
	spec.Attribution = attribution
	describeConfigMethod(spec)

	for _, language := range []string{"nodejs", "python"} {
		var settings map[string]any
		if err := json.Unmarshal(spec.Language[language], &settings); err != nil {
			return fmt.Errorf("reading the %s settings: %w", language, err)
		}
		settings["readme"] = provider.Readme
		text, err := json.Marshal(settings)
		if err != nil {
			return fmt.Errorf("writing the %s settings: %w", language, err)
		}
		spec.Language[language] = text
	}
	return nil
}
