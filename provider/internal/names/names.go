// Package names turns the framework provider's names into Pulumi's. It needs no bridge, so small programs can use it.
package names

import "strings"

const (
	// Package is the name of the Pulumi package.
	Package = "influxdb"
	// IndexModule holds the resources of InfluxDB 2.
	IndexModule = "index"
)

// Property turns force_destroy into forceDestroy.
func Property(attribute string) string {
	first, rest, _ := strings.Cut(attribute, "_")
	return first + pascalCase(rest)
}

// ResourceToken turns influxdb_v3_database into influxdb:v3/database:Database.
func ResourceToken(typeName string) string {
	module, name := SplitModule(typeName)
	return Package + ":" + module + "/" + Property(name) + ":" + pascalCase(name)
}

// ImportCommand takes an ID that is already quoted for the shell.
func ImportCommand(typeName, id string) string {
	return "pulumi import " + ResourceToken(typeName) + " NAME " + id
}

// FunctionToken turns influxdb_buckets into influxdb:index/getBuckets:getBuckets.
func FunctionToken(typeName string) string {
	module, name := SplitModule(typeName)
	function := "get" + pascalCase(name)
	return Package + ":" + module + "/" + function + ":" + function
}

// InCode turns influxdb:v3/database:Database into influxdb.v3.Database.
func InCode(token string) string {
	path, _, _ := strings.Cut(token, "/")
	qualifier := strings.TrimSuffix(path, ":"+IndexModule)
	return strings.ReplaceAll(qualifier, ":", ".") + "." + token[strings.LastIndex(token, ":")+1:]
}

// SplitModule turns influxdb_v3_database into v3 and database.
func SplitModule(typeName string) (module, name string) {
	name = strings.TrimPrefix(typeName, Package+"_")
	if generation, rest, _ := strings.Cut(name, "_"); generation == "v1" || generation == "v3" {
		return generation, rest
	}
	return IndexModule, name
}

func pascalCase(snakeCase string) string {
	var name strings.Builder
	for word := range strings.SplitSeq(snakeCase, "_") {
		if word != "" {
			name.WriteString(strings.ToUpper(word[:1]) + word[1:])
		}
	}
	return name.String()
}
