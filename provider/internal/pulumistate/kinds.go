package pulumistate

import (
	"sync"

	"github.com/seriesops/pulumi-influxdb/provider/internal/names"
	"github.com/seriesops/pulumi-influxdb/terraform/shim"
)

// Kind finds the kind that a token such as influxdb:index/bucket:Bucket stands for. It is nil for any other token.
func Kind(token string) shim.Kind { return kinds()[token] }

var kinds = sync.OnceValue(func() map[string]shim.Kind {
	byToken := map[string]shim.Kind{}
	for typeName, kind := range shim.Catalog() {
		byToken[names.ResourceToken(typeName)] = kind
	}
	return byToken
})
