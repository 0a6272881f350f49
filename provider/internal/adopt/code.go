package adopt

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/seriesops/pulumi-influxdb/provider/cmd"
	"github.com/seriesops/pulumi-influxdb/provider/internal/project"
	"github.com/seriesops/pulumi-influxdb/terraform/shim/blueprint"
	"github.com/seriesops/pulumi-influxdb/terraform/shim/inventory"
)

// writeProject is the command with --language. The closing message is for after the table.
func writeProject(
	ctx context.Context, o options, version string, progress io.Writer,
) (found inventory.Inventory, closing closingMessage, err error) {
	if err := project.CheckEmpty(o.out); err != nil {
		return found, closing, fmt.Errorf("`out`: %w", err)
	}
	projectName, err := project.NameOf(o.out)
	if err != nil {
		return found, closing, fmt.Errorf("`out`: %w", err)
	}
	var program blueprint.Program
	var migration blueprint.Migration
	if o.move.To == 0 {
		found, program, err = blueprint.Draft(ctx, o.request)
	} else {
		found, migration, err = blueprint.DraftMigration(ctx, o.request, o.move)
		program = migration.Program
	}
	if err != nil {
		return found, closing, err
	}
	fmt.Fprintf(progress, "Writing %d resources as %s\n", len(program.Resources), o.language)
	objects := make([]adopted, len(program.Resources))
	for i, r := range program.Resources {
		objects[i] = adopted{
			Object:       inventory.Object{ID: r.ID, Name: r.Name, Parent: r.Parent},
			resourceType: "influxdb_" + r.Kind,
			resource:     r,
		}
	}
	objects = name(objects, o.format.join)
	nodes := make([]project.Node, len(objects))
	for i, object := range objects {
		nodes[i] = project.Node{Resource: object.resource, Words: object.words()}
	}
	generated, err := project.Generate(nodes, projectName, o.language, cmd.Schema, version)
	if err != nil {
		return found, closing, err
	}
	objects = slices.DeleteFunc(objects, func(object adopted) bool { return object.resource.Lookup != "" })
	closing = closingMessage{o, objects, generated.Settings, migration}
	if o.move.To != 0 {
		maps.Copy(generated.Files, guide{o, migration, closing.settingCommands()}.files())
	} else {
		var imports bytes.Buffer
		if err := o.format.write(&imports, objects); err != nil {
			return found, closing, err
		}
		generated.Files[o.format.importFile] = imports.Bytes()
	}
	if err := ctx.Err(); err != nil {
		return found, closing, err
	}
	return found, closing, generated.Files.Write(o.out)
}
