package crud

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
)

// Terraform composes the Unicode of every string, those of state included. An object whose name the server holds
// decomposed would be renamed by its next update, or be looked for under another ID. So the private state, which
// Terraform leaves alone, keeps the server's spellings.

func (o *operation[C, M]) noteSpellings(held object.Fields) {
	if _, composes := o.engine.(dialect.Terraform); !composes {
		return
	}
	var spellings []string
	for _, value := range held {
		object.Respelled(value, func(text string) string {
			if !norm.NFC.IsNormalString(text) {
				spellings = append(spellings, text)
			}
			return text
		})
	}
	slices.Sort(spellings)
	o.private.Spellings = slices.Compact(spellings)
}

// restoreSpellings edits the objects in place.
func (o *operation[C, M]) restoreSpellings(objects ...object.Fields) {
	if len(o.private.Spellings) == 0 {
		return
	}
	held := map[string]string{}
	for _, text := range o.private.Spellings {
		held[norm.NFC.String(text)] = text
	}
	for _, given := range objects {
		for name, value := range given {
			given[name] = object.Respelled(value, func(text string) string { return cmp.Or(held[text], text) })
		}
	}
}

// keepComposed spares an object that release 2.0 made from a decomposed text, which it composed on the way. The program
// is the same as then, so nobody has asked for a replacement.
func (o *operation[C, M]) keepComposed(ctx context.Context, d draft) {
	for _, name := range o.replacers() {
		if written, held := d.config.Text(
			name,
		), d.prior.Text(
			name,
		); held != "" && written != held &&
			norm.NFC.String(written) == held {
			d.keepStored(name)
			report.Warn(
				ctx,
				"spelled-differently",
				"Spelled differently on the server",
				"`%s` of %s has decomposed Unicode, such as e and a combining accent, "+
					"and the server holds it composed. It stays so: write it composed too, or force a replacement.",
				name,
				o.subject(d.prior),
			)
		}
	}
}
