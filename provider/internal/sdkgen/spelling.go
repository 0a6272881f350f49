package sdkgen

import (
	"strings"

	dotnet "github.com/pulumi/pulumi-dotnet/pulumi-language-dotnet/v3/codegen"
	golang "github.com/pulumi/pulumi/pkg/v3/codegen/go"
	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// A spelling is how a language writes the schema's names.
type spelling struct {
	property func(*schema.Property) (string, error)
	// qualifier takes influxdb or influxdb.v3, and returns what stands before the names of that module.
	qualifier func(module string) string
	// function takes a name such as getBucket, and whether the module has a resource Bucket.
	function func(name string, hasResource bool) string
}

var pythonSpelling = spelling{
	property:  python.DocLanguageHelper{}.GetPropertyName,
	qualifier: func(module string) string { return module },
	function:  func(name string, _ bool) string { return python.PyName(name) },
}

var goSpelling = spelling{
	property:  golang.DocLanguageHelper{}.GetPropertyName,
	qualifier: func(module string) string { return strings.TrimPrefix(module, "influxdb.") },
	function: func(name string, hasResource bool) string {
		if hasResource {
			return "Lookup" + strings.TrimPrefix(name, "get")
		}
		return golang.Title(name)
	},
}

var csharpSpelling = spelling{
	property:  dotnet.DocLanguageHelper{}.GetPropertyName,
	qualifier: strings.NewReplacer("influxdb", "InfluxDB", ".v", ".V").Replace,
	function:  func(name string, _ bool) string { return golang.Title(name) },
}
