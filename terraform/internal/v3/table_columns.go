package v3

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv3"
)

// addsColumns tells whether the server has a request that gives a table more columns.
func addsColumns(server influx.Server) bool { return server.Minor >= 12 }

// columnChange is what it takes for a table to have the wanted columns.
type columnChange struct {
	live influxv3.Table
	// added can be given to the table in place.
	added influxv3.Table
	// unmet names the attributes that only a new table can meet.
	unmet []string
}

func (m *tableModel) isMetBy(t influxv3.Table) (tags, fields bool) {
	part, want := m.declaredPartOf(t), m.toAPI()
	return slices.Equal(part.Tags, want.Tags), maps.Equal(part.Fields, want.Fields)
}

// changeOfColumns asks the server only if state cannot tell.
func changeOfColumns(ctx context.Context, c client, prior, wanted tableModel) (change columnChange, err error) {
	hadTags, hadFields := wanted.isMetBy(prior.toAPI())
	if hadTags && hadFields {
		return change, nil
	}
	change.live, err = c.Table(ctx, prior.Database.ValueString(), prior.Name.ValueString())
	exists := err == nil
	if !exists && !errors.Is(err, influx.ErrNotFound) {
		return change, err
	}
	server, err := c.Server(ctx)
	if exists && addsColumns(server) {
		change.added = lackingIn(change.live, wanted.toAPI())
	}
	hasTags, hasFields := wanted.isMetBy(joined(change.live, change.added))
	if !hadTags && !hasTags {
		change.unmet = append(change.unmet, "tags")
	}
	if !hadFields && !hasFields {
		change.unmet = append(change.unmet, "fields")
	}
	return change, err
}

// lackingIn has the wanted columns whose names a table does not have.
func lackingIn(live, wanted influxv3.Table) influxv3.Table {
	has := func(name string) bool { return slices.Contains(live.Tags, name) || live.Fields[name] != "" }
	lacking := influxv3.Table{
		Name:   wanted.Name,
		Tags:   slices.DeleteFunc(slices.Clone(wanted.Tags), has),
		Fields: maps.Clone(wanted.Fields),
	}
	maps.DeleteFunc(lacking.Fields, func(name, _ string) bool { return has(name) })
	return lacking
}

// joined is a table as it is once it has been given more columns.
func joined(t, added influxv3.Table) influxv3.Table {
	fields := map[string]string{}
	maps.Copy(fields, t.Fields)
	maps.Copy(fields, added.Fields)
	t.Tags, t.Fields = slices.Concat(t.Tags, added.Tags), fields
	return t
}

// addColumns goes by what the table has afterwards, since a write or a repeated request may have added the same.
func addColumns(ctx context.Context, c client, m tableModel, added influxv3.Table) error {
	server, err := c.Server(ctx)
	if err != nil {
		return err
	}
	add := c.AddColumnsByLine
	if addsColumns(server) {
		add = c.AddColumns
	}
	failure := add(ctx, m.Database.ValueString(), added)
	live, err := c.Table(ctx, m.Database.ValueString(), m.Name.ValueString())
	if err != nil {
		return cmp.Or(failure, err)
	}
	if tags, fields := m.isMetBy(live); tags && fields {
		return nil
	}
	return cmp.Or(failure, fmt.Errorf("the table did not get its columns as declared: %s", describeColumns(live)))
}

// plannedTable is the run's note of the columns that a table is about to get.
type plannedTable struct {
	database string
	columns  influxv3.Table
}

// plannedColumns finds the latest such note.
func plannedColumns(ctx context.Context, database, name string) (columns influxv3.Table, planned bool) {
	for _, table := range slices.Backward(crud.Notes[plannedTable](ctx)) {
		if table.database == database && table.columns.Name == name {
			return table.columns, true
		}
	}
	return columns, false
}

func describeColumns(t influxv3.Table) string {
	var fields []string
	for _, name := range slices.Sorted(maps.Keys(t.Fields)) {
		fields = append(fields, name+": "+t.Fields[name])
	}
	return fmt.Sprintf("it has the tags %q, in that order, and the fields %q", t.Tags, fields)
}
