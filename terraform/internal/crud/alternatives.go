package crud

import (
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
)

// The engines ignore changes to an attribute by copying its stored value into the configuration, after they have
// validated that. So several forms in a plan mean that one of them is ignored, and with it what they all say.

// keepIgnoredForms plans the stored value of each form. The returned check is for the finished plan.
func (o *operation[C, M]) keepIgnoredForms(d draft) (check func() error) {
	var stored, added []string
	for _, name := range o.ignoredForms(d) {
		if d.prior.Given(name) {
			stored = append(stored, name)
		} else if d.config.Given(name) {
			added = append(added, name)
		}
	}
	for _, name := range stored {
		d.keepStored(name)
		// Terraform insists on the program's value where state has none, which is fine if that says the same.
		if len(added) > 0 {
			d.config.Clear(name)
			d.plan.Clear(name)
		}
	}
	return func() error {
		for _, name := range stored {
			if len(added) > 0 && !object.Equal(d.plan[name], d.prior[name]) {
				return report.Invalid(
					added[0],
					"would change `%s`, whose changes are ignored: list both in `ignore_changes`, or neither",
					name,
				)
			}
		}
		return nil
	}
}

func (o *operation[C, M]) ignoredForms(d draft) []string {
	forms := o.spec.Attrs.Forms()
	given := slices.DeleteFunc(slices.Clone(forms), func(name string) bool { return !d.config.Given(name) })
	switch {
	case d.final || len(forms) == 0 || o.spec.Attrs[forms[0]].Form == Additive:
		return nil
	case o.call.Ignored != nil && slices.ContainsFunc(forms, o.call.Ignored):
		return forms
	case len(given) > 1:
		return given
	}
	return nil
}

// keepImportedForm plans no change if the program differs from an import only in which forms it uses. An import can
// fill only one of them, as the engines would write them all into the programs that they generate.
func (o *operation[C, M]) keepImportedForm(d draft) {
	for name := range d.plan {
		isForm := o.spec.Attrs[name].Form != 0
		if isForm && !slices.Contains(o.private.Undeclared, name) || !isForm && d.changes(name) {
			return
		}
	}
	for _, name := range o.spec.Attrs.Forms() {
		o.call.Restated = o.call.Restated || d.changes(name)
		d.plan[name] = d.prior[name]
	}
}
