package attrs

import (
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
)

// FileText drops the byte-order mark that Windows editors put before a file's text.
func FileText(saved string) string { return strings.TrimPrefix(saved, "\ufeff") }

// sameFile is the plan modifier by which IsFile knows an attribute.
type sameFile struct{ SameWhen }

// File marks an attribute that people fill from a file. Its checks, its comparisons and the model see only the
// FileText, while state keeps what the program gave.
func File(attribute schema.StringAttribute) schema.StringAttribute {
	attribute.Validators = slices.Clone(attribute.Validators)
	for i, validator := range attribute.Validators {
		if check, is := validator.(Check); is {
			attribute.Validators[i] = Check(func(saved string) error { return check(FileText(saved)) })
		}
	}
	var comparisons []SameWhen
	attribute.PlanModifiers = slices.DeleteFunc(
		slices.Clone(attribute.PlanModifiers),
		func(modifier planmodifier.String) bool {
			same, is := modifier.(SameWhen)
			if is {
				comparisons = append(comparisons, same)
			}
			return is
		},
	)
	attribute.PlanModifiers = append(attribute.PlanModifiers, sameFile{func(stored, configured string) bool {
		stored, configured = FileText(stored), FileText(configured)
		return stored == configured || slices.ContainsFunc(comparisons, func(same SameWhen) bool {
			return same(stored, configured)
		})
	}})
	return attribute
}

// IsFile tells whether File made the attribute.
func IsFile(attribute schema.Attribute) bool {
	text, _ := attribute.(schema.StringAttribute)
	return slices.ContainsFunc(text.PlanModifiers, func(modifier planmodifier.String) bool {
		_, is := modifier.(sameFile)
		return is
	})
}
