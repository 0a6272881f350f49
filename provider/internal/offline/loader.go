// Package offline lets Pulumi's program generators work with this package without a plugin or a network.
package offline

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/seriesops/pulumi-influxdb/provider/internal/enums"
)

// Spec reads schema.json as the plugin serves it, so that a program is written as `pulumi import` would write it.
func Spec(schemaJSON []byte) (spec schema.PackageSpec, err error) {
	served, err := enums.AsStrings(schemaJSON)
	if err != nil {
		return spec, err
	}
	err = json.Unmarshal(served, &spec)
	return spec, err
}

// Bind makes the Loader of a schema.
func Bind(spec schema.PackageSpec) (Loader, error) {
	pkg, diagnostics, err := schema.BindSpec(spec, nil, schema.ValidationOptions{})
	if err == nil && diagnostics.HasErrors() {
		err = diagnostics
	}
	if err != nil {
		return Loader{}, fmt.Errorf("binding the schema: %w", err)
	}
	return Loader{pkg}, nil
}

// Loader serves one schema, where Pulumi's own loader would start or download a plugin.
type Loader struct{ pkg *schema.Package }

// LoadPackage knows Pulumi's own package too.
func (l Loader) LoadPackage(name string, _ *semver.Version) (*schema.Package, error) {
	switch name {
	case l.pkg.Name:
		return l.pkg, nil
	case schema.DefaultPulumiPackage.Name:
		return schema.DefaultPulumiPackage, nil
	default:
		return nil, fmt.Errorf("a program can use only the %s package, not %s", l.pkg.Name, name)
	}
}

// LoadPackageV2 is LoadPackage in another form.
func (l Loader) LoadPackageV2(_ context.Context, descriptor *schema.PackageDescriptor) (*schema.Package, error) {
	return l.LoadPackage(descriptor.Name, descriptor.Version)
}

// LoadPackageReference is LoadPackage in another form.
func (l Loader) LoadPackageReference(name string, version *semver.Version) (schema.PackageReference, error) {
	pkg, err := l.LoadPackage(name, version)
	if err != nil {
		return nil, err
	}
	return pkg.Reference(), nil
}

// LoadPackageReferenceV2 is LoadPackage in another form.
func (l Loader) LoadPackageReferenceV2(
	_ context.Context, descriptor *schema.PackageDescriptor,
) (schema.PackageReference, error) {
	return l.LoadPackageReference(descriptor.Name, descriptor.Version)
}
