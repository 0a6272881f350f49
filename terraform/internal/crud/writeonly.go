package crud

import (
	"fmt"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
)

// The engine never stores a secret's write-only form, and so cannot see it change. Its version stands in for it.
func writeOnlyOf(secret string) string { return secret + "_wo" }
func versionOf(secret string) string   { return secret + "_wo_version" }

// writeOnlySecrets is empty for an engine that would store them anyway.
func (r *managed[C, M]) writeOnlySecrets() []string {
	if !r.engine.KeepsSecretsOutOfState() {
		return nil
	}
	return r.spec.Attrs.WriteOnly()
}

// replacers are the attributes that replace, with the versions that stand in for the secrets among them.
func (r *managed[C, M]) replacers() []string {
	names := r.spec.Attrs.Where(func(attr Attr) bool { return attr.Replace })
	for _, secret := range r.writeOnlySecrets() {
		if r.spec.Attrs[secret].Replace {
			names = append(names, versionOf(secret))
		}
	}
	return names
}

func (r *managed[C, M]) withWriteOnly(s schema.Schema) schema.Schema {
	s.Attributes = maps.Clone(s.Attributes)
	for _, secret := range r.writeOnlySecrets() {
		stored := s.Attributes[secret].(schema.StringAttribute)
		stored.Required, stored.Optional = false, true
		s.Attributes[secret] = stored
		s.Attributes[writeOnlyOf(secret)] = schema.StringAttribute{
			Optional:   true,
			Sensitive:  true,
			WriteOnly:  true,
			Validators: stored.Validators,
			MarkdownDescription: fmt.Sprintf(
				"An alternative to `%s` that never reaches state or plan files. Needs `%s`, and Terraform or OpenTofu 1.11.",
				secret,
				versionOf(secret),
			),
		}
		s.Attributes[versionOf(secret)] = schema.Int64Attribute{
			Optional:            true,
			MarkdownDescription: fmt.Sprintf("Any number; change it to have `%s` sent again.", writeOnlyOf(secret)),
		}
	}
	return s
}

func (r *managed[C, M]) checkWriteOnly(config object.Fields) error {
	for _, secret := range r.writeOnlySecrets() {
		stored, writeOnly, version := config[secret], config[writeOnlyOf(secret)], config[versionOf(secret)]
		switch {
		case !stored.IsKnown() || !writeOnly.IsKnown() || !version.IsKnown():
			// An unknown value may yet turn out null. The engine validates again once it knows.
		case !stored.IsNull() && !writeOnly.IsNull():
			return report.Invalid(writeOnlyOf(secret), "conflicts with `%s`: keep one of the two", secret)
		case writeOnly.IsNull() != version.IsNull():
			return report.Invalid(writeOnlyOf(secret), "and `%s` go together: set both or neither", versionOf(secret))
		case stored.IsNull() && writeOnly.IsNull() && r.schema().Attributes[secret].IsRequired():
			return report.Invalid(secret, "is missing: set it or `%s`", writeOnlyOf(secret))
		}
	}
	return nil
}

// revealing is a copy of the object in which each write-only value that is due stands in its secret's place. It is due
// unless the prior state, if there is one, has the same version.
func (r *managed[C, M]) revealing(original, config, prior object.Fields) object.Fields {
	revealed := maps.Clone(original)
	for _, secret := range r.writeOnlySecrets() {
		writeOnly := config[writeOnlyOf(secret)]
		if !writeOnly.IsNull() && (len(prior) == 0 || !prior[versionOf(secret)].Equal(config[versionOf(secret)])) {
			revealed[secret] = writeOnly
		}
	}
	return revealed
}

// concealing undoes revealing on a model's fields, and restores the versions, which no model holds.
func (r *managed[C, M]) concealing(model, original object.Fields) object.Fields {
	for _, secret := range r.writeOnlySecrets() {
		if version := original[versionOf(secret)]; model != nil && !version.IsNull() {
			model[secret], model[versionOf(secret)] = tftypes.NewValue(tftypes.String, nil), version
		}
	}
	return model
}
