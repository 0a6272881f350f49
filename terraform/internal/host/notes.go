package host

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/shirou/gopsutil/v4/process"
)

// An engine starts the provider several times, and passes nothing from one process to another. So they leave notes:
// files in a temporary folder that only the user may open, named after the engine's process. No note holds a secret.

func notesFolder() string {
	return filepath.Join(os.TempDir(), "influxdb-notes-"+strconv.Itoa(os.Getuid()))
}

// checkNotesFolder fails if the folder is missing, or if someone else could have written to it.
func checkNotesFolder() error {
	info, err := os.Lstat(notesFolder())
	if err != nil {
		return err
	}
	if !info.IsDir() || !isPrivate(info) {
		return fmt.Errorf("%s is not a private folder", notesFolder())
	}
	return nil
}

func (e *Engine) notePrefix() string { return strconv.Itoa(e.pid) + "-" }

func (e *Engine) notePath(name string) string {
	return filepath.Join(notesFolder(), e.notePrefix()+name)
}

// CreateNote opens an empty note for writing.
func (e *Engine) CreateNote(name string) (note *os.File, err error) {
	// Another process may remove the folder while it is empty.
	const attempts = 3
	for range attempts {
		note, err = e.createNote(name)
		if !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return note, err
}

func (e *Engine) createNote(name string) (*os.File, error) {
	_ = os.Mkdir(notesFolder(), 0o700) // The check tells whether it is there.
	if err := checkNotesFolder(); err != nil {
		return nil, err
	}
	return os.OpenFile(e.notePath(name), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
}

// Notes has the path of each of the engine's notes, by its name.
func (e *Engine) Notes() map[string]string {
	paths := map[string]string{}
	for _, entry := range allNotes() {
		if name, own := strings.CutPrefix(entry.Name(), e.notePrefix()); own {
			paths[name] = e.notePath(name)
		}
	}
	return paths
}

// RemoveNote fails if there is none. The folder goes with its last note.
func (e *Engine) RemoveNote(name string) error {
	if err := checkNotesFolder(); err != nil {
		return err
	}
	err := os.Remove(e.notePath(name))
	_ = os.Remove(notesFolder())
	return err
}

// SweepNotes removes those of engines that have ended, as after a kill or an apply that was declined.
func SweepNotes() {
	notes := allNotes()
	for _, note := range notes {
		if isStale(note) {
			_ = os.Remove(filepath.Join(notesFolder(), note.Name())) // Another process may sweep too.
		}
	}
	if len(notes) > 0 {
		_ = os.Remove(notesFolder())
	}
}

func allNotes() []fs.DirEntry {
	if checkNotesFolder() != nil {
		return nil
	}
	notes, _ := os.ReadDir(notesFolder()) // It may have gone with its last note.
	return notes
}

// isStale also tells a note whose engine's process ID has passed to a later process.
func isStale(note fs.DirEntry) bool {
	number, _, _ := strings.Cut(note.Name(), "-")
	pid, err := strconv.ParseInt(number, 10, 32)
	if err != nil {
		return false
	}
	if !IsRunning(int(pid)) {
		return true
	}
	started, err := (&process.Process{Pid: int32(pid)}).CreateTime()
	if err != nil {
		return false
	}
	info, err := note.Info()
	return err == nil && info.ModTime().UnixMilli() < started
}

// IsRunning tells whether a process may have the ID.
func IsRunning(pid int) bool {
	exists, err := process.PidExists(int32(pid))
	return exists || err != nil
}
