package schemagen

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	dotnet "github.com/pulumi/pulumi-dotnet/pulumi-language-dotnet/v3/codegen"
	"github.com/pulumi/pulumi-java/pkg/codegen/java"
	yaml "github.com/pulumi/pulumi-yaml/pkg/pulumiyaml/codegen"
	golang "github.com/pulumi/pulumi/pkg/v3/codegen/go"
	"github.com/pulumi/pulumi/pkg/v3/codegen/nodejs"
	"github.com/pulumi/pulumi/pkg/v3/codegen/pcl"
	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/seriesops/pulumi-influxdb/provider/internal/offline"
)

type generator struct {
	language string
	mainFile string
	generate func(*pcl.Program) (map[string][]byte, hcl.Diagnostics, error)
}

var generators = []generator{
	{"typescript", "index.ts", nodejs.GenerateProgram},
	{"python", "__main__.py", python.GenerateProgram},
	{"csharp", "Program.cs", dotnet.GenerateProgram},
	{"go", "main.go", golang.GenerateProgram},
	{"java", "MyStack.java", java.GenerateProgram},
}

// projectHeader matches the lines of Pulumi.yaml that are not part of the program.
var projectHeader = regexp.MustCompile(`(?m)^(name|runtime|description):.*\n( .*\n)*`)

// projectDescription matches the description of a Pulumi.yaml, which is its example's title.
var projectDescription = regexp.MustCompile(`(?m)^description: (.+)$`)

// An example is one program in every language. Only those that share a page have a title.
type example struct {
	title    string
	snippets []snippet
}

type snippet struct {
	language string
	code     string
}

// A renderer translates Pulumi YAML programs that use this package, and no other, to every language.
type renderer struct {
	loader   offline.Loader
	sdkNames *strings.Replacer
}

func newRenderer(spec schema.PackageSpec) (renderer, error) {
	loader, err := offline.Bind(spec)
	if err != nil {
		return renderer{}, err
	}
	sdkNames, err := offline.SDKNames(spec)
	return renderer{loader, sdkNames}, err
}

// renderAll returns the example in a folder, and then those in its subfolders.
func (r renderer) renderAll(folder string) ([]example, error) {
	further, err := fs.Glob(os.DirFS(folder), "*/Pulumi.yaml")
	if err != nil {
		return nil, err
	}
	var examples []example
	for _, program := range append([]string{"Pulumi.yaml"}, further...) {
		rendered, err := r.render(filepath.Join(folder, filepath.Dir(program)))
		if err != nil {
			return nil, err
		}
		examples = append(examples, rendered)
	}
	return examples, nil
}

func (r renderer) render(folder string) (example, error) {
	source, err := os.ReadFile(filepath.Join(folder, "Pulumi.yaml"))
	if err != nil {
		return example{}, err
	}
	var rendered example
	if description := projectDescription.FindSubmatch(source); description != nil {
		rendered.title = string(description[1])
	}
	for _, g := range generators {
		code, err := r.translate(folder, g)
		if err != nil {
			return example{}, fmt.Errorf("translating %s to %s: %w", folder, g.language, err)
		}
		rendered.snippets = append(rendered.snippets, snippet{g.language, code})
	}
	rendered.snippets = append(rendered.snippets, snippet{"yaml", projectHeader.ReplaceAllString(string(source), "")})
	return rendered, nil
}

func (r renderer) translate(folder string, g generator) (code string, err error) {
	// The generators panic on constructs that they do not know.
	defer func() {
		if reason := recover(); reason != nil {
			err = fmt.Errorf("the generator failed: %v", reason)
		}
	}()
	// Generators rewrite the program in place, so each needs a fresh one.
	_, program, err := yaml.Eject(folder, r.loader)
	if err != nil {
		return "", err
	}
	// Java's generator calls the form of a function that returns an output, but reads it as one only if it is bound so.
	if source := program.Source()["program.pp"]; g.language == "java" && strings.Contains(source, "invoke(") {
		program, err = r.loader.Program([]byte(source))
		if err != nil {
			return "", err
		}
	}
	files, diagnostics, err := g.generate(program)
	switch {
	case err != nil:
		return "", err
	case diagnostics.HasErrors():
		return "", diagnostics
	case len(files[g.mainFile]) == 0:
		return "", fmt.Errorf("the generator wrote no %s", g.mainFile)
	}
	return mend(r.sdkNames.Replace(string(files[g.mainFile])), g.language), nil
}
