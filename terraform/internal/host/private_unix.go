//go:build unix

package host

import (
	"io/fs"
	"os"
	"syscall"
)

// isPrivate tells whether a file is the user's, and closed to all others.
func isPrivate(info fs.FileInfo) bool {
	status, known := info.Sys().(*syscall.Stat_t)
	return known && int(status.Uid) == os.Geteuid() && info.Mode().Perm()&0o077 == 0
}
