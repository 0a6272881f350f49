// Package gctune, when imported, trades a little memory for CPU: each request leaves much garbage and little live data.
// It imports almost nothing, so that it runs before the libraries' own initialisation, which allocates the most.
package gctune

import (
	"os"
	"runtime/debug"
)

func init() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
	// This leaves room for the program's own pages within 200 MiB.
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(128 << 20)
	}
}
