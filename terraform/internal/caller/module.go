package caller

import (
	"context"
	"strings"
	"unicode"

	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/object"
)

// ModuleNameAttribute is the attribute of provider_meta with which a Terraform module names itself.
const ModuleNameAttribute = "module_name"

// WithModule puts the calling module's name into the User-Agent, less whatever a header cannot hold.
func WithModule(ctx context.Context, meta tfsdk.Config) context.Context {
	if meta.Raw.IsNull() {
		return ctx
	}
	words := strings.FieldsFunc(object.Of(meta.Raw).Text(ModuleNameAttribute), func(c rune) bool {
		return c <= ' ' || c >= unicode.MaxASCII
	})
	if len(words) == 0 {
		return ctx
	}
	return influx.WithModule(ctx, strings.Join(words, "-"))
}
