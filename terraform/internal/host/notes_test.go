//go:build unix

package host

import (
	"maps"
	"math"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func leave(t *testing.T, engine *Engine, name string) {
	t.Helper()
	note, err := engine.CreateNote(name)
	require.NoError(t, err)
	require.NoError(t, note.Close())
}

func TestOnlyARunningEngineKeepsItsNotes(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	running, ended := &Engine{pid: os.Getpid()}, &Engine{pid: math.MaxInt32}
	leave(t, running, "kept")
	leave(t, running, "of an earlier process")
	leave(t, ended, "left")
	require.NoError(t, os.Chtimes(running.notePath("of an earlier process"), time.Time{}, time.Unix(1, 0)))

	SweepNotes()
	assert.Equal(t, []string{"kept"}, slices.Collect(maps.Keys(running.Notes())))
	assert.Empty(t, ended.Notes())

	require.NoError(t, running.RemoveNote("kept"))
	assert.NoDirExists(t, notesFolder())
}

func TestAFolderThatOthersMayWriteToIsNotUsed(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	engine := &Engine{pid: os.Getpid()}
	leave(t, engine, "planted")
	require.NoError(t, os.Chmod(notesFolder(), 0o777))

	_, err := engine.CreateNote("own")
	require.ErrorContains(t, err, "not a private folder")
	require.Error(t, engine.RemoveNote("planted"))
	assert.Empty(t, engine.Notes())
}
