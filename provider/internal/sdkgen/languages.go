package sdkgen

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"

	dotnet "github.com/pulumi/pulumi-dotnet/pulumi-language-dotnet/v3/codegen"
	"github.com/pulumi/pulumi/pkg/v3/codegen"
	golang "github.com/pulumi/pulumi/pkg/v3/codegen/go"
	"github.com/pulumi/pulumi/pkg/v3/codegen/nodejs"
	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/seriesops/pulumi-influxdb/provider/internal/offline"
)

var languages = []struct {
	folder   string
	generate func(*schema.Package, sources) (files, error)
	// read gives each input the type that it has had in the language. In .NET and Java that rules out an enum.
	read func(schemaJSON []byte) (schema.PackageSpec, error)
	// spelling is nil where the language spells names as the schema does.
	spelling *spelling
}{
	{"dotnet", generateDotnet, offline.Spec, &csharpSpelling},
	{"go", generateGo, readWhole, &goSpelling},
	{"java", generateJava, offline.Spec, nil},
	{"nodejs", generateNodejs, readWhole, nil},
	{"python", generatePython, readWhole, &pythonSpelling},
}

func readWhole(schemaJSON []byte) (spec schema.PackageSpec, err error) {
	err = json.Unmarshal(schemaJSON, &spec)
	return spec, err
}

func generateGo(pkg *schema.Package, _ sources) (files, error) {
	generated, err := golang.GeneratePackage(generatorName, pkg, nil)
	if err != nil {
		return nil, err
	}
	if err := acceptSecretResults(generated); err != nil {
		return nil, err
	}
	info, _ := pkg.Language["go"].(golang.GoPackageInfo)
	return generated, dropUnusedImport(generated, info.ImportBasePath)
}

func generateNodejs(pkg *schema.Package, _ sources) (files, error) {
	return nodejs.GeneratePackage(generatorName, pkg, nil, nil, false, nil)
}

func generatePython(pkg *schema.Package, _ sources) (files, error) {
	generated, err := python.GeneratePackage(generatorName, pkg, nil, nil)
	if err != nil {
		return nil, err
	}
	// pyproject.toml names this file, but the generator writes it only inside the package.
	info, _ := pkg.Language["python"].(python.PackageInfo)
	generated["README.md"] = []byte(info.Readme + "\n")
	return generated, nil
}

func generateDotnet(pkg *schema.Package, src sources) (files, error) {
	// This generator downloads the package's icon with the default client. NuGet wants a PNG, and we want no network.
	pkg.LogoURL = "file:///logo.png"
	original := http.DefaultClient.Transport
	http.DefaultClient.Transport = fixedReply(src.logo)
	defer func() { http.DefaultClient.Transport = original }()
	// It also leaves the shortcodes and the other languages' examples in the comments of functions.
	for _, function := range pkg.Functions {
		function.Comment = codegen.FilterExamples(function.Comment, "csharp")
	}
	generated, err := dotnet.GeneratePackage(generatorName, pkg, nil, nil)
	if err != nil {
		return nil, err
	}
	return generated, csharpConstants.replaceEnums(generated, pkg)
}

// fixedReply answers every request with the same body.
type fixedReply []byte

func (body fixedReply) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(body))}, nil
}
