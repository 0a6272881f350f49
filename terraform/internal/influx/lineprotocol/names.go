package lineprotocol

// Measurement is a measurement's name as a line has it.
func (d Dialect) Measurement(name string) string { return d.measurement.Replace(name) }

// Key is a tag's or a field's name as a line has it.
func (d Dialect) Key(name string) string { return d.key.Replace(name) }
