package serve

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/provider"
)

func TestValidationHasItsCodeOnceInBothProtocols(t *testing.T) {
	const typeName = "influxdb_v3_database"
	older, err := Protocol5("test", dialect.Terraform{})
	require.NoError(t, err)
	for config, want := range map[string]string{
		`{}`:              "[invalid-input] Missing Configuration for Required Attribute",
		`{"name": "a b"}`: "[invalid-input] Invalid value",
	} {
		in5, err := coding5{older()}.ValidateResourceTypeConfig(t.Context(), &tfprotov5.ValidateResourceTypeConfigRequest{
			TypeName: typeName,
			Config:   &tfprotov5.DynamicValue{JSON: []byte(config)},
		})
		require.NoError(t, err)
		require.Len(t, in5.Diagnostics, 1)
		assert.Equal(t, want, in5.Diagnostics[0].Summary)

		newer := provider.NewServer("test", nil)
		in6, err := newer.ValidateResourceConfig(t.Context(), &tfprotov6.ValidateResourceConfigRequest{
			TypeName: typeName,
			Config:   &tfprotov6.DynamicValue{JSON: []byte(config)},
		})
		require.NoError(t, err)
		require.Len(t, in6.Diagnostics, 1)
		assert.Equal(t, want, in6.Diagnostics[0].Summary)
	}
}
