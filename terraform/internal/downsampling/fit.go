package downsampling

// Overlaps tells whether two rules can write the same field of a measurement. The provider refuses that of two
// downsamplings with one source and one target.
func (r Rule) Overlaps(other Rule) bool { return shareNames(r, other) }

// TakesFieldName tells whether an entry of `fields` may have the name.
func TakesFieldName(name string) bool { return checkFieldName(name) == nil }
