package crud

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// Lookup describes a kind's two data sources. They return the resource's attributes, except the sensitive ones, because
// Pulumi's function results lose their secret mark. All arguments are string attributes of the resource.
type Lookup struct {
	// Plural is the plural data source's name without the provider's prefix, such as "v1_databases". The attribute that
	// holds its results has the same name without the generation: "databases".
	Plural string
	// One and All are the descriptions of the singular and the plural data source.
	One, All string
	// Required and Optional are the singular's arguments. With an "id" it reads, and otherwise it lists and compares.
	Required, Optional []string
	// Filters are the plural's optional arguments.
	Filters []string
	// Omit names attributes that only steer the provider, or that the server does not report.
	Omit []string
	// Secrets names sensitive attributes to return all the same. Only the archived provider's lookups have any.
	Secrets []string
}

func (l Lookup) resultsAttribute() string {
	return strings.TrimPrefix(strings.TrimPrefix(l.Plural, "v1_"), "v3_")
}

func (k *kind[C, M]) DataSources(engine dialect.Engine) []func() datasource.DataSource {
	if k.Lookup.Plural == "" {
		return nil
	}
	return []func() datasource.DataSource{
		func() datasource.DataSource { return &finder[C, M]{kind: k, engine: engine} },
		func() datasource.DataSource { return &finder[C, M]{kind: k, engine: engine, plural: true} },
	}
}

type lookupKey struct{}

// LookingUp tells a Read or a List that it serves a data source. That may report more than an import, whose generated
// code would go on to manage whatever it is given.
func LookingUp(ctx context.Context) bool { return ctx.Value(lookupKey{}) != nil }

// finder is either data source of a kind.
type finder[C, M any] struct {
	*kind[C, M]
	engine     dialect.Engine
	plural     bool
	connection *Connection
}

func (d *finder[C, M]) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = d.TypeName()
	if d.plural {
		resp.TypeName = typePrefix + d.Lookup.Plural
	}
}

func (d *finder[C, M]) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	shape := lookupShape{Lookup: d.Lookup, resource: d.schema(), flat: d.generation.Flat}
	if d.plural {
		resp.Schema = shape.plural()
	} else {
		resp.Schema = shape.singular()
	}
}

func (d *finder[C, M]) Configure(_ context.Context, req datasource.ConfigureRequest, _ *datasource.ConfigureResponse) {
	d.connection, _ = req.ProviderData.(*Connection)
}

func (d *finder[C, M]) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	ctx, report := newReport(withModule(ctx, req.ProviderMeta), d.engine, &resp.Diagnostics)
	ctx = context.WithValue(ctx, lookupKey{}, true)
	find := d.findOne
	if d.plural {
		find = d.findAll
	}
	result, err := find(ctx, filterOf(req.Config.Raw))
	if !report.failed("Cannot look up `"+d.TypeName()+"`", err) {
		resp.State.Raw = result.as(req.Config.Raw.Type())
	}
}

func (d *finder[C, M]) findAll(ctx context.Context, filter map[string]string) (fields, error) {
	matches, gaps, err := d.list(ctx, d.connection, filter)
	if err != nil {
		return nil, err
	}
	d.warnOfGaps(ctx, gaps)
	objects := make([]tftypes.Value, len(matches))
	for i, match := range matches {
		objects[i] = match.as(d.objectType())
	}
	result := textFields(filter)
	result["id"] = tftypes.NewValue(tftypes.String, d.Lookup.resultsAttribute())
	result[d.Lookup.resultsAttribute()] = tftypes.NewValue(tftypes.List{ElementType: d.objectType()}, objects)
	return result, nil
}

func (d *finder[C, M]) findOne(ctx context.Context, filter map[string]string) (fields, error) {
	if len(filter) == 0 {
		return nil, fmt.Errorf("give at least one of %s", backticked(d.Lookup.Optional))
	}
	var matches []found
	var err error
	if id, byID := filter["id"]; byID {
		matches, err = d.readMatching(ctx, id, filter)
	} else {
		matches, _, err = d.list(ctx, d.connection, filter)
	}
	switch {
	case err != nil:
		return nil, err
	case len(matches) == 0:
		return nil, fmt.Errorf("nothing that the provider's credentials may read has %s", describe(filter))
	case len(matches) > 1:
		return nil, d.ambiguity(filter, matches)
	}
	return matches[0].fields, nil
}

func (d *finder[C, M]) readMatching(ctx context.Context, id string, filter map[string]string) ([]found, error) {
	object, err := d.readByID(ctx, d.connection, id)
	if errors.Is(err, influx.ErrNotFound) {
		return nil, nil
	}
	if err != nil || !object.matches(filter) {
		return nil, err
	}
	return []found{{fields: object}}, nil
}

func (d *finder[C, M]) ambiguity(filter map[string]string, matches []found) error {
	unused := slices.DeleteFunc(slices.Clone(d.Lookup.Optional), func(name string) bool { return filter[name] != "" })
	const mostShown = 10
	var candidates []string
	for _, match := range matches[:min(len(matches), mostShown)] {
		distinguishing := map[string]string{"id": match.text("id")}
		for _, name := range unused {
			distinguishing[name] = match.text(name)
		}
		candidates = append(candidates, describe(distinguishing))
	}
	remedy := "use the plural lookup"
	if len(unused) > 0 {
		remedy = "narrow it with " + backticked(unused)
	}
	return fmt.Errorf("%d objects have %s, so %s: %s", len(matches), describe(filter), remedy, strings.Join(candidates, "; "))
}

func describe(values map[string]string) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		parts = append(parts, fmt.Sprintf("`%s` %q", name, values[name]))
	}
	return strings.Join(parts, " and ")
}

func backticked(names []string) string { return "`" + strings.Join(names, "`, `") + "`" }
