package provider

import "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"

// Readme is the text that npm and PyPI show for the package.
const Readme = "The InfluxDB provider for [Pulumi](https://www.pulumi.com) manages InfluxDB 1, 2 and 3 as code. " +
	"Its manual and source are at https://" + repository + "."

// setLanguages names the SDK packages.
func setLanguages(provider *info.Provider) {
	provider.JavaScript = &info.JavaScript{
		PackageName:          "@seriesops/influxdb",
		RespectSchemaVersion: true,
	}
	provider.Python = &info.Python{
		PackageName:          "pulumi_influxdb",
		RespectSchemaVersion: true,
		PyProject:            struct{ Enabled bool }{true},
	}
	provider.Golang = &info.Golang{
		ImportBasePath:                 repository + "/sdk/v2/go/influxdb",
		GenerateResourceContainerTypes: true,
		RespectSchemaVersion:           true,
	}
	provider.CSharp = &info.CSharp{
		RootNamespace:        "SeriesOps",
		Namespaces:           map[string]string{Name: "InfluxDB"},
		PackageReferences:    map[string]string{"Pulumi": "3.*"},
		RespectSchemaVersion: true,
	}
	provider.Java = &info.Java{
		BasePackage:  "com.seriesops",
		Dependencies: map[string]string{"com.pulumi:pulumi": "1.36.1"},
	}
}
