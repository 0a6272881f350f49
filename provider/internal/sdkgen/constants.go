package sdkgen

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// constants rewrites a language's enums as classes of string constants. Its inputs stay strings, so they would not take
// the generator's enums without a conversion.
type constants struct {
	// head matches a file of enums, from its start to where the first of them may stand.
	head *regexp.Regexp
	// declaration matches the name of each enum in such a file.
	declaration *regexp.Regexp
	// class takes a name, a description and the members; member takes a name and a value.
	class, member, tail string
}

var csharpConstants = constants{
	head:        regexp.MustCompile(`(?s)^.*?\nnamespace [\w.]+\n\{`),
	declaration: regexp.MustCompile(`\[EnumType\]\s+public readonly struct (\w+)`),
	class: "\n    /// <summary>\n    /// %[2]s\n    /// </summary>\n" +
		"    public static class %[1]s\n    {\n%[3]s    }\n",
	member: "        public const string %s = %q;\n",
	tail:   "}\n",
}

var javaConstants = constants{
	head:        regexp.MustCompile(`(?s)^.*?\npackage [\w.]+;\n`),
	declaration: regexp.MustCompile(`@EnumType\s+public enum (\w+)`),
	class:       "\n/**\n * %[2]s\n */\npublic final class %[1]s {\n%[3]s\n    private %[1]s() {}\n}\n",
	member:      "    public static final java.lang.String %s = %q;\n",
}

func (c constants) replaceEnums(generated files, pkg *schema.Package) error {
	classes := map[string]string{}
	for _, typ := range pkg.Types {
		if enum, is := typ.(*schema.EnumType); is {
			name := nameOf(enum.Token)
			classes[name] = c.classOf(name, enum)
		}
	}
	for path, code := range generated {
		declarations := c.declaration.FindAllSubmatch(code, -1)
		if declarations == nil {
			continue
		}
		rewritten := string(c.head.Find(code))
		for _, match := range declarations {
			rewritten += classes[string(match[1])]
			delete(classes, string(match[1]))
		}
		generated[path] = []byte(rewritten + c.tail)
	}
	if len(classes) > 0 {
		return fmt.Errorf("%d enums were not found in what the generator wrote", len(classes))
	}
	return nil
}

func (c constants) classOf(name string, enum *schema.EnumType) string {
	var members strings.Builder
	for _, element := range enum.Elements {
		fmt.Fprintf(&members, c.member, element.Name, element.Value)
	}
	return fmt.Sprintf(c.class, name, enum.Comment, members.String())
}
