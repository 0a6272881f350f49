package v3

import (
	"net/http"
	"testing"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver/fakededicated"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

type object = testserver.Object

func importsWithoutChange(t *testing.T, on pulumitest.Option, resources ...pulumitest.Import) {
	t.Helper()
	stack := pulumitest.New(t, "", on)
	stack.SetProgram(stack.Import(resources...))
	stack.ExpectNoChanges()
}

// An empty list of columns is not the default, and Pulumi's import drops empty values unless told otherwise.
func TestImportKeepsEmptyColumnListsAndPermissions(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB3(t, testserver.Enterprise)
	s.Write3("db/rp", "cpu,host=a v=1")
	s.Configure3(http.MethodPost, "last_cache", object{"db": "db/rp", "table": "cpu", "name": "empty", "key_columns": []string{}, "value_columns": []string{}})
	s.Configure3(http.MethodPost, "last_cache", object{"db": "db/rp", "table": "cpu", "name": "plain"})
	s.Call(http.MethodPost, "/api/v3/enterprise/configure/token", object{
		"token_name": "reader", "expiry_secs": 86400, "permissions": []object{{"resource_type": "db", "resource_names": []string{"db/rp"}, "actions": []string{"read"}}},
	})
	importsWithoutChange(t, pulumitest.On(s),
		pulumitest.Import{Type: "influxdb:v3/lastValueCache:LastValueCache", Name: "empty", ID: "db%2Frp/cpu/empty"},
		pulumitest.Import{Type: "influxdb:v3/lastValueCache:LastValueCache", Name: "plain", ID: "db%2Frp/cpu/plain"},
		pulumitest.Import{Type: "influxdb:v3/token:Token", Name: "reader", ID: "reader"},
		pulumitest.Import{Type: "influxdb:v3/operatorToken:OperatorToken", Name: "first", ID: "_admin"},
		pulumitest.Import{Type: "influxdb:v3/pluginFile:PluginFile", Name: "file", ID: "a.py"},
	)
}

func TestImportDedicated(t *testing.T) {
	t.Parallel()
	s := testserver.Dedicated(t)
	s.Call(http.MethodPost, fakededicated.Cluster+"/databases", object{"name": "plain"})
	s.Call(http.MethodPost, fakededicated.Cluster+"/databases", object{"name": "split", "retentionPeriod": 31536001000000000, "partitionTemplate": []object{
		{"type": "bucket", "value": object{"tagName": "id", "numberOfBuckets": 9}}, {"type": "time", "value": "%Y"},
	}})
	token := s.Call(http.MethodPost, fakededicated.Cluster+"/tokens", object{
		"description": "", "expiresAt": "2020-01-01T00:00:00Z", "permissions": []object{{"action": "read", "resource": "*"}},
	})
	importsWithoutChange(t, pulumitest.OnDedicated(s),
		pulumitest.Import{Type: "influxdb:v3/dedicatedDatabase:DedicatedDatabase", Name: "plain", ID: "plain"},
		pulumitest.Import{Type: "influxdb:v3/dedicatedDatabase:DedicatedDatabase", Name: "split", ID: "split"},
		pulumitest.Import{Type: "influxdb:v3/dedicatedTable:DedicatedTable", Name: "cpu", ID: "plain/cpu"},
		pulumitest.Import{Type: "influxdb:v3/dedicatedToken:DedicatedToken", Name: "token", ID: token.Get("id").Str},
	)
}
