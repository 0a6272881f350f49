package crud

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/list"
	listschema "github.com/hashicorp/terraform-plugin-framework/list/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// lister serves `terraform query` and `pulumi do TYPE list`. Their results are candidates for import, so it leaves out
// what must not be adopted.
type lister[C, M any] struct {
	*kind[C, M]
	engine     dialect.Engine
	connection *Connection
}

func (k *kind[C, M]) ListResource(engine dialect.Engine) list.ListResource {
	if k.List == nil {
		return nil
	}
	return &lister[C, M]{kind: k, engine: engine}
}

func (l *lister[C, M]) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = l.TypeName()
}

func (l *lister[C, M]) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	l.connection, _ = req.ProviderData.(*Connection)
}

func (l *lister[C, M]) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema.MarkdownDescription = "Lists the objects that can be imported as `" + l.TypeName() + "`."
	resp.Schema.Attributes = map[string]listschema.Attribute{}
	shape := lookupShape{resource: l.schema()}
	for _, name := range l.Lookup.Filters {
		resp.Schema.Attributes[name] = listschema.StringAttribute{Optional: true, MarkdownDescription: shape.describeFilter(name)}
	}
}

func (l *lister[C, M]) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	var notes list.ListResult
	ctx, report := newReport(ctx, l.engine, &notes.Diagnostics)
	survey, err := l.Survey(ctx, l.connection, filterOf(req.Config.Raw))
	l.warnOfGaps(ctx, survey.Gaps)
	if report.failed("Cannot list `"+l.TypeName()+"`", err) {
		stream.Results = list.ListResultsStreamDiagnostics(notes.Diagnostics)
		return
	}
	stream.Results = func(push func(list.ListResult) bool) {
		count := int64(0)
		for _, entry := range survey.Entries {
			if entry.Skip != "" {
				continue
			}
			result, exists := l.result(ctx, req, entry)
			if !exists {
				continue
			}
			// Warnings travel with a result, as one without an identity counts as a fault.
			result.Diagnostics.Append(notes.Diagnostics...)
			notes.Diagnostics = nil
			if count++; !push(result) || count == req.Limit {
				return
			}
		}
	}
}

// result reads the object as an import would, so that configuration generated from it plans no change.
func (l *lister[C, M]) result(ctx context.Context, req list.ListRequest, entry Entry) (result list.ListResult, exists bool) {
	result = req.NewListResult(ctx)
	result.DisplayName = entry.Name
	result.Diagnostics.Append(result.Identity.SetAttribute(ctx, path.Root("id"), entry.ID)...)
	if !req.IncludeResource {
		return result, true
	}
	ctx, report := newReport(ctx, l.engine, &result.Diagnostics)
	object, err := l.readByID(ctx, l.connection, entry.ID)
	if !report.failed("Cannot read `"+l.TypeName()+"` "+entry.ID, err) {
		result.Resource.Raw = object.as(req.ResourceSchema.Type().TerraformType(ctx))
	}
	return result, !errors.Is(err, influx.ErrNotFound)
}
