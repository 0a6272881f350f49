package crud

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// decode reads a model. Missing fields are null, with their types.
func (k *kind[C, M]) decode(ctx context.Context, f object.Fields) (M, error) {
	f = k.withoutByteOrderMarks(f)
	attributes := make(map[string]attr.Value, len(k.attributeTypes()))
	for name, attributeType := range k.attributeTypes() {
		if name == rules.ForceDestroy {
			continue // It only steers this package, and no model holds it.
		}
		value, err := attributeType.ValueFromTerraform(ctx, object.Project(f[name], k.rawTypeOf(name)))
		if err != nil {
			return *new(M), fmt.Errorf("reading `%s`: %w", name, err)
		}
		attributes[name] = value
	}
	return attrs.Model[M](attributes), nil
}

func (k *kind[C, M]) encode(ctx context.Context, m M) (object.Fields, error) {
	f := make(object.Fields, len(k.attributeTypes()))
	for name, value := range attrs.Attributes(m, k.attributeTypes()) {
		raw, err := value.ToTerraformValue(ctx)
		if err != nil {
			return nil, fmt.Errorf("writing `%s`: %w", name, err)
		}
		f[name] = object.Project(raw, k.rawTypeOf(name))
	}
	return f, nil
}

func (k *kind[C, M]) rawTypeOf(attribute string) tftypes.Type {
	return k.objectType().(tftypes.Object).AttributeTypes[attribute]
}

// settled encodes a model for state, which holds no unknown values.
func (k *kind[C, M]) settled(ctx context.Context, m M) (object.Fields, error) {
	f, err := k.encode(ctx, m)
	for name, value := range f {
		if !value.IsFullyKnown() {
			f[name], _ = tftypes.Transform(value, func(_ *tftypes.AttributePath, v tftypes.Value) (tftypes.Value, error) {
				if !v.IsKnown() {
					return tftypes.NewValue(v.Type(), nil), nil
				}
				return v, nil
			})
		}
	}
	return f, err
}

// Secrets collects the strings under sensitive attributes.
func (k *kind[C, M]) Secrets(ctx context.Context, f object.Fields) []string {
	var secrets []string
	_ = tftypes.Walk(f.As(k.objectType()), func(at *tftypes.AttributePath, value tftypes.Value) (bool, error) {
		text := object.TextOf(value)
		for ; text != "" && at != nil && len(at.Steps()) > 0; at = at.WithoutLastStep() {
			if attribute, err := k.schema().AttributeAtTerraformPath(ctx, at); err == nil && attribute.IsSensitive() {
				secrets = append(secrets, text)
			}
		}
		return true, nil
	})
	return secrets
}

func (r *managed[C, M]) maybeSecretIn(f object.Fields) (texts []string) {
	if _, unmarked := r.engine.(dialect.Terraform); !unmarked {
		return nil
	}
	for _, name := range r.spec.Attrs.Where(func(attr Attr) bool { return attr.MaybeSecret }) {
		if !f.Given(name) {
			continue
		}
		for _, value := range object.Of(f[name]) {
			texts = append(texts, object.TextOf(value))
		}
	}
	return texts
}
