package adopt

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/seriesops/pulumi-influxdb/terraform/shim/inventory"
)

// summarize writes the closing table.
func summarize(out io.Writer, found inventory.Inventory, f format) {
	fmt.Fprintf(out, "\n%s\n", found.Server)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "TYPE\tFOUND\tSKIPPED\tWHY SKIPPED")
	written := 0
	for _, listing := range found.Listings {
		skipped, notes := skipsOf(listing)
		written += len(listing.Objects) - skipped
		if len(listing.Gaps) > 0 {
			notes = append(notes, "INCOMPLETE, see below")
		}
		fmt.Fprintf(table, "%s\t%d\t%d\t%s\n",
			f.typeName(listing.Type), len(listing.Objects), skipped, strings.Join(notes, "; "))
	}
	_ = table.Flush()
	fmt.Fprintf(out, "\nObjects to import: %d\n", written)
}

// warnOfGaps tells whether every listing is complete.
func warnOfGaps(out io.Writer, found inventory.Inventory, f format) (complete bool) {
	typesByGap := map[string][]string{}
	for _, listing := range found.Listings {
		for _, gap := range listing.Gaps {
			typesByGap[gap] = append(typesByGap[gap], f.typeName(listing.Type))
		}
	}
	for _, gap := range slices.Sorted(maps.Keys(typesByGap)) {
		fmt.Fprintf(out, "\nwarning: the output may be incomplete. %s.\n  This affects %s.\n",
			f.reword(gap), strings.Join(typesByGap[gap], ", "))
	}
	return len(typesByGap) == 0
}

func skipsOf(listing inventory.Listing) (skipped int, reasons []string) {
	counts := map[string]int{}
	for _, object := range listing.Objects {
		if object.Skip != "" {
			counts[object.Skip]++
			skipped++
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		reasons = append(reasons, fmt.Sprintf("%s (%d)", reason, counts[reason]))
	}
	return skipped, reasons
}
