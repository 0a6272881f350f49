package provider

import (
	"testing"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	tfshim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"

	"github.com/seriesops/pulumi-influxdb/provider/internal/names"
)

func TestTokens(t *testing.T) {
	for got, want := range map[string]string{
		names.ResourceToken("influxdb_bucket"):                      "influxdb:index/bucket:Bucket",
		names.ResourceToken("influxdb_variable"):                    "influxdb:index/variable:Variable",
		names.ResourceToken("influxdb_v1_retention_policy"):         "influxdb:v1/retentionPolicy:RetentionPolicy",
		names.FunctionToken("influxdb_v3_databases"):                "influxdb:v3/getDatabases:getDatabases",
		names.InCode(names.ResourceToken("influxdb_v3_database")):   "influxdb.v3.Database",
		names.InCode(names.FunctionToken("influxdb_organizations")): "influxdb.getOrganizations",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestTheBridgeNamesEveryPropertyInPlainCamelCase(t *testing.T) {
	var check func(owner string, attributes tfshim.SchemaMap, fields map[string]*info.Schema)
	check = func(owner string, attributes tfshim.SchemaMap, fields map[string]*info.Schema) {
		for name, attribute := range attributes.Range {
			if got := tfbridge.TerraformToPulumiNameV2(name, attributes, fields); got != names.Property(name) {
				t.Errorf("%s.%s is called %s", owner, name, got)
			}
			if nested := NestedAttributes(attribute); nested != nil {
				var nestedFields map[string]*info.Schema
				for field := fields[name]; field != nil; field = field.Elem {
					nestedFields = field.Fields
				}
				check(owner+"."+name, nested, nestedFields)
			}
		}
	}
	provider, _ := Provider("0.0.0")
	for name, mapping := range provider.Resources {
		check(name, provider.P.ResourcesMap().Get(name).Schema(), mapping.Fields)
	}
	for name, mapping := range provider.DataSources {
		check(name, provider.P.DataSourcesMap().Get(name).Schema(), mapping.Fields)
	}
}
