package crud

import (
	"context"
	"maps"
	"reflect"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// An import fills state with what the server holds. Leaving such a value out of the program does not ask for its
// removal, so it stays until the program has declared the attribute once.

// keepable tells the inputs that an import can bring.
func (k *kind[C, M]) keepable(name string, attribute schema.Attribute) bool {
	return attribute.IsOptional() && (!attribute.IsSensitive() || k.spec.Attrs[name].ImportsSecret) &&
		name != rules.ForceDestroy
}

func (k *kind[C, M]) keepableInputs() (names []string) {
	for name, attribute := range k.schema().Attributes {
		if k.keepable(name, attribute) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// importedInputs are what an import leaves undeclared at first. A program that omits a default has declared it, so a
// later change by hand is drift.
func (k *kind[C, M]) importedInputs(ctx context.Context, imported object.Fields) []string {
	atDefault := func(name string) bool { return isDefault(ctx, k.schema().Attributes[name], imported[name]) }
	return append(slices.DeleteFunc(k.keepableInputs(), atDefault), slices.Sorted(maps.Keys(k.schema().Blocks))...)
}

// isEmpty is also true of a block that has no entries, which is how Terraform gives one that the program lacks.
func (k *kind[C, M]) isEmpty(fields object.Fields, name string) bool {
	var entries []tftypes.Value
	_, isBlock := k.schema().Blocks[name]
	return fields[name].IsNull() || isBlock && fields[name].As(&entries) == nil && len(entries) == 0
}

// withKeepableInputs is for Terraform, which lets a plan keep a value that the configuration lacks only if the
// attribute is computed. Pulumi has no such rule, and would change the types of the SDKs' outputs.
func (r *managed[C, M]) withKeepableInputs(s schema.Schema) schema.Schema {
	if _, strict := r.engine.(dialect.Terraform); !strict {
		return s
	}
	s.Attributes = maps.Clone(s.Attributes)
	for _, name := range r.keepableInputs() {
		s.Attributes[name] = edited(s.Attributes[name], func(attribute reflect.Value) {
			attribute.FieldByName("Computed").SetBool(true)
		})
	}
	return s
}

// clearOmittedInputs undoes what withKeepableInputs does to a proposed plan.
func (k *kind[C, M]) clearOmittedInputs(d draft) {
	for name, attribute := range k.schema().Attributes {
		if !attribute.IsComputed() && d.config[name].IsNull() {
			d.plan.Clear(name)
		}
	}
}

// undeclared is what remains of the private state's list, given the program.
func (o *operation[C, M]) undeclared(config object.Fields) []string {
	declared := func(name string) bool {
		return !o.isEmpty(config, name) || o.call.Declared != nil && o.call.Declared(name)
	}
	return slices.DeleteFunc(slices.Clone(o.private.Undeclared), func(name string) bool {
		return declared(name) || o.spec.Attrs[name].Form != 0 && slices.ContainsFunc(o.spec.Attrs.Forms(), declared)
	})
}

// keepUndeclared plans as if the program gave the stored values. A computed attribute without a default keeps its value
// anyway.
func (o *operation[C, M]) keepUndeclared(d draft) error {
	for _, name := range o.undeclared(d.config) {
		if _, isBlock := o.schema().Blocks[name]; isBlock && !o.isEmpty(d.prior, name) {
			if _, strict := o.engine.(dialect.Terraform); strict {
				return report.Invalid(
					name,
					"came with the import and is missing from the configuration. Terraform cannot keep a block that is not "+
						"declared: copy it from the state",
				)
			}
			d.keepStored(name)
		}
		attribute, known := o.schema().Attributes[name]
		resets := d.plan[name].IsKnown() && !object.Equal(d.plan[name], d.prior[name])
		if known && d.prior.Given(name) && (resets || !attribute.IsComputed() || o.spec.Attrs[name].Form != 0) {
			d.keepStored(name)
		}
	}
	return nil
}
