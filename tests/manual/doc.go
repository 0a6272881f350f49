// Package manual follows the README and the pages in docs/ as a reader would, and asks the server what came of it.
// A page's code blocks are taken in order, in one shell:
//
//	yaml, hcl   is saved as the program
//	diff        edits that program
//	sh          is run; only addresses, IDs and "..." are put in
//	text        is a sample of what the block before it printed
//
// Each line of a sample must be in the output. Spacing, IDs, times and the order of lines may differ, and "…" stands
// for any text. A page fails if it does not show a warning that is printed, or if its test leaves a block out. Run one:
//
//	cd tests && go test ./manual -run 'TestPages/tokens'
package manual
