package crud

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/report"
)

// A secret's twin is write-only, so the engine never stores it and cannot see it change. Its version stands in for it.
func twinOf(secret string) string    { return secret + "_wo" }
func versionOf(secret string) string { return secret + "_wo_version" }

// twinned is empty for an engine that would store the twins anyway.
func (r *managed[C, M]) twinned() []string {
	if !r.engine.KeepsSecretsOutOfState() {
		return nil
	}
	return r.WriteOnly
}

// replacers is the Spec's Replace, with the versions that stand in for its secrets.
func (r *managed[C, M]) replacers() []string {
	names := slices.Clone(r.Replace)
	for _, secret := range r.twinned() {
		if slices.Contains(r.Replace, secret) {
			names = append(names, versionOf(secret))
		}
	}
	return names
}

func (r *managed[C, M]) withTwins(s schema.Schema) schema.Schema {
	s.Attributes = maps.Clone(s.Attributes)
	for _, secret := range r.twinned() {
		stored := s.Attributes[secret].(schema.StringAttribute)
		stored.Required, stored.Optional = false, true
		s.Attributes[secret] = stored
		s.Attributes[twinOf(secret)] = schema.StringAttribute{
			Optional: true, Sensitive: true, WriteOnly: true, Validators: stored.Validators,
			MarkdownDescription: fmt.Sprintf("An alternative to `%s` that never reaches state or plan files. Needs `%s`, and Terraform or OpenTofu 1.11.", secret, versionOf(secret)),
		}
		s.Attributes[versionOf(secret)] = schema.Int64Attribute{
			Optional:            true,
			MarkdownDescription: fmt.Sprintf("Any number; change it to have `%s` sent again.", twinOf(secret)),
		}
	}
	return s
}

func (r *managed[C, M]) checkTwins(config object.Fields) error {
	for _, secret := range r.twinned() {
		stored, twin, version := config[secret], config[twinOf(secret)], config[versionOf(secret)]
		switch {
		case !stored.IsKnown() || !twin.IsKnown() || !version.IsKnown():
			// An unknown value may yet turn out null. The engine validates again once it knows.
		case !stored.IsNull() && !twin.IsNull():
			return report.Invalid(twinOf(secret), "conflicts with `%s`: keep one of the two", secret)
		case twin.IsNull() != version.IsNull():
			return report.Invalid(twinOf(secret), "and `%s` go together: set both or neither", versionOf(secret))
		case stored.IsNull() && twin.IsNull() && r.schema().Attributes[secret].IsRequired():
			return report.Invalid(secret, "is missing: set it or `%s`", twinOf(secret))
		}
	}
	return nil
}

// revealing is a copy of the object in which each twin that is due stands in its secret's place. A twin is due unless
// the prior state, if there is one, has the same version.
func (r *managed[C, M]) revealing(original, config, prior object.Fields) object.Fields {
	revealed := maps.Clone(original)
	for _, secret := range r.twinned() {
		twin := config[twinOf(secret)]
		if !twin.IsNull() && (len(prior) == 0 || !prior[versionOf(secret)].Equal(config[versionOf(secret)])) {
			revealed[secret] = twin
		}
	}
	return revealed
}

// concealing undoes revealing on a model's fields, and restores the versions, which no model holds.
func (r *managed[C, M]) concealing(model, original object.Fields) object.Fields {
	for _, secret := range r.twinned() {
		if version := original[versionOf(secret)]; model != nil && !version.IsNull() {
			model[secret], model[versionOf(secret)] = tftypes.NewValue(tftypes.String, nil), version
		}
	}
	return model
}
