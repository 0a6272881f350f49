package crud

import (
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	lookup "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// lookupShape derives the data sources' schemas from the resource's, so that each attribute is described once.
type lookupShape struct {
	Lookup
	resource schema.Schema
	flat     bool
}

func (s lookupShape) singular() lookup.Schema {
	attributes := s.results()
	for _, name := range s.Required {
		attributes[name] = lookup.StringAttribute{Required: true, MarkdownDescription: s.describe(name)}
	}
	for _, name := range s.Optional {
		attributes[name] = lookup.StringAttribute{Optional: true, Computed: true, MarkdownDescription: s.describe(name)}
	}
	return lookup.Schema{MarkdownDescription: s.One, Attributes: attributes}
}

func (s lookupShape) plural() lookup.Schema {
	attributes := map[string]lookup.Attribute{
		"id": lookup.StringAttribute{Computed: true, MarkdownDescription: "A fixed name for this listing; it identifies nothing on the server."},
		s.resultsAttribute(): s.flatten(lookup.ListNestedAttribute{
			Computed: true, NestedObject: lookup.NestedAttributeObject{Attributes: s.results()},
			MarkdownDescription: "Every match that the provider's credentials may read, in the server's order.",
		}),
	}
	for _, name := range s.Filters {
		attributes[name] = lookup.StringAttribute{Optional: true, MarkdownDescription: s.describeFilter(name)}
	}
	return lookup.Schema{MarkdownDescription: s.All, Attributes: attributes}
}

func (s lookupShape) describe(name string) string {
	return firstSentence(s.resource.Attributes[name].GetMarkdownDescription())
}

func (s lookupShape) describeFilter(name string) string {
	return s.describe(name) + " If given, only objects with this value are returned."
}

func (s lookupShape) results() map[string]lookup.Attribute {
	results := s.computed(s.resource.Attributes, s.resource.Blocks)
	for _, name := range s.Omit {
		delete(results, name)
	}
	for _, name := range s.Secrets {
		results[name] = lookup.StringAttribute{Computed: true, Sensitive: true, MarkdownDescription: s.describe(name)}
	}
	return results
}

func (s lookupShape) computed(attributes map[string]schema.Attribute, blocks map[string]schema.Block) map[string]lookup.Attribute {
	results := map[string]lookup.Attribute{}
	for name, attribute := range attributes {
		if !attribute.IsSensitive() {
			results[name] = s.flatten(s.result(attribute, attribute.GetType(), firstSentence(attribute.GetMarkdownDescription())))
		}
	}
	for name, block := range blocks {
		results[name] = s.flatten(s.result(block, block.Type(), firstSentence(block.GetMarkdownDescription())))
	}
	return results
}

func (s lookupShape) result(source any, valueType attr.Type, text string) lookup.Attribute {
	object := func(attributes map[string]schema.Attribute, blocks map[string]schema.Block) lookup.NestedAttributeObject {
		return lookup.NestedAttributeObject{Attributes: s.computed(attributes, blocks)}
	}
	switch source := source.(type) {
	case schema.SingleNestedAttribute:
		return lookup.SingleNestedAttribute{Computed: true, MarkdownDescription: text, Attributes: s.computed(source.Attributes, nil)}
	case schema.SingleNestedBlock:
		return lookup.SingleNestedAttribute{Computed: true, MarkdownDescription: text, Attributes: s.computed(source.Attributes, source.Blocks)}
	case schema.ListNestedAttribute:
		return lookup.ListNestedAttribute{Computed: true, MarkdownDescription: text, NestedObject: object(source.NestedObject.Attributes, nil)}
	case schema.ListNestedBlock:
		return lookup.ListNestedAttribute{Computed: true, MarkdownDescription: text, NestedObject: object(source.NestedObject.Attributes, source.NestedObject.Blocks)}
	case schema.SetNestedAttribute:
		return lookup.SetNestedAttribute{Computed: true, MarkdownDescription: text, NestedObject: object(source.NestedObject.Attributes, nil)}
	case schema.SetNestedBlock:
		return lookup.SetNestedAttribute{Computed: true, MarkdownDescription: text, NestedObject: object(source.NestedObject.Attributes, source.NestedObject.Blocks)}
	}
	return plainResult(valueType, text)
}

// flatten gives a nested attribute's type to a plain one, where protocol 5 must serve it.
func (s lookupShape) flatten(attribute lookup.Attribute) lookup.Attribute {
	if _, nested := attribute.(lookup.NestedAttribute); nested && s.flat {
		return plainResult(attribute.GetType(), attribute.GetMarkdownDescription())
	}
	return attribute
}

func plainResult(valueType attr.Type, text string) lookup.Attribute {
	switch valueType := valueType.(type) {
	case types.ListType:
		return lookup.ListAttribute{Computed: true, MarkdownDescription: text, ElementType: valueType.ElemType}
	case types.SetType:
		return lookup.SetAttribute{Computed: true, MarkdownDescription: text, ElementType: valueType.ElemType}
	case types.MapType:
		return lookup.MapAttribute{Computed: true, MarkdownDescription: text, ElementType: valueType.ElemType}
	case types.ObjectType:
		return lookup.ObjectAttribute{Computed: true, MarkdownDescription: text, AttributeTypes: valueType.AttrTypes}
	}
	primitives := []lookup.Attribute{
		lookup.StringAttribute{Computed: true, MarkdownDescription: text},
		lookup.BoolAttribute{Computed: true, MarkdownDescription: text},
		lookup.Int64Attribute{Computed: true, MarkdownDescription: text},
		lookup.Float64Attribute{Computed: true, MarkdownDescription: text},
	}
	match := slices.IndexFunc(primitives, func(a lookup.Attribute) bool { return a.GetType().Equal(valueType) })
	if match < 0 {
		panic(fmt.Sprintf("lookups have no attribute for the type %s", valueType))
	}
	return primitives[match]
}
