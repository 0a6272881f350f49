package serve

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/hashicorp/terraform-plugin-mux/tf5to6server"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/provider"
)

func protocol6(t *testing.T) (tfprotov6.ProviderServer, *tfprotov6.GetProviderSchemaResponse) {
	server := providerserver.NewProtocol6(provider.New("test", nil))()
	schemas, err := server.GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	require.NoError(t, err)
	require.Empty(t, schemas.Diagnostics)
	return server, schemas
}

func TestProtocol5HasTheSameSchemasForGenerations1And3(t *testing.T) {
	muxed, err := Protocol5("test", dialect.Terraform{})
	require.NoError(t, err)
	upgraded, err := tf5to6server.UpgradeServer(t.Context(), muxed)
	require.NoError(t, err)
	five, err := upgraded.GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	require.NoError(t, err)
	require.Empty(t, five.Diagnostics)

	_, six := protocol6(t)
	secondGeneration := func(name string, _ *tfprotov6.Schema) bool {
		return !strings.HasPrefix(name, "influxdb_v1_") && !strings.HasPrefix(name, "influxdb_v3_")
	}
	maps.DeleteFunc(six.ResourceSchemas, secondGeneration)
	maps.DeleteFunc(six.DataSourceSchemas, secondGeneration)
	assert.Subset(t, slices.Collect(maps.Keys(five.ResourceSchemas)), []string{"influxdb_v1_database", "influxdb_v3_database"})
	assert.Equal(t, six.ResourceSchemas, five.ResourceSchemas)
	assert.Equal(t, six.DataSourceSchemas, five.DataSourceSchemas)
	assert.Equal(t, six.Provider, five.Provider)
	assert.Equal(t, six.ProviderMeta, five.ProviderMeta)
}

func TestManifestNamesBothProtocols(t *testing.T) {
	text, err := os.ReadFile("../../terraform-registry-manifest.json")
	require.NoError(t, err)
	var manifest any
	require.NoError(t, json.Unmarshal(text, &manifest))
	assert.Equal(t, map[string]any{"version": 1.0, "metadata": map[string]any{"protocol_versions": []any{"5.0", "6.0"}}}, manifest)
}

// object is null but for the given attributes.
func object(t *testing.T, schema *tfprotov6.Schema, given map[string]any) *tfprotov6.DynamicValue {
	attributes := map[string]tftypes.Value{}
	for name, attributeType := range schema.ValueType().(tftypes.Object).AttributeTypes {
		attributes[name] = tftypes.NewValue(attributeType, given[name])
	}
	value := tftypes.NewValue(schema.ValueType(), attributes)
	if given == nil {
		value = tftypes.NewValue(schema.ValueType(), nil)
	}
	wire, err := tfprotov6.NewDynamicValue(schema.ValueType(), value)
	require.NoError(t, err)
	return &wire
}

// No released CLI offers deferral outside experiments, so this speaks the protocol itself.
func TestUnknownSettingsDeferWhereAllowed(t *testing.T) {
	for _, allowed := range []bool{true, false} {
		server, schemas := protocol6(t)
		configured, err := server.ConfigureProvider(t.Context(), &tfprotov6.ConfigureProviderRequest{
			Config:             object(t, schemas.Provider, map[string]any{"url": tftypes.UnknownValue}),
			ClientCapabilities: &tfprotov6.ConfigureProviderClientCapabilities{DeferralAllowed: allowed},
		})
		require.NoError(t, err)
		require.Empty(t, configured.Diagnostics)

		schema := schemas.ResourceSchemas["influxdb_organization"]
		config := object(t, schema, map[string]any{"name": "IoT"})
		planned, err := server.PlanResourceChange(t.Context(), &tfprotov6.PlanResourceChangeRequest{
			TypeName: "influxdb_organization", Config: config, ProposedNewState: config, PriorState: object(t, schema, nil),
			ClientCapabilities: &tfprotov6.PlanResourceChangeClientCapabilities{DeferralAllowed: allowed},
		})
		require.NoError(t, err)
		assert.Empty(t, planned.Diagnostics)
		assert.NotNil(t, planned.PlannedState)
		assert.Equal(t, allowed, planned.Deferred != nil)
	}
}
