package crud

import (
	"maps"
	"slices"
)

// derived completes the Spec's Derived with what follows from other facts.
func (k *kind[C, M]) derived() map[string][]string {
	derived := map[string][]string{}
	if k.Major() != 2 && len(k.Key) > 0 {
		derived["id"] = k.Key
	}
	if !k.Combined {
		for _, name := range k.Alternatives {
			derived[name] = slices.DeleteFunc(slices.Clone(k.Alternatives), func(other string) bool { return other == name })
		}
	}
	maps.Copy(derived, k.Derived)
	return derived
}
