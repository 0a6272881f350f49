package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// codes are all that the source has.
type codes struct {
	// meanings are the doc comments of the constants of the type Code.
	meanings map[string]string
	// titles are those of the warnings that spell their code out.
	titles map[string][]string
}

func collect(folders []string) (codes, error) {
	c := codes{meanings: map[string]string{}, titles: map[string][]string{}}
	var errs []error
	for _, folder := range folders {
		errs = append(errs, filepath.WalkDir(folder, c.visit))
	}
	for code := range c.titles {
		if c.meanings[code] != "" {
			errs = append(errs, fmt.Errorf("a warning spells out %q, which has a constant: use that", code))
		}
	}
	return c, errors.Join(errs...)
}

func (c codes) visit(path string, _ fs.DirEntry, err error) error {
	if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
		return err
	}
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	var errs []error
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.GenDecl:
			errs = append(errs, c.addConstants(node))
		case *ast.CallExpr:
			errs = append(errs, c.addCall(file, node))
		}
	}
	err = errors.Join(errs...)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func (c codes) addConstants(declaration *ast.GenDecl) error {
	if declaration.Tok != token.CONST {
		return nil
	}
	for _, spec := range declaration.Specs {
		constant := spec.(*ast.ValueSpec) // A const declaration has no other.
		if constant.Type == nil || !slices.Contains([]string{"Code", "rules.Code"}, types.ExprString(constant.Type)) {
			continue
		}
		name, code, doc := constant.Names[0].Name, literal(constant.Values[0]), constant.Doc
		if doc == nil {
			doc = declaration.Doc
		}
		meaning, documented := strings.CutPrefix(strings.Join(strings.Fields(doc.Text()), " "), name+": ")
		switch {
		case !documented:
			return fmt.Errorf("%s needs a comment of the form \"%[1]s: what it means.\"", name)
		case c.meanings[code] != "":
			return fmt.Errorf("%s repeats the code %q", name, code)
		}
		c.meanings[code] = capitalized(meaning)
	}
	return nil
}

// capitalized leaves the command's name as it is.
func capitalized(sentence string) string {
	if strings.HasPrefix(sentence, "influxdb-") {
		return sentence
	}
	return strings.ToUpper(sentence[:1]) + sentence[1:]
}

func (c codes) addCall(file *ast.File, call *ast.CallExpr) error {
	var code, title ast.Expr
	switch function := types.ExprString(call.Fun); function {
	case "report.Warn":
		code, title = call.Args[1], call.Args[2]
	case "report.Summary", "shim.Summary":
		code, title = call.Args[0], call.Args[1]
	case "report.Refuse", "report.Fail", "rules.Blame", "Blame":
		if literal(call.Args[0]) != "" {
			return fmt.Errorf("%s spells out its code, which has no meaning then: declare a constant", function)
		}
	}
	if literal(code) != "" {
		c.titles[literal(code)] = append(c.titles[literal(code)], textOf(file, title))
	}
	return nil
}

// literal is empty for anything but a string literal.
func literal(expression ast.Expr) string {
	basic, isBasic := expression.(*ast.BasicLit)
	if !isBasic {
		return ""
	}
	text, _ := strconv.Unquote(basic.Value) // A number has no text.
	return text
}

// textOf has an ellipsis for each part that is neither a literal nor one of the file's constants.
func textOf(file *ast.File, expression ast.Expr) string {
	switch expression := expression.(type) {
	case *ast.BasicLit:
		return literal(expression)
	case *ast.BinaryExpr:
		return textOf(file, expression.X) + textOf(file, expression.Y)
	case *ast.Ident:
		for node := range ast.Preorder(file) {
			spec, declares := node.(*ast.ValueSpec)
			for i := 0; declares && i < len(spec.Values); i++ {
				if spec.Names[i].Name == expression.Name && literal(spec.Values[i]) != "" {
					return literal(spec.Values[i])
				}
			}
		}
	}
	return "…"
}
