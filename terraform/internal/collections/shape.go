package collections

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// A shape is what this package knows of a resource's schema.
type shape struct {
	// schema has lists in place of sets.
	schema schema.Schema
	// sets holds the names of the attributes that have become lists.
	sets map[string]bool
	// plain are the collections whose plan is their configuration, if they have one.
	plain []string
	// withSets is crud's type of the object, and withLists the framework's.
	withSets, withLists tftypes.Type
}

func shapeOf(ctx context.Context, r resource.Resource) shape {
	var declared resource.SchemaResponse
	r.Schema(ctx, resource.SchemaRequest{}, &declared)
	s := shape{schema: declared.Schema, sets: map[string]bool{}}
	s.schema.Attributes = maps.Clone(s.schema.Attributes)
	for name, attribute := range declared.Schema.Attributes {
		if !isPlain(attribute) {
			continue
		}
		s.plain = append(s.plain, name)
		set, isSet := attribute.(schema.SetAttribute)
		if isSet {
			s.schema.Attributes[name] = asList(set)
			s.sets[name] = true
		}
	}
	s.withSets = declared.Schema.Type().TerraformType(ctx)
	s.withLists = s.schema.Type().TerraformType(ctx)
	return s
}

// isPlain tells a set of strings, or a list of objects of strings, that has nothing for the framework to compute or
// modify.
func isPlain(attribute schema.Attribute) bool {
	switch collection := attribute.(type) {
	case schema.SetAttribute:
		return types.StringType.Equal(collection.ElementType) && len(collection.PlanModifiers) == 0
	case schema.ListNestedAttribute:
		return isPlainObject(collection.NestedObject) && len(collection.PlanModifiers) == 0 && !collection.WriteOnly
	}
	return false
}

func isPlainObject(element schema.NestedAttributeObject) bool {
	for _, attribute := range element.Attributes {
		text, isText := attribute.(schema.StringAttribute)
		if !isText || text.Computed || text.WriteOnly || len(text.PlanModifiers) > 0 {
			return false
		}
	}
	return len(element.PlanModifiers) == 0
}
