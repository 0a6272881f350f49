package project

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/seriesops/pulumi-influxdb/provider/internal/names"
	"github.com/seriesops/pulumi-influxdb/terraform/shim/blueprint"
)

type pulumiDialect struct {
	*literals
	language string
}

func (pulumiDialect) identifier(words ...string) string {
	return names.Property(strings.Join(words, "_"))
}

func (d pulumiDialect) text(text string) hclwrite.Tokens { return quoted(d.standIn(text)) }

func (d pulumiDialect) list(elements []hclwrite.Tokens, ofReferences bool) hclwrite.Tokens {
	if ofReferences && d.language == "java" {
		elements = append([]hclwrite.Tokens{quoted(outputsOpen)}, elements...)
		elements = append(elements, quoted(outputsClose))
	}
	return hclwrite.TokensForTuple(elements)
}

func (d pulumiDialect) address(n Node) hcl.Traversal {
	return hcl.Traversal{hcl.TraverseRoot{Name: d.identifier(n.Words...)}}
}

func (pulumiDialect) setting(s Setting) hclwrite.Tokens {
	if s.List {
		return hclwrite.TokensForFunctionCall("split", quoted(","), hclwrite.TokensForIdentifier(s.Key))
	}
	return hclwrite.TokensForIdentifier(s.Key)
}

func (pulumiDialect) readFile(path string) hclwrite.Tokens {
	return hclwrite.TokensForFunctionCall("readFile", quoted(path))
}

// replace has no function of its own in PCL.
func (pulumiDialect) replace(in hclwrite.Tokens, placeholder string, by hclwrite.Tokens) hclwrite.Tokens {
	return hclwrite.TokensForFunctionCall("join", by, hclwrite.TokensForFunctionCall("split", quoted(placeholder), in))
}

// writePCL returns the program, and leaves its files and settings in the writer.
func (w *writer) writePCL(nodes []Node, language string) []byte {
	const settings, resources, outputs = "settings.pp", "resources.pp", "outputs.pp"
	for i, n := range nodes {
		if i == 0 || titleOf(n.Kind) != titleOf(nodes[i-1].Kind) {
			w.Files[resources] = append(w.Files[resources], "\n// "+titleOf(n.Kind)...)
		}
		name := w.identifier(n.Words...)
		if n.Lookup != "" {
			part := hclwrite.NewEmptyFile()
			function := quoted(names.FunctionToken(n.typeName()))
			arguments := w.expression(n.Inputs, place{Node: n})
			part.Body().SetAttributeRaw(name, hclwrite.TokensForFunctionCall("invoke", function, arguments))
			w.Files[resources] = append(append(w.Files[resources], '\n'), part.Bytes()...)
			continue
		}
		labels := []string{name, names.ResourceToken(n.typeName())}
		w.addBlock(resources, "resource", labels, func(body *hclwrite.Body) { w.fillPulumiResource(body, n) })
		if n.Exported {
			w.addBlock(outputs, "output", []string{name + "Value"}, func(body *hclwrite.Body) {
				body.SetAttributeValue("__logicalName", cty.StringVal(name))
				body.SetAttributeRaw("value", w.reference(blueprint.Link{Target: n.Target, Attribute: "token"}))
			})
		}
	}
	for _, s := range w.Settings {
		// Go's generator reads a setting that has a default as a plain string, and then takes it for a secret.
		// The SDK marks it.
		s.Secret = s.Secret && (s.Required || language != "go")
		w.addBlock(settings, "config", []string{s.Key, "string"}, func(body *hclwrite.Body) { fillConfig(body, s) })
	}
	var program []byte
	for _, part := range []string{settings, resources, outputs} {
		program = append(program, w.Files[part]...)
		delete(w.Files, part)
	}
	return program
}

func (w *writer) fillPulumiResource(body *hclwrite.Body, n Node) {
	for _, name := range inOrder(n.Inputs) {
		body.SetAttributeRaw(w.identifier(name), w.expression(n.Inputs[name], place{Node: n}.within(name)))
	}
	after, ignored := w.ordering(n)
	if after == nil && ignored == nil {
		return
	}
	options := body.AppendNewBlock("options", nil).Body()
	if after != nil {
		options.SetAttributeRaw("dependsOn", after)
	}
	if ignored != nil {
		options.SetAttributeRaw("ignoreChanges", ignored)
	}
}

// fillConfig gives an optional setting the empty default, since Go and YAML have no null one.
// No secret input takes that.
func fillConfig(body *hclwrite.Body, s Setting) {
	if s.Description != "" {
		body.SetAttributeValue("description", cty.StringVal(s.Description))
	}
	if !s.Required {
		body.SetAttributeValue("default", cty.StringVal(s.Default))
	}
	if s.Secret {
		body.SetAttributeValue("secret", cty.True)
	}
}
