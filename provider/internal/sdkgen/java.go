package sdkgen

import (
	"bytes"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/template"

	"github.com/pulumi/pulumi-java/pkg/codegen/java"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
)

//go:embed pom.xml.tmpl
var pomTemplate string

type mavenArtifact struct{ Group, Name, Version string }

// generateJava writes a Maven project. Pulumi's generator knows only Gradle, whose build script is also what would
// write plugin.json, from which Pulumi learns where to download the plugin.
func generateJava(pkg *schema.Package, _ sources) (files, error) {
	const withoutGradle = true
	generated, err := java.GeneratePackage(generatorName, pkg, nil, nil, withoutGradle, false)
	if err != nil {
		return nil, err
	}
	if err := javaConstants.replaceEnums(generated, pkg); err != nil {
		return nil, err
	}
	info, ok := pkg.Language["java"].(*java.PackageInfo)
	if !ok {
		return nil, fmt.Errorf("unexpected Java settings of type %T", pkg.Language["java"])
	}
	group := strings.TrimSuffix(info.BasePackageOrDefault(), ".")

	descriptor := plugin.PulumiPluginJSON{
		Resource: true, Name: pkg.Name, Version: pkg.Version.String(), Server: pkg.PluginDownloadURL,
	}
	resources := "src/main/resources/" + strings.ReplaceAll(group, ".", "/") + "/" + pkg.Name
	generated[resources+"/plugin.json"], err = descriptor.JSON()
	if err != nil {
		return nil, err
	}
	generated["pom.xml"], err = pom(pkg, group, info.Dependencies)
	if err != nil {
		return nil, err
	}
	return generated, nil
}

func pom(pkg *schema.Package, group string, versions map[string]string) ([]byte, error) {
	var dependencies []mavenArtifact
	for _, coordinates := range slices.Sorted(maps.Keys(versions)) {
		dependencyGroup, name, _ := strings.Cut(coordinates, ":")
		dependencies = append(dependencies, mavenArtifact{dependencyGroup, name, versions[coordinates]})
	}
	var out bytes.Buffer
	err := template.Must(template.New("pom").Parse(pomTemplate)).Execute(&out, map[string]any{
		"Generator": generatorName, "Package": pkg, "Group": group, "Dependencies": dependencies,
	})
	return out.Bytes(), err
}
