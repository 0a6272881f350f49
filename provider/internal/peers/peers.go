// Package peers lets the providers of one run tell one another what the engine has shown them. Each is a process of its
// own, and is shown only its own resources. It writes a journal, which the others read when they need to know.
//
// A journal has URNs, IDs and the names of properties, which Pulumi's state has in clear too.
package peers

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"strconv"
	"sync"

	"github.com/seriesops/pulumi-influxdb/provider/internal/pulumicli"
	"github.com/seriesops/pulumi-influxdb/provider/internal/secrets"
	"github.com/seriesops/pulumi-influxdb/terraform/shim"
)

// Entry is one line of a journal. It has one of the fields.
type Entry struct {
	// Provider is the ID that the engine has given to the journal's provider.
	Provider string           `json:",omitempty"`
	Event    *pulumicli.Event `json:",omitempty"`
	Secret   *secrets.Source  `json:",omitempty"`
}

// Journal is this provider's own, with what it has read of the others. The zero value shares nothing.
type Journal struct {
	engine *shim.Host
	mutex  sync.Mutex
	own    *os.File
	// peers are by the names of their notes, which are their process IDs.
	peers map[string]*peer
}

type peer struct {
	// read is the number of bytes that the other fields account for.
	read     int64
	provider string
	progress pulumicli.Progress
	secrets  map[secrets.Source]bool
}

func ownName() string { return strconv.Itoa(os.Getpid()) }

// Open starts a journal, unless there is no engine or no temporary folder.
func Open(engine *shim.Host) *Journal {
	if engine == nil {
		return &Journal{}
	}
	shim.SweepNotes()
	own, err := engine.CreateNote(ownName())
	if err != nil {
		return &Journal{}
	}
	return &Journal{engine: engine, own: own}
}

// IsShared tells whether the providers can hear one another.
func (j *Journal) IsShared() bool {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return j.own != nil
}

// Close removes the journal.
func (j *Journal) Close() {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.close()
}

func (j *Journal) close() {
	if j.own == nil {
		return
	}
	_ = j.own.Close()
	_ = j.engine.RemoveNote(ownName()) // Otherwise the next run sweeps it.
	j.own = nil
}

// Add must come before the engine has the answer to the call that the entry is about.
func (j *Journal) Add(entry Entry) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.own == nil {
		return
	}
	// With a gap, the others would take a declared resource for a removed one.
	if err := json.NewEncoder(j.own).Encode(entry); err != nil {
		j.close()
	}
}

// IsSecret tells whether another provider has been given the property as a secret.
func (j *Journal) IsSecret(source secrets.Source) bool {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.catchUp()
	for _, p := range j.peers {
		if p.secrets[source] {
			return true
		}
	}
	return false
}

// Progress is how far the run has come with each of the other providers, by its ID.
func (j *Journal) Progress() map[string]pulumicli.Progress {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.catchUp()
	all := map[string]pulumicli.Progress{}
	for name, p := range j.peers {
		// `pulumi up` starts the providers twice, and one of the preview may have been killed.
		pid, err := strconv.Atoi(name)
		if err == nil && p.provider != "" && shim.IsRunning(pid) {
			all[p.provider] = p.progress.Clone()
		}
	}
	return all
}

// catchUp reads what is new in the other journals, and forgets those that are gone.
func (j *Journal) catchUp() {
	if j.engine == nil {
		return
	}
	current := map[string]*peer{}
	for name, path := range j.engine.Notes() {
		if name == ownName() {
			continue
		}
		p := j.peers[name]
		if p == nil {
			p = &peer{secrets: map[secrets.Source]bool{}}
		}
		if err := p.catchUp(path); err == nil {
			current[name] = p
		}
	}
	j.peers = current
}

func (p *peer) catchUp(path string) error {
	text, err := readFrom(path, p.read)
	if err != nil {
		return err
	}
	// The last line may be half written.
	text = text[:bytes.LastIndexByte(text, '\n')+1]
	for line := range bytes.Lines(text) {
		var entry Entry
		if err := json.Unmarshal(line, &entry); err != nil {
			return err
		}
		p.enter(entry)
	}
	p.read += int64(len(text))
	return nil
}

func (p *peer) enter(entry Entry) {
	switch {
	case entry.Event != nil:
		p.progress.Enter(*entry.Event)
	case entry.Secret != nil:
		p.secrets[*entry.Secret] = true
	case entry.Provider != "":
		p.provider = entry.Provider
	}
}

func readFrom(path string, offset int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if _, err := file.Seek(offset, io.SeekStart); err != nil {
		return nil, err
	}
	return io.ReadAll(file)
}
