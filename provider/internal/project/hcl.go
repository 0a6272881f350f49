package project

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/seriesops/pulumi-influxdb/terraform/shim/blueprint"
)

type terraformDialect struct{}

func (terraformDialect) identifier(words ...string) string { return strings.Join(words, "_") }

func (terraformDialect) text(text string) hclwrite.Tokens { return quoted(text) }

func (terraformDialect) key(text string) hclwrite.Tokens { return quoted(text) }

func (terraformDialect) list(elements []hclwrite.Tokens, _ bool) hclwrite.Tokens {
	return hclwrite.TokensForTuple(elements)
}

func (terraformDialect) mapping(entries []hclwrite.ObjectAttrTokens, _ bool) hclwrite.Tokens {
	return hclwrite.TokensForObject(entries)
}

func (terraformDialect) output(plain hclwrite.Tokens) hclwrite.Tokens { return plain }

func (d terraformDialect) address(n Node) hcl.Traversal {
	name := hcl.TraverseAttr{Name: d.identifier(n.Words...)}
	if n.Lookup != "" {
		return hcl.Traversal{hcl.TraverseRoot{Name: "data"}, hcl.TraverseAttr{Name: n.typeName()}, name}
	}
	return hcl.Traversal{hcl.TraverseRoot{Name: n.typeName()}, name}
}

func (terraformDialect) setting(s Setting) hclwrite.Tokens {
	return hclwrite.TokensForTraversal(hcl.Traversal{hcl.TraverseRoot{Name: "var"}, hcl.TraverseAttr{Name: s.Key}})
}

// readFile needs no escapes, as a path holds only plain words.
func (terraformDialect) readFile(path string) hclwrite.Tokens {
	inModule := hclwrite.Tokens{{Type: hclsyntax.TokenIdent, Bytes: []byte(`"${path.module}/` + path + `"`)}}
	return hclwrite.TokensForFunctionCall("file", inModule)
}

func (terraformDialect) replace(in hclwrite.Tokens, placeholder string, by hclwrite.Tokens) hclwrite.Tokens {
	return hclwrite.TokensForFunctionCall("replace", in, quoted(placeholder), by)
}

// ignoredByGit are the files in which Terraform keeps secrets in clear, and its downloads.
const ignoredByGit = "*.tfstate\n*.tfstate.*\n*.tfvars\n*.tfvars.json\n.terraform/\n"

func generateHCL(nodes []Node) Project {
	w := newWriter(terraformDialect{}, nodes)
	w.Files[".gitignore"] = []byte(ignoredByGit)
	w.addBlock("main.tf", "terraform", nil, func(body *hclwrite.Body) {
		source := cty.StringVal("registry.terraform.io/seriesops/influxdb")
		required := body.AppendNewBlock("required_providers", nil).Body()
		required.SetAttributeValue("influxdb", cty.ObjectVal(map[string]cty.Value{"source": source}))
	})
	for _, n := range nodes {
		keyword, name := "resource", w.identifier(n.Words...)
		if n.Lookup != "" {
			keyword = "data"
		}
		file := strings.ToLower(titleOf(n.Kind)) + ".tf"
		w.addBlock(file, keyword, []string{n.typeName(), name}, func(body *hclwrite.Body) { w.fillResource(body, n) })
		if n.Exported {
			w.addBlock("outputs.tf", "output", []string{name}, func(body *hclwrite.Body) {
				body.SetAttributeRaw("value", w.reference(blueprint.Link{Target: n.Target, Attribute: "token"}))
				body.SetAttributeValue("sensitive", cty.True)
			})
		}
	}
	for _, s := range w.Settings {
		w.addBlock("variables.tf", "variable", []string{s.Key}, func(body *hclwrite.Body) { fillVariable(body, s) })
	}
	if slices.ContainsFunc(nodes, func(n Node) bool { return n.AfterMove }) {
		w.addBlock("variables.tf", "variable", []string{MovedVariable}, fillMovedVariable)
	}
	return w.Project
}

// MovedVariable is false for the run that leaves out what must wait for the points. Terraform has no option for that.
const MovedVariable = "points_moved"

func fillMovedVariable(body *hclwrite.Body) {
	body.SetAttributeRaw("type", hclwrite.TokensForIdentifier("bool"))
	body.SetAttributeValue("description", cty.StringVal("Set to false to leave out the downsamplings until the old "+
		"server's points are copied. See MIGRATION.md."))
	body.SetAttributeValue("default", cty.True)
}

// addBlock keeps only the bytes, which are a small part of the tokens' size.
func (w *writer) addBlock(file, keyword string, labels []string, fill func(*hclwrite.Body)) {
	part := hclwrite.NewEmptyFile()
	if len(w.Files[file]) > 0 {
		part.Body().AppendNewline()
	}
	fill(part.Body().AppendNewBlock(keyword, labels).Body())
	w.Files[file] = append(w.Files[file], part.Bytes()...)
}

func (w *writer) fillResource(body *hclwrite.Body, n Node) {
	if n.AfterMove {
		body.SetAttributeRaw("count", hclwrite.TokensForIdentifier("var."+MovedVariable+" ? 1 : 0"))
	}
	w.fill(body, n.Inputs, place{Node: n})
	after, ignored := w.ordering(n)
	if after != nil {
		body.SetAttributeRaw("depends_on", after)
	}
	if ignored == nil && !n.Protected {
		return
	}
	lifecycle := body.AppendNewBlock("lifecycle", nil).Body()
	if n.Protected {
		lifecycle.SetAttributeValue("prevent_destroy", cty.True)
	}
	if ignored != nil {
		lifecycle.SetAttributeRaw("ignore_changes", ignored)
	}
}

func (w *writer) fill(body *hclwrite.Body, fields blueprint.Fields, at place) {
	for _, name := range inOrder(fields) {
		blocks, areBlocks := fields[name].(blueprint.Blocks)
		if !areBlocks {
			body.SetAttributeRaw(name, w.expression(fields[name], at.within(name)))
		}
		for _, block := range blocks {
			inner, _ := block.(blueprint.Fields)
			w.fill(body.AppendNewBlock(name, nil).Body(), inner, at.within(name))
		}
	}
}

func fillVariable(body *hclwrite.Body, s Setting) {
	typeOf := hclwrite.TokensForIdentifier("string")
	if s.List {
		typeOf = hclwrite.TokensForFunctionCall("list", typeOf)
	}
	body.SetAttributeRaw("type", typeOf)
	if s.Description != "" {
		body.SetAttributeValue("description", cty.StringVal(s.Description))
	}
	if s.Default != "" {
		body.SetAttributeValue("default", cty.StringVal(s.Default))
	} else if !s.Required {
		body.SetAttributeValue("default", cty.NullVal(cty.String))
	}
	if s.Secret {
		body.SetAttributeValue("sensitive", cty.True)
	}
}
