// Command gen-codes writes the page that lists the code of every refusal, warning and finding.
//
// Its arguments are the page, and the folders of Go source to read.
package main

import (
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
	"strings"
)

const introduction = "<!-- Written by `make generate` from the Go source. -->\n\n" +
	"# Codes\n\n" +
	"Each refusal and warning starts with a code in brackets, such as `[holds-points]`.\n" +
	"[`influxdb-check`](checking-plans.md) gives the same cause the same code.\n" +
	"A released code never changes, although its message may. Attributes are spelled here as in Terraform.\n"

func main() {
	if len(os.Args) < 3 {
		log.Fatal("usage: gen-codes PAGE FOLDER...")
	}
	found, err := collect(os.Args[2:])
	if err != nil {
		log.Fatal(err)
	}
	err = os.WriteFile(os.Args[1], []byte(found.page()), 0o644)
	if err != nil {
		log.Fatal(err)
	}
}

func (c codes) page() string {
	titles := map[string]string{}
	for code, all := range c.titles {
		titles[code] = strings.Join(slices.Compact(slices.Sorted(slices.Values(all))), ". ") + "."
	}
	return introduction + table("Refusals and findings", "Meaning", c.meanings) + table("Other warnings", "Titles", titles)
}

func table(heading, column string, rows map[string]string) string {
	lines := []string{"", "## " + heading, "", "| Code | " + column + " |", "| --- | --- |"}
	for _, code := range slices.Sorted(maps.Keys(rows)) {
		lines = append(lines, fmt.Sprintf("| `%s` | %s |", code, strings.ReplaceAll(rows[code], "|", `\|`)))
	}
	return strings.Join(lines, "\n") + "\n"
}
