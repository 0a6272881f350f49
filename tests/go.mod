// The path lies below the terraform module's so that these tests may start its internal test servers.
module github.com/seriesops/pulumi-influxdb/terraform/tests

go 1.26

replace github.com/seriesops/pulumi-influxdb/terraform => ../terraform

require (
	github.com/seriesops/pulumi-influxdb/terraform v0.0.0
	github.com/tidwall/gjson v1.21.3
)

require (
	github.com/tidwall/match v1.2.0 // indirect
	github.com/tidwall/pretty v1.3.1 // indirect
)
