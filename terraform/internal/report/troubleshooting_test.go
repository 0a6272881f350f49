package report

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const repository = "../../.."

func TestTheTroubleshootingPageExplainsEveryCode(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(repository, "docs", "troubleshooting.md"))
	require.NoError(t, err)
	codes := slices.Concat(
		codesUnder(t, filepath.Join(repository, "terraform")),
		codesUnder(t, filepath.Join(repository, "provider")),
	)
	assert.Empty(t, faultsOf(string(page), codes), "in docs/troubleshooting.md")
}

func TestAFaultyPageIsFoundOut(t *testing.T) {
	const hot = "| `hot` | It boils. | Wait. |\n"
	for want, page := range map[string]string{
		"hot has no row":                 "The text names `hot`.\n",
		"hot has several rows":           hot + hot,
		"hot needs a cause and a remedy": "| `hot` | It boils. |  |\n",
		"cold is not in the source":      hot + "| `cold` | It freezes. | Wait. |\n",
	} {
		assert.Equal(t, []string{want}, faultsOf(page, []string{"hot"}))
	}
	assert.Len(t, faultsOf("| `hot` | | Wait. |\n", []string{"hot"}), 1, "no cause")
	assert.Len(t, faultsOf("| `hot` | It boils. |\n", []string{"hot"}), 1, "two columns")
	assert.Empty(t, faultsOf(hot, []string{"hot", "hot"}))
}

func TestEachWayToGiveACodeIsSeen(t *testing.T) {
	const source = `package a
		const Hot rules.Code = "a"
		const (
			Cold  Code = "b"
			title      = "no code"
		)
		func f() {
			report.Warn(ctx, "c", "Title", "")
			report.Warn(ctx, Hot, "Title", "")
			report.Fail("d", "")
			shim.Summary("e", "Title")
			_ = rules.Finding{Code: "f", Title: "Title"}
			_ = reply{Code: "not found"}
		}`
	file, err := parser.ParseFile(token.NewFileSet(), "a.go", source, 0)
	require.NoError(t, err)
	assert.Equal(t, []string{"a", "b", "c", "d", "e", "f"}, codesIn(file))
}

// codeRow matches a row whose first cell is a code, and captures the code and the other cells.
var codeRow = regexp.MustCompile("(?m)^\\| `([a-z0-9-]+)` \\|(.*)\\|$")

// faultsOf compares a page's rows with the codes of the source.
func faultsOf(page string, codes []string) (faults []string) {
	explained := map[string]bool{}
	for _, row := range codeRow.FindAllStringSubmatch(page, -1) {
		code := row[1]
		cause, remedy, _ := strings.Cut(row[2], "|")
		switch {
		case explained[code]:
			faults = append(faults, code+" has several rows")
		case !slices.Contains(codes, code):
			faults = append(faults, code+" is not in the source")
		case strings.TrimSpace(cause) == "" || strings.TrimSpace(remedy) == "":
			faults = append(faults, code+" needs a cause and a remedy")
		}
		explained[code] = true
	}
	for _, code := range slices.Compact(slices.Sorted(slices.Values(codes))) {
		if !explained[code] {
			faults = append(faults, code+" has no row")
		}
	}
	return faults
}

// codesUnder reads a folder's Go files, apart from tests.
func codesUnder(t *testing.T, folder string) (codes []string) {
	t.Helper()
	err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		codes = append(codes, codesIn(file)...)
		return nil
	})
	require.NoError(t, err)
	return codes
}

// codesIn lists the codes that a file spells out.
func codesIn(file *ast.File) (codes []string) {
	for node := range ast.Preorder(file) {
		for _, expression := range placesForCodes(node) {
			if literal, isLiteral := expression.(*ast.BasicLit); isLiteral {
				code, _ := strconv.Unquote(literal.Value) // Only a string compiles there.
				codes = append(codes, code)
			}
		}
	}
	return codes
}

// codeArgument has, for each function that takes a code, the position of that argument.
var codeArgument = map[string]int{
	"report.Warn":    1,
	"report.Inform":  1,
	"report.Refuse":  0,
	"report.Fail":    0,
	"report.Summary": 0,
	"shim.Summary":   0,
	"rules.Blame":    0,
	"rules.Code":     0,
	"Blame":          0,
}

// placesForCodes are the parts of a node whose type is rules.Code.
func placesForCodes(node ast.Node) []ast.Expr {
	switch node := node.(type) {
	case *ast.ValueSpec:
		if names(node.Type, "Code") {
			return node.Values
		}
	case *ast.CallExpr:
		if at, takesCode := codeArgument[types.ExprString(node.Fun)]; takesCode {
			return node.Args[at : at+1]
		}
	case *ast.CompositeLit:
		for _, element := range node.Elts {
			field, isKeyed := element.(*ast.KeyValueExpr)
			if isKeyed && names(node.Type, "Finding") && names(field.Key, "Code") {
				return []ast.Expr{field.Value}
			}
		}
	}
	return nil
}

// names tells whether an expression, which may be nil, is the name with or without a package.
func names(expression ast.Expr, name string) bool {
	return expression != nil && strings.HasSuffix("."+types.ExprString(expression), "."+name)
}
