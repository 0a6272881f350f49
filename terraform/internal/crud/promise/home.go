package promise

import (
	"crypto/sha256"
	"fmt"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/settings"
)

// Home is the server that an object's state belongs to. It holds only digests, because Pulumi stores it unencrypted.
type Home struct {
	Address string `json:"a,omitempty"`
	// Marks are traits that stay with the server's data. Only those that both sides have are compared.
	Marks map[string]string `json:"m,omitempty"`
	// Host is a trait that a restart may change, so it counts only when the address has changed too.
	Host string `json:"h,omitempty"`
}

// NewHome digests a server's address and traits.
func NewHome(address string, traits influx.Traits) Home {
	home := Home{Address: Digest(address), Marks: map[string]string{}, Host: Digest(traits.Host)}
	for name, mark := range traits.Marks {
		home.Marks[name] = Digest(mark)
	}
	return home
}

// Digest is a short stand-in for a text.
func Digest(text string) string { return fmt.Sprintf("%.6x", sha256.Sum256([]byte(text))) }

// Likeness is how a server compares with an object's home.
type Likeness int

const (
	Same Likeness = iota
	// Unproven is a server at another address that shows no trait to compare.
	Unproven
	// Rebuilt is another server at the same address.
	Rebuilt
	Other
)

// Compare says what the server here is to the home.
func (h Home) Compare(here Home) Likeness {
	compared, differs := false, false
	for name, mark := range h.Marks {
		if other, shared := here.Marks[name]; shared {
			compared, differs = true, differs || other != mark
		}
	}
	switch moved := h.Address != here.Address; {
	case !moved && differs:
		return Rebuilt
	case !moved:
		return Same
	case !compared:
		return Unproven
	case differs || h.Host != here.Host:
		return Other
	}
	return Same
}

// NotHome refuses to work on a server that is not, or may not be, the object's home.
func NotHome(engine dialect.Engine, likeness Likeness, address string) error {
	if likeness == Unproven {
		return fmt.Errorf("its state was written for another `url`, and nothing shows that %s is the same server. If it is, refresh first: %s",
			address, dialect.RemediesOf(engine).Refresh)
	}
	return fmt.Errorf("its state belongs to another server than the one now at %s, so nothing there is changed or deleted. "+
		"Point the provider's `url` (or INFLUXDB_URL) back at the stack's own server. If this one is meant to take its place, "+
		"refresh once with %s=%s in the environment", address, settings.AcceptServerVariable, ShellWord(address))
}
