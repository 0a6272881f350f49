// Package bench is the benchmark behind `make bench`; docs/performance.md gives its method and figures. Each part is
// one Benchmark function in a file of its own, which prints a Markdown table. It reads /proc, so it needs Linux.
package bench
