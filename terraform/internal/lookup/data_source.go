package lookup

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/caller"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// DataSources are the kind's singular and plural lookups, or none.
func (s Source) DataSources(engine dialect.Engine) []func() datasource.DataSource {
	if s.Plural == "" {
		return nil
	}
	return []func() datasource.DataSource{
		func() datasource.DataSource { return &finder{Source: s, engine: engine} },
		func() datasource.DataSource { return &finder{Source: s, engine: engine, plural: true} },
	}
}

// finder is either data source of a kind.
type finder struct {
	Source
	engine dialect.Engine
	plural bool
	reader Reader
}

func (d *finder) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = d.TypeName
	if d.plural {
		resp.TypeName = "influxdb_" + d.Plural
	}
}

func (d *finder) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	shape := shape{Spec: d.Spec, resource: d.ResourceSchema(), flat: d.Flat, defaulted: d.Defaulted}
	if d.plural {
		resp.Schema = shape.plural()
	} else {
		resp.Schema = shape.singular()
	}
}

func (d *finder) Configure(_ context.Context, req datasource.ConfigureRequest, _ *datasource.ConfigureResponse) {
	d.reader = d.Reader(req.ProviderData, true)
}

func (d *finder) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	ctx, outcome := report.New(caller.WithModule(ctx, req.ProviderMeta), d.engine, &resp.Diagnostics)
	find := d.findOne
	if d.plural {
		find = d.findAll
	}
	result, err := find(ctx, filterOf(req.Config.Raw))
	if !outcome.Failed("Cannot look up `"+d.TypeName+"`", err) {
		resp.State.Raw = result.As(req.Config.Raw.Type())
	}
}

func (d *finder) list(ctx context.Context, filter map[string]string) (matches []Found, gaps []string, err error) {
	gaps, err = d.reader.Each(ctx, filter, func(match Found) { matches = append(matches, match) })
	return matches, gaps, err
}

func (d *finder) findAll(ctx context.Context, filter map[string]string) (object.Fields, error) {
	matches, gaps, err := d.list(ctx, filter)
	if err != nil {
		return nil, err
	}
	d.warnOfGaps(ctx, gaps)
	objectType := d.ResourceSchema().Type().TerraformType(ctx)
	objects := make([]tftypes.Value, len(matches))
	for i, match := range matches {
		objects[i] = match.As(objectType)
	}
	result := object.OfTexts(filter)
	result["id"] = tftypes.NewValue(tftypes.String, d.resultsAttribute())
	result[d.resultsAttribute()] = tftypes.NewValue(tftypes.List{ElementType: objectType}, objects)
	return result, nil
}

func (d *finder) findOne(ctx context.Context, filter map[string]string) (object.Fields, error) {
	if len(filter) == 0 {
		return nil, report.Fail(rules.InvalidInput, "give at least one of %s", backticked(d.Optional))
	}
	var matches []Found
	var err error
	if slices.Contains(d.Required, d.Defaulted) && filter[d.Defaulted] == "" {
		filter[d.Defaulted], err = d.reader.Default(ctx)
		if err != nil {
			return nil, err
		}
	}
	if id, byID := filter["id"]; byID {
		matches, err = d.readMatching(ctx, id, filter)
	} else {
		matches, _, err = d.list(ctx, filter)
		matches = d.preferDefault(ctx, matches)
	}
	switch {
	case err != nil:
		return nil, err
	case len(matches) == 0:
		return nil, report.Fail(rules.NothingFound,
			"nothing that the provider's credentials may read has %s", describe(filter))
	case len(matches) > 1:
		return nil, d.ambiguity(filter, matches)
	}
	return matches[0].Fields, nil
}

// preferDefault only breaks a tie. A lookup that names no organization has always searched them all, whatever the
// environment holds.
func (d *finder) preferDefault(ctx context.Context, matches []Found) []Found {
	if len(matches) < 2 || d.Defaulted == "" {
		return matches
	}
	id, _ := d.reader.Default(ctx) // Without one the tie stands, and is reported.
	if own := slices.DeleteFunc(slices.Clone(matches), func(match Found) bool {
		return match.Text(d.Defaulted) != id
	}); len(own) > 0 {
		return own
	}
	return matches
}

func (d *finder) readMatching(ctx context.Context, id string, filter map[string]string) ([]Found, error) {
	stored, err := d.reader.Fetch(ctx, id)
	if errors.Is(err, influx.ErrNotFound) {
		return nil, nil
	}
	if err != nil || !stored.Matches(filter) {
		return nil, err
	}
	return []Found{{Fields: stored}}, nil
}

func (d *finder) ambiguity(filter map[string]string, matches []Found) error {
	unused := slices.DeleteFunc(slices.Clone(d.Optional), func(name string) bool { return filter[name] != "" })
	const mostShown = 10
	var candidates []string
	for _, match := range matches[:min(len(matches), mostShown)] {
		distinguishing := map[string]string{"id": match.Text("id")}
		for _, name := range unused {
			distinguishing[name] = match.Text(name)
		}
		candidates = append(candidates, describe(distinguishing))
	}
	remedy := "use the lookup that returns a list"
	if len(unused) > 0 {
		remedy = "narrow it with " + backticked(unused)
	}
	return report.Fail(rules.Ambiguous,
		"%d objects have %s, so %s: %s", len(matches), describe(filter), remedy, strings.Join(candidates, "; "))
}

func describe(values map[string]string) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		parts = append(parts, fmt.Sprintf("`%s` %q", name, values[name]))
	}
	return strings.Join(parts, " and ")
}

func backticked(names []string) string { return "`" + strings.Join(names, "`, `") + "`" }
