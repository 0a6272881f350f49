package sdkgen

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// syncFolder makes the folder hold exactly the wanted files, and those named in keep. Unchanged files keep their
// modification times, so that make does not package an SDK again for nothing.
func syncFolder(folder string, wanted files, keep ...string) error {
	needed := map[string]bool{".": true}
	for _, name := range keep {
		needed[name] = true
	}
	for name, content := range wanted {
		for part := name; !needed[part]; part = path.Dir(part) {
			needed[part] = true
		}
		file := filepath.Join(folder, filepath.FromSlash(name))
		if current, err := os.ReadFile(file); err == nil && bytes.Equal(current, content) {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(file, content, 0o644); err != nil {
			return err
		}
	}
	return fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || needed[name] {
			return err
		}
		if err := os.RemoveAll(filepath.Join(folder, filepath.FromSlash(name))); err != nil || !entry.IsDir() {
			return err
		}
		return fs.SkipDir
	})
}
