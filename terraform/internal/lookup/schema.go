package lookup

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	dataschema "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// shape derives the data sources' schemas from the resource's, so that each attribute is described once.
type shape struct {
	Spec
	resource  schema.Schema
	flat      bool
	defaulted string
}

func (s shape) singular() dataschema.Schema {
	attributes := s.results()
	for _, name := range s.Required {
		attributes[name] = dataschema.StringAttribute{Required: true, MarkdownDescription: s.describe(name)}
	}
	for _, name := range s.Optional {
		attributes[name] = dataschema.StringAttribute{Optional: true, Computed: true, MarkdownDescription: s.describe(name)}
	}
	if name := s.defaulted; slices.Contains(s.Required, name) {
		attributes[name] = dataschema.StringAttribute{
			Optional:            true,
			Computed:            true,
			MarkdownDescription: s.describe(name) + " Defaults to the provider's `org`.",
		}
	} else if slices.Contains(s.Optional, name) {
		attributes[name] = dataschema.StringAttribute{
			Optional: true,
			Computed: true,
			MarkdownDescription: s.describe(
				name,
			) + " If left out, all are searched, and the provider's `org` decides among several matches.",
		}
	}
	return dataschema.Schema{MarkdownDescription: s.One, Attributes: attributes}
}

func (s shape) plural() dataschema.Schema {
	attributes := map[string]dataschema.Attribute{
		"id": dataschema.StringAttribute{
			Computed:            true,
			MarkdownDescription: "A fixed name for this listing; it identifies nothing on the server.",
		},
		s.resultsAttribute(): s.flatten(dataschema.ListNestedAttribute{
			Computed: true, NestedObject: dataschema.NestedAttributeObject{Attributes: s.results()},
			MarkdownDescription: "Every match that the provider's credentials may read, in the server's order.",
		}),
	}
	for _, name := range s.Filters {
		attributes[name] = dataschema.StringAttribute{Optional: true, MarkdownDescription: s.describeFilter(name)}
	}
	return dataschema.Schema{MarkdownDescription: s.All, Attributes: attributes}
}

func (s shape) describe(name string) string {
	return firstSentence(s.resource.Attributes[name].GetMarkdownDescription())
}

func (s shape) describeFilter(name string) string {
	return s.describe(name) + " If given, only objects with this value are returned."
}

func (s shape) results() map[string]dataschema.Attribute {
	results := s.computed(s.resource.Attributes, s.resource.Blocks)
	for _, name := range s.Omit {
		delete(results, name)
	}
	for _, name := range s.Secrets {
		results[name] = dataschema.StringAttribute{Computed: true, Sensitive: true, MarkdownDescription: s.describe(name)}
	}
	return results
}

func (s shape) computed(
	attributes map[string]schema.Attribute,
	blocks map[string]schema.Block,
) map[string]dataschema.Attribute {
	results := map[string]dataschema.Attribute{}
	for name, attribute := range attributes {
		if !attribute.IsSensitive() {
			results[name] = s.flatten(
				s.result(attribute, attribute.GetType(), firstSentence(attribute.GetMarkdownDescription())),
			)
		}
	}
	for name, block := range blocks {
		results[name] = s.flatten(s.result(block, block.Type(), firstSentence(block.GetMarkdownDescription())))
	}
	return results
}

func (s shape) result(source any, valueType attr.Type, text string) dataschema.Attribute {
	object := func(attributes map[string]schema.Attribute, blocks map[string]schema.Block) dataschema.NestedAttributeObject {
		return dataschema.NestedAttributeObject{Attributes: s.computed(attributes, blocks)}
	}
	switch source := source.(type) {
	case schema.SingleNestedAttribute:
		return dataschema.SingleNestedAttribute{
			Computed:            true,
			MarkdownDescription: text,
			Attributes:          s.computed(source.Attributes, nil),
		}
	case schema.SingleNestedBlock:
		return dataschema.SingleNestedAttribute{
			Computed:            true,
			MarkdownDescription: text,
			Attributes:          s.computed(source.Attributes, source.Blocks),
		}
	case schema.ListNestedAttribute:
		return dataschema.ListNestedAttribute{
			Computed:            true,
			MarkdownDescription: text,
			NestedObject:        object(source.NestedObject.Attributes, nil),
		}
	case schema.ListNestedBlock:
		return dataschema.ListNestedAttribute{
			Computed:            true,
			MarkdownDescription: text,
			NestedObject:        object(source.NestedObject.Attributes, source.NestedObject.Blocks),
		}
	case schema.SetNestedAttribute:
		return dataschema.SetNestedAttribute{
			Computed:            true,
			MarkdownDescription: text,
			NestedObject:        object(source.NestedObject.Attributes, nil),
		}
	case schema.SetNestedBlock:
		return dataschema.SetNestedAttribute{
			Computed:            true,
			MarkdownDescription: text,
			NestedObject:        object(source.NestedObject.Attributes, source.NestedObject.Blocks),
		}
	}
	return plainResult(valueType, text)
}

// flatten gives a nested attribute's type to a plain one, where protocol 5 must serve it.
func (s shape) flatten(attribute dataschema.Attribute) dataschema.Attribute {
	if _, nested := attribute.(dataschema.NestedAttribute); nested && s.flat {
		return plainResult(attribute.GetType(), attribute.GetMarkdownDescription())
	}
	return attribute
}

func plainResult(valueType attr.Type, text string) dataschema.Attribute {
	switch valueType := valueType.(type) {
	case types.ListType:
		return dataschema.ListAttribute{Computed: true, MarkdownDescription: text, ElementType: valueType.ElemType}
	case types.SetType:
		return dataschema.SetAttribute{Computed: true, MarkdownDescription: text, ElementType: valueType.ElemType}
	case types.MapType:
		return dataschema.MapAttribute{Computed: true, MarkdownDescription: text, ElementType: valueType.ElemType}
	case types.ObjectType:
		return dataschema.ObjectAttribute{Computed: true, MarkdownDescription: text, AttributeTypes: valueType.AttrTypes}
	}
	primitives := []dataschema.Attribute{
		dataschema.StringAttribute{Computed: true, MarkdownDescription: text},
		dataschema.BoolAttribute{Computed: true, MarkdownDescription: text},
		dataschema.Int64Attribute{Computed: true, MarkdownDescription: text},
		dataschema.Float64Attribute{Computed: true, MarkdownDescription: text},
	}
	match := slices.IndexFunc(primitives, func(a dataschema.Attribute) bool { return a.GetType().Equal(valueType) })
	if match < 0 {
		panic(fmt.Sprintf("lookups have no attribute for the type %s", valueType))
	}
	return primitives[match]
}

var sentenceEnd = regexp.MustCompile(`\.\s`)

func firstSentence(text string) string {
	if end := sentenceEnd.FindStringIndex(text); end != nil {
		return text[:end[0]+1]
	}
	return text
}
