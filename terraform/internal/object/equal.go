package object

import (
	"cmp"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Equal is the method of that name, for a value that may be a large set of strings. The method searches one set for
// each element of the other.
func Equal(a, b tftypes.Value) bool {
	if !isStringSet(a) || !isStringSet(b) {
		return a.Equal(b)
	}
	return slices.EqualFunc(Members(a), Members(b), func(x, y tftypes.Value) bool { return compareMembers(x, y) == 0 })
}

func isStringSet(value tftypes.Value) bool {
	return !value.IsNull() && value.IsKnown() && value.Type().Equal(tftypes.Set{ElementType: tftypes.String})
}

// Members are the elements of a set of strings, sorted and without repeats. Unknown ones come last, and all of them
// stay.
func Members(set tftypes.Value) []tftypes.Value {
	var shared []tftypes.Value
	_ = set.As(&shared) // Only sets come here.
	members := append([]tftypes.Value{}, shared...)
	slices.SortFunc(members, compareMembers)
	return slices.CompactFunc(members, func(x, y tftypes.Value) bool { return x.IsKnown() && compareMembers(x, y) == 0 })
}

func compareMembers(a, b tftypes.Value) int {
	return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(TextOf(a), TextOf(b)))
}

func rank(member tftypes.Value) int {
	switch {
	case !member.IsKnown():
		return 2
	case member.IsNull():
		return 1
	}
	return 0
}
