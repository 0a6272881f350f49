package project

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/blang/semver"
	dotnet "github.com/pulumi/pulumi-dotnet/pulumi-language-dotnet/v3/codegen"
	"github.com/pulumi/pulumi-java/pkg/codegen/java"
	yaml "github.com/pulumi/pulumi-yaml/pkg/pulumiyaml/codegen"
	golang "github.com/pulumi/pulumi/pkg/v3/codegen/go"
	"github.com/pulumi/pulumi/pkg/v3/codegen/hcl2/syntax"
	"github.com/pulumi/pulumi/pkg/v3/codegen/nodejs"
	"github.com/pulumi/pulumi/pkg/v3/codegen/pcl"
	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"github.com/pulumi/pulumi/sdk/v3/go/common/workspace"

	"github.com/seriesops/pulumi-influxdb/provider/internal/offline"
)

type generator func(folder string, project workspace.Project, program *pcl.Program, localPackages map[string]string) error

var generators = map[string]generator{
	"python": func(folder string, project workspace.Project, program *pcl.Program, local map[string]string) error {
		return python.GenerateProject(folder, project, program, local, "", "")
	},
	"typescript": func(folder string, project workspace.Project, program *pcl.Program, local map[string]string) error {
		return nodejs.GenerateProject(folder, project, program, local, false, "nodejs")
	},
	"go": golang.GenerateProject, "csharp": dotnet.GenerateProject, "java": java.GenerateProject, "yaml": yaml.GenerateProject,
}

// Languages lists what Generate takes.
func Languages() []string { return append(slices.Sorted(maps.Keys(generators)), HCL) }

func generatePulumi(nodes []Node, language string, schemaJSON []byte, version string) (Project, error) {
	var spec schema.PackageSpec
	if err := json.Unmarshal(schemaJSON, &spec); err != nil {
		return Project{}, err
	}
	if _, err := semver.Parse(version); err == nil {
		spec.Version = version
	}
	javaImports, err := offline.JavaImports(spec)
	if err != nil {
		return Project{}, err
	}
	texts := &literals{}
	w := newWriter(pulumiDialect{texts, language}, nodes)
	program, err := bind(w.writePCL(nodes, language), spec)
	if err != nil {
		return Project{}, err
	}
	generated, err := run(generators[language], program)
	if err != nil {
		return Project{}, fmt.Errorf("generating %s: %w", language, err)
	}
	for path, code := range generated {
		w.Files[path] = texts.restore(mended([]byte(javaImports.Replace(string(code))), language), language)
	}
	return w.Project, nil
}

func bind(source []byte, spec schema.PackageSpec) (*pcl.Program, error) {
	loader, err := offline.Bind(spec)
	if err != nil {
		return nil, err
	}
	parser := syntax.NewParser()
	if err := parser.ParseFile(bytes.NewReader(source), "main.pp"); err != nil {
		return nil, err
	} else if parser.Diagnostics.HasErrors() {
		return nil, parser.Diagnostics
	}
	program, diagnostics, err := pcl.BindProgram(parser.Files, pcl.Loader(loader), pcl.PreferOutputVersionedInvokes)
	if err == nil && diagnostics.HasErrors() {
		err = diagnostics
	}
	return program, err
}

// run goes through a temporary folder, since that is the only place where the generators write a whole project.
func run(generate generator, program *pcl.Program) (Files, error) {
	folder, err := os.MkdirTemp("", "influxdb-adopt-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	if err := generate(folder, workspace.Project{Name: Name}, program, nil); err != nil {
		return nil, err
	}
	files, written := Files{}, os.DirFS(folder)
	return files, fs.WalkDir(written, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path], err = fs.ReadFile(written, path)
		}
		return err
	})
}
