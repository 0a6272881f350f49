package project

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// CheckEmpty accepts a folder that is empty or missing.
func CheckEmpty(folder string) error {
	entries, err := os.ReadDir(folder)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case len(entries) > 0:
		return fmt.Errorf("%s already holds files, such as %s, and nothing is ever overwritten: name a new or empty "+
			"folder",
			folder, entries[0].Name())
	}
	return err
}

// Write leaves nothing in the folder if it fails.
func (files Files) Write(folder string) error {
	if err := CheckEmpty(folder); err != nil {
		return err
	}
	paths := slices.Sorted(maps.Keys(files))
	for i, path := range paths {
		whole := filepath.Join(folder, filepath.FromSlash(path))
		err := os.MkdirAll(filepath.Dir(whole), 0o750)
		if err == nil {
			err = os.WriteFile(whole, files[path], 0o600)
		}
		if err != nil {
			for _, written := range paths[:i+1] {
				top, _, _ := strings.Cut(written, "/")
				_ = os.RemoveAll(filepath.Join(folder, top)) // The first failure is the one to tell.
			}
			return err
		}
	}
	return nil
}
