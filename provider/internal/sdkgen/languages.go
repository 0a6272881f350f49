package sdkgen

import (
	"bytes"
	"io"
	"net/http"

	dotnet "github.com/pulumi/pulumi-dotnet/pulumi-language-dotnet/v3/codegen"
	golang "github.com/pulumi/pulumi/pkg/v3/codegen/go"
	"github.com/pulumi/pulumi/pkg/v3/codegen/nodejs"
	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

var languages = []struct {
	folder   string
	generate func(*schema.Package, sources) (files, error)
}{
	{"dotnet", generateDotnet},
	{"go", generateGo},
	{"java", generateJava},
	{"nodejs", generateNodejs},
	{"python", generatePython},
}

func generateGo(pkg *schema.Package, _ sources) (files, error) {
	return golang.GeneratePackage(generatorName, pkg, nil)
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
	return dotnet.GeneratePackage(generatorName, pkg, nil, nil)
}

// fixedReply answers every request with the same body.
type fixedReply []byte

func (body fixedReply) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(body))}, nil
}
