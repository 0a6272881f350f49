// Package enums derives from schema.json the schema for those who must see an input with fixed values as a
// plain string.
package enums

import (
	"bytes"
	"encoding/json"
	"regexp"
)

// union matches a whole union in compact JSON. Its long literal start makes the search as fast as a copy.
var union = regexp.MustCompile(`,"oneOf":\[\{"type":"string"\},\{"\$ref":"[^"]+"\}\]`)

// AsStrings makes each input that is "a string or an enum" a string, and keeps the enums' own types. Only the Registry
// and the SDKs of TypeScript, Python and Go can take the union. In Java and .NET it would change the inputs' types. The
// YAML host would refuse a nested output, which shares its type with the input, wherever a string is wanted.
// The result is compact.
func AsStrings(schemaJSON []byte) ([]byte, error) {
	var compact bytes.Buffer
	err := json.Compact(&compact, schemaJSON)
	return union.ReplaceAll(compact.Bytes(), nil), err
}
