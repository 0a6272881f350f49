package adopt

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/seriesops/pulumi-influxdb/provider/internal/names"
	"github.com/seriesops/pulumi-influxdb/terraform/shim/blueprint"
	"github.com/seriesops/pulumi-influxdb/terraform/shim/inventory"
)

// adopted is an object that goes into the output.
type adopted struct {
	inventory.Object
	resourceType string
	logicalName  string
	// detail says how much the name must tell to be unique.
	detail int
	// resource is set if the output is a program.
	resource *blueprint.Resource
}

const (
	byName = iota
	byParentAndName
	byShortHash
	byWholeHash
)

// nameAll names each object that is not skipped.
func nameAll(found inventory.Inventory, join func([]string) string) []adopted {
	var objects []adopted
	for _, listing := range found.Listings {
		for _, object := range listing.Objects {
			if object.Skip == "" {
				objects = append(objects, adopted{Object: object, resourceType: listing.Type})
			}
		}
	}
	return name(objects, join)
}

// name gives each object a unique name, and sorts them. Namesakes all get more detail, rather than all but the first,
// so that no name depends on the order of a listing.
func name(objects []adopted, join func([]string) string) []adopted {
	for clashed := true; clashed; {
		namesakes := map[string][]*adopted{}
		for i := range objects {
			words := objects[i].words()
			objects[i].logicalName = join(words)
			// Languages change the case and the word breaks, so names must differ in more than those.
			key := strings.Join(words, "")
			namesakes[key] = append(namesakes[key], &objects[i])
		}
		clashed = false
		for _, group := range namesakes {
			for _, object := range group {
				if len(group) > 1 && object.detail < byWholeHash {
					object.detail++
					clashed = true
				}
			}
		}
	}
	slices.SortFunc(objects, func(a, b adopted) int {
		return cmp.Or(cmp.Compare(a.resourceType, b.resourceType), cmp.Compare(a.logicalName, b.logicalName))
	})
	return objects
}

// words always include the type's, which keeps the name from being a keyword of any language.
func (a adopted) words() []string {
	_, kind := names.SplitModule(a.resourceType)
	kindWords, words := strings.Split(kind, "_"), wordsOf(a.Name)
	if a.detail >= byParentAndName {
		words = append(wordsOf(a.Parent), words...)
	}
	hash := sha256.Sum256([]byte(a.resourceType + " " + a.ID))
	var suffix []string
	switch {
	case a.detail == byWholeHash:
		suffix = []string{hex.EncodeToString(hash[:])}
	case a.detail == byShortHash || len(words) == 0:
		suffix = []string{hex.EncodeToString(hash[:3])}
	}
	if len(words) == 0 || unicode.IsDigit(rune(words[0][0])) {
		return slices.Concat(kindWords, words, suffix)
	}
	return slices.Concat(words, kindWords, suffix)
}

var (
	// These letters have no accent that decomposing could remove.
	plainLetters = strings.NewReplacer(
		"ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "þ", "th", "ı", "i",
	)
	camelHump   = regexp.MustCompile(`([a-z]{2})([A-Z])`)
	wordPattern = regexp.MustCompile(`[a-z0-9]+`)
)

// wordsOf keeps the first few words that ASCII can spell.
func wordsOf(name string) []string {
	const mostWords, longestWord = 6, 32
	unaccented := strings.Map(func(c rune) rune {
		if unicode.Is(unicode.Mn, c) {
			return -1
		}
		return c
	}, norm.NFKD.String(name))
	spaced := camelHump.ReplaceAllString(unaccented, "$1 $2")
	words := wordPattern.FindAllString(plainLetters.Replace(strings.ToLower(spaced)), mostWords)
	for i, word := range words {
		words[i] = word[:min(len(word), longestWord)]
	}
	return words
}
