package lookup

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/list"
	listschema "github.com/hashicorp/terraform-plugin-framework/list/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
)

// lister serves `terraform query` and `pulumi do TYPE list`. Their results are candidates for import, so it leaves out
// what must not be adopted.
type lister struct {
	Source
	engine dialect.Engine
	reader Reader
}

// ListResource is for a kind that can be listed.
func (s Source) ListResource(engine dialect.Engine) list.ListResource {
	return &lister{Source: s, engine: engine}
}

func (l *lister) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = l.TypeName
}

func (l *lister) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	l.reader = l.Reader(req.ProviderData, false)
}

func (l *lister) ListResourceConfigSchema(
	_ context.Context,
	_ list.ListResourceSchemaRequest,
	resp *list.ListResourceSchemaResponse,
) {
	resp.Schema.MarkdownDescription = "Lists the objects that can be imported as `" + l.TypeName + "`."
	resp.Schema.Attributes = map[string]listschema.Attribute{}
	shape := shape{resource: l.ResourceSchema()}
	for _, name := range l.Filters {
		resp.Schema.Attributes[name] = listschema.StringAttribute{
			Optional:            true,
			MarkdownDescription: shape.describeFilter(name),
		}
	}
}

func (l *lister) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	var notes list.ListResult
	ctx, outcome := report.New(ctx, l.engine, &notes.Diagnostics)
	survey, err := Take(ctx, l.reader, filterOf(req.Config.Raw))
	l.warnOfGaps(ctx, survey.Gaps)
	if outcome.Failed("Cannot list `"+l.TypeName+"`", err) {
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
			count++
			if !push(result) || count == req.Limit {
				return
			}
		}
	}
}

// result reads the object as an import would, so that configuration generated from it plans no change.
func (l *lister) result(ctx context.Context, req list.ListRequest, entry Entry) (result list.ListResult, exists bool) {
	result = req.NewListResult(ctx)
	result.DisplayName = entry.Name
	result.Diagnostics.Append(result.Identity.SetAttribute(ctx, path.Root("id"), entry.ID)...)
	if !req.IncludeResource {
		return result, true
	}
	ctx, outcome := report.New(ctx, l.engine, &result.Diagnostics)
	stored, err := l.reader.Fetch(ctx, entry.ID)
	if !outcome.Failed("Cannot read `"+l.TypeName+"` "+entry.ID, err) {
		result.Resource.Raw = stored.As(req.ResourceSchema.Type().TerraformType(ctx))
	}
	return result, !errors.Is(err, influx.ErrNotFound)
}
