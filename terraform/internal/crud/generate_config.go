package crud

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"math/big"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/blueprint"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// generateConfig writes a listed object down as someone would by hand: the least that describes it, with links for its
// references.
func (r reader[C, M]) generateConfig(ctx context.Context, item *Item[M], f object.Fields) (*lookup.Declaration, error) {
	profile := r.Profile(ctx, f)
	resource := &blueprint.Resource{Target: blueprint.Target(profile.Object), Name: item.Name, Inputs: r.inputsOf(ctx, f)}
	resource.Token = f.Text(r.spec.Attrs.Named(Token))
	for _, ref := range r.refs {
		r.link(ref, f, resource.Inputs)
	}
	for _, link := range profile.Links {
		resource.After = append(resource.After, blueprint.Target(link.Target))
	}
	declaration := &lookup.Declaration{Resource: resource}
	if profile.Uses != nil {
		declaration.Uses = profile.Uses()
	}
	if r.spec.GenerateConfig == nil || item.Skip != "" {
		return declaration, nil
	}
	return declaration, r.withClient(ctx, r.connection, func(client C) error {
		return r.spec.GenerateConfig(ctx, client, item.Model, resource)
	})
}

func (r reader[C, M]) link(ref rules.Ref, f object.Fields, inputs blueprint.Fields) {
	attribute, links := "id", linksOf(ref, f)
	if other := r.connection.Kind(ref.Kind); !other.Is(HasServerID) {
		attribute = other.Key()[len(other.Key())-1]
	}
	texts := f.Strings(ref.Attribute)
	if given := inputs[ref.Attribute]; given != nil && len(links) > 0 {
		inputs[ref.Attribute] = blueprint.Edit(given, func(value blueprint.Value) blueprint.Value {
			text, _ := value.(string)
			target := links[slices.Index(texts, text)].Target
			return blueprint.Link{Target: blueprint.Target(target), Attribute: attribute, Text: text}
		})
	}
}

func (k *kind[C, M]) inputsOf(ctx context.Context, f object.Fields) blueprint.Fields {
	attributes := k.schema().Attributes
	inputs := declaredFields(ctx, attributes, f)
	for name, value := range inputs {
		attribute := attributes[name]
		speaks := attribute.IsRequired() || defaultOf(ctx, attribute) != nil || k.spec.Attrs[name].KeepZero ||
			k.spec.Attrs[name].Form != 0
		if name == rules.ForceDestroy || !speaks && isZero(value) {
			delete(inputs, name)
		}
	}
	for name := range k.schema().Blocks {
		if !k.isEmpty(f, name) {
			inputs[name] = blueprint.Blocks(declaredValue(ctx, nil, f[name]).(blueprint.List)) // Every block is a list or a set.
		}
	}
	return inputs
}

func isZero(value blueprint.Value) bool {
	switch value := value.(type) {
	case blueprint.List:
		return len(value) == 0
	case blueprint.Map:
		return len(value) == 0
	case blueprint.Fields:
		return false
	}
	return value == "" || value == false || value == 0.0
}

// declaredFields leaves out outputs and defaults. A block has no attributes here, and keeps all that it holds.
func declaredFields(ctx context.Context, attributes map[string]schema.Attribute, f object.Fields) blueprint.Fields {
	fields := blueprint.Fields{}
	for name, value := range f {
		attribute := attributes[name]
		if f.Given(name) &&
			(attributes == nil || attribute != nil && (attribute.IsRequired() || attribute.IsOptional() && !isDefault(ctx, attribute, value))) {
			fields[name] = declaredValue(ctx, attribute, value)
		}
	}
	return fields
}

func isDefault(ctx context.Context, attribute schema.Attribute, value tftypes.Value) bool {
	fallback := defaultOf(ctx, attribute)
	if fallback == nil {
		return false
	}
	raw, err := fallback.ToTerraformValue(ctx)
	return err == nil && raw.Equal(value)
}

func declaredValue(ctx context.Context, attribute schema.Attribute, value tftypes.Value) blueprint.Value {
	// Each As is for the type just matched.
	switch value.Type().(type) {
	case tftypes.Object:
		return declaredFields(ctx, nestedIn(attribute), object.Of(value))
	case tftypes.Map:
		entries := blueprint.Map{}
		for key, entry := range object.Of(value) {
			entries[key] = declaredValue(ctx, attribute, entry)
		}
		return entries
	case tftypes.List, tftypes.Set:
		list := blueprint.List{}
		for _, element := range (object.Fields{"": value}).Elements("") {
			list = append(list, declaredValue(ctx, attribute, element))
		}
		if value.Type().Equal(tftypes.Set{ElementType: tftypes.String}) {
			slices.SortFunc(list, func(a, b blueprint.Value) int { return cmp.Compare(a.(string), b.(string)) })
		}
		return list
	}
	var truth bool
	var number big.Float
	switch {
	case value.As(&truth) == nil:
		return truth
	case value.As(&number) == nil:
		nearest, _ := number.Float64()
		return nearest
	case attribute != nil && attrs.IsFile(attribute):
		return FileOf(object.TextOf(value), attribute.IsSensitive())
	}
	return object.TextOf(value)
}

func nestedIn(attribute schema.Attribute) map[string]schema.Attribute {
	switch attribute := attribute.(type) {
	case schema.SingleNestedAttribute:
		return attribute.Attributes
	case schema.ListNestedAttribute:
		return attribute.NestedObject.Attributes
	case schema.SetNestedAttribute:
		return attribute.NestedObject.Attributes
	}
	return nil
}

// FileOf takes a text for Flux unless it is JSON, which it indents: every such input compares by meaning.
func FileOf(text string, secret bool) blueprint.File {
	var indented bytes.Buffer
	if json.Indent(&indented, bytes.TrimSpace([]byte(text)), "", "  ") == nil &&
		bytes.ContainsAny(indented.Bytes()[:1], "{[") {
		return blueprint.File{Text: indented.String() + "\n", Extension: "json", Secret: secret}
	}
	return blueprint.File{Text: text, Extension: "flux", Secret: secret}
}

// Withholding is the GenerateConfig of a kind with one secret, which a new object needs and the server never shows.
func Withholding[C, M any](attribute string) func(context.Context, C, M, *blueprint.Resource) error {
	return func(_ context.Context, _ C, _ M, r *blueprint.Resource) error {
		r.Withhold(attribute)
		return nil
	}
}

// Noting is the GenerateConfig of a kind whose code always lacks something.
func Noting[C, M any](note string) func(context.Context, C, M, *blueprint.Resource) error {
	return func(_ context.Context, _ C, _ M, r *blueprint.Resource) error {
		r.Notes = append(r.Notes, note)
		return nil
	}
}
