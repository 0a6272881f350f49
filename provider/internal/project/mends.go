package project

import "regexp"

// A mend corrects a fault of one of Pulumi's generators. Users' texts are safe from it: none that a pattern could match
// is plain, so they are all stand-ins still.
type mend struct {
	fault       *regexp.Regexp
	replacement string
}

func mendOf(pattern, replacement string) mend { return mend{regexp.MustCompile(pattern), replacement} }

// These stand round the references of a list in Java, where no regular expression could find its end.
const outputsOpen, outputsClose = "outputs~open", "outputs~close"

// mapOfOutputs is the first key of a map whose values are outputs.
const mapOfOutputs = "outputs~map"

var mends = map[string][]mend{
	"python": {
		// The text would be read in the locale's encoding, and with its line ends changed.
		mendOf(`lambda path: open\(path\)`, `lambda path: open(path, encoding="utf-8", newline="")`),
		// Without a virtual environment, `pulumi install` would install into the system's Python, which most refuse.
		mendOf(`(?m)^runtime: python$`,
			"runtime:\n  name: python\n  options:\n    toolchain: pip\n    virtualenv: venv"),
		// A secret's default must be an output too.
		mendOf(`(get_secret\("\w+"\)\nif \w+ is None:\n +\w+ = )("[^"]+")`, `${1}pulumi.Output.secret($2)`),
	},
	"csharp": {mendOf(`(GetSecret\("\w+"\) \?\? )("[^"]*")`, `${1}Output.CreateSecret($2)`)},
	"go": {
		// A module may not be named like a package of the standard library.
		mendOf(`^module ([a-z0-9]+)\n`, "module $1-project\n"),
		// An apply must give a plain value to the next one, and gets an ID as its own type.
		mendOf(`\(pulumi\.StringArray, error\) \{(\s+return )pulumi\.StringArray\((strings\.Split\(.*\))\), nil`,
			`([]string, error) {$1$2, nil`),
		mendOf(`\(pulumi\.String, error\) \{(\s+return )pulumi\.String\((strings\.Join\(.*\))\), nil`,
			`(string, error) {$1$2, nil`),
		mendOf(`\bid(\d*) := (_args\[\d+\])\.\(string\)`, `id$1 := string($2.(pulumi.ID))`),
	},
	"java": {
		mendOf(`<groupId>com\.pulumi</groupId>(\s+<artifactId>influxdb<)`, `<groupId>com.seriesops</groupId>$1`),
		mendOf(`import java\.util\.ArrayList;`, "$0\nimport java.util.Arrays;"),
		mendOf(`(getSecret\("\w+"\))\.orElse\(("[^"]*")\)`, `$1.applyValue(given -> given.orElse($2))`),
		mendOf(`(\b_?objectIds\d*)\.(\w+/[\w.-]+)\(\)`, `$1.get("$2")`),
		// No builder takes several outputs for a list.
		mendOf(`\s*"`+outputsOpen+`",`, `Output.all(`), mendOf(`,\s*"`+outputsClose+`"`, `)`),
		// Nor for a map.
		mendOf(`Map\.ofEntries\(\s*Map\.entry\("`+mapOfOutputs+`", ""\),`, `mapOf(`),
		mendOf(`(?s)(\(mapOf\(.*)\}\s*$`, `$1
    @SafeVarargs
    private static Output<Map<String, String>> mapOf(Map.Entry<String, Output<String>>... entries) {
        var outputs = new ArrayList<Output<Map.Entry<String, String>>>();
        for (var entry : entries) {
            outputs.add(entry.getValue().applyValue(value -> Map.entry(entry.getKey(), value)));
        }
        return Output.all(outputs).applyValue(all -> all.stream()
            .collect(java.util.stream.Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }
}
`),
		// A placeholder at the end of a text would be dropped.
		mendOf(`\.split\(("<\w+>")\)`, `.split($1, -1)`),
		// Reading throws an exception that no lambda may pass on.
		mendOf(`Files\.readString\((Paths\.get\("[^"]+"\))\)`, `read($1)`),
		mendOf(`(?s)(read\(Paths\.get\(".*)\}\s*$`, `$1
    private static String read(java.nio.file.Path path) {
        try {
            return Files.readString(path);
        } catch (java.io.IOException failure) {
            throw new java.io.UncheckedIOException(failure);
        }
    }
}
`),
	},
	// The language host warns of the old key.
	"yaml": {mendOf(`^configuration:\n`, "config:\n")},
}

func mended(code []byte, language string) []byte {
	for _, m := range mends[language] {
		code = m.fault.ReplaceAll(code, []byte(m.replacement))
	}
	return code
}
