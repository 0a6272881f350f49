//go:build !unix

package host

import "io/fs"

// isPrivate holds for any temporary file, since Windows gives each user a folder of their own for those.
func isPrivate(fs.FileInfo) bool { return true }
