package sdkgen

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/seriesops/pulumi-influxdb/provider/internal/names"
)

// resourceOptions are Pulumi's own names that descriptions may mention.
var resourceOptions = []string{
	"deleteBeforeReplace", "deletedWith", "dependsOn", "ignoreChanges", "replaceOnChanges", "retainOnDelete",
}

// respell rewrites the names that stand between backticks in a package's comments, before its SDK is generated.
//
// The schema has no markup for this, because none would be understood by all its readers. No generator reads the
// bridge's <span pulumi-lang-…>, and the Registry strips it. Those of the oldest supported Pulumi lack {{% ref %}}.
// Either would show raw in an SDK from `pulumi package add`.
func (s spelling) respell(pkg *schema.Package) error {
	pages := pagesOf(pkg)
	shared, err := s.sharedWords(pkg, pages)
	if err != nil {
		return err
	}
	for _, p := range pages {
		// One plain word, such as `token`, is a name only if this page or the provider has such a property.
		own, err := s.propertyWords(pkg, slices.Concat(pkg.Config, p.properties))
		if err != nil {
			return err
		}
		*p.comment = respellText(*p.comment, shared, own)
		for _, property := range p.properties {
			if property.Name == "type" {
				// Its values, such as `slack`, are spelled like properties.
				property.Comment = respellText(property.Comment, shared, nil)
			} else {
				property.Comment = respellText(property.Comment, shared, own)
			}
		}
	}
	for _, function := range pkg.Functions {
		// The bridge describes these as "A collection of values returned by getBucket."
		for _, object := range objectsOf(function) {
			name := nameOf(function.Token)
			object.Comment = strings.ReplaceAll(object.Comment, name, s.functionName(pkg, function))
		}
	}
	return nil
}

// A page has all comments of a resource, a function or the provider's settings.
type page struct {
	comment *string
	// properties include those of nested types.
	properties []*schema.Property
}

func pagesOf(pkg *schema.Package) []page {
	pages := []page{{&pkg.Description, withNested(pkg.Config)}}
	for _, resource := range append([]*schema.Resource{pkg.Provider}, pkg.Resources...) {
		properties := slices.Concat(resource.InputProperties, resource.Properties)
		for _, object := range withShapes(resource.StateInputs, resource.ListInputs) {
			properties = append(properties, object.Properties...)
		}
		pages = append(pages, page{&resource.Comment, withNested(properties)})
	}
	for _, function := range pkg.Functions {
		var properties []*schema.Property
		for _, object := range objectsOf(function) {
			properties = append(properties, object.Properties...)
		}
		pages = append(pages, page{&function.Comment, withNested(properties)})
	}
	return pages
}

func objectsOf(function *schema.Function) []*schema.ObjectType {
	result, _ := function.ReturnType.(*schema.ObjectType)
	return withShapes(function.Inputs, function.Outputs, result)
}

// withShapes returns the objects that exist, each in its plain shape and as an input. Both have their own comments.
func withShapes(objects ...*schema.ObjectType) (shapes []*schema.ObjectType) {
	for _, object := range objects {
		if object == nil {
			continue
		}
		shapes = append(shapes, object)
		if other := cmp.Or(object.InputShape, object.PlainShape); other != nil {
			shapes = append(shapes, other)
		}
	}
	return shapes
}

func withNested(properties []*schema.Property) []*schema.Property {
	all := slices.Clone(properties)
	codegen.VisitTypeClosure(properties, func(typ schema.Type) {
		object, _ := typ.(*schema.ObjectType)
		for _, shape := range withShapes(object) {
			all = append(all, shape.Properties...)
		}
	})
	return all
}

// sharedWords spells the names that mean the same on every page: resources, functions, and names of several words.
func (s spelling) sharedWords(pkg *schema.Package, pages []page) (map[string]string, error) {
	var properties []*schema.Property
	for _, option := range resourceOptions {
		properties = append(properties, &schema.Property{Name: option})
	}
	for _, p := range pages {
		properties = append(properties, p.properties...)
	}
	words, err := s.propertyWords(pkg, properties)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(words, func(name, _ string) bool { return name == strings.ToLower(name) })

	add := func(token, name string) {
		inCode := names.InCode(token)
		words[inCode] = s.qualifier(inCode[:strings.LastIndex(inCode, ".")]) + "." + name
	}
	for _, resource := range pkg.Resources {
		add(resource.Token, nameOf(resource.Token))
	}
	for _, function := range pkg.Functions {
		add(function.Token, s.functionName(pkg, function))
	}
	return words, nil
}

// propertyWords leaves out each name that is also the value of an enum, as `max` is. A value must stay as it is.
func (s spelling) propertyWords(pkg *schema.Package, properties []*schema.Property) (map[string]string, error) {
	words := map[string]string{}
	for _, property := range properties {
		word, err := s.property(property)
		if err != nil {
			return nil, err
		}
		words[property.Name] = word
	}
	for _, typ := range pkg.Types {
		if enum, is := typ.(*schema.EnumType); is {
			for _, element := range enum.Elements {
				value, _ := element.Value.(string)
				delete(words, value)
			}
		}
	}
	return words, nil
}

func (s spelling) functionName(pkg *schema.Package, function *schema.Function) string {
	resourceInCode := strings.Replace(names.InCode(function.Token), ".get", ".", 1)
	hasResource := slices.ContainsFunc(pkg.Resources, func(r *schema.Resource) bool {
		return names.InCode(r.Token) == resourceInCode
	})
	return s.function(nameOf(function.Token), hasResource)
}

// nameOf turns influxdb:v3/database:Database into Database.
func nameOf(token string) string {
	return token[strings.LastIndex(token, ":")+1:]
}

var (
	// code matches a block of an example, or a span between backticks.
	code = regexp.MustCompile("(?ms)^```.*?^```|`[^`\n]+`")
	// nameInCode matches a resource or a function with its module, or else an identifier.
	nameInCode = regexp.MustCompile(`\binfluxdb(?:\.v\d)?\.\w+|\w+`)
)

// respellText replaces a word of own only where it is a whole span, and one of shared also within a span.
func respellText(text string, shared, own map[string]string) string {
	return code.ReplaceAllStringFunc(text, func(span string) string {
		if strings.HasPrefix(span, "```") {
			return span
		}
		if word, known := own[strings.Trim(span, "`")]; known {
			return "`" + word + "`"
		}
		return nameInCode.ReplaceAllStringFunc(span, func(name string) string { return cmp.Or(shared[name], name) })
	})
}
