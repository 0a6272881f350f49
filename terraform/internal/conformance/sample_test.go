package conformance

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"
)

// A sample is the file NAME.sample.yaml beside a kind's NAME.go. Its texts may hold:
//
//	${name}         a name that is unique to the object, and ${other} a second one
//	${id}           the object's ID once it exists, and ${self.token} any other attribute
//	${org}          the ID of an organization of InfluxDB 2, ${org_name} its name, and ${cluster} the path of Cloud Dedicated's cluster
//	${secret}       a text that no message or log may show
//	${bucket.id}    an attribute of another kind's sample, which is made first; ${bucket#2.id} is of a second one
type sample struct {
	Kind string
	// Server is a key of editions.
	Server string
	// Config is the least that the kind needs. More adds what makes its create longer, and Edit is a harmless update.
	Config, More, Edit values
	// Needs changes the samples that this one refers to.
	Needs map[string]values
	// Requests is how many a new connection takes to plan and create Config, to read it, and to plan and apply Edit.
	Requests string

	// Listed asks the server for a text in which each object shows Mark, which is ${name} by default.
	Listed questions
	Mark   string
	// Shown asks for all that the server holds of the one object. It is Listed by default.
	Shown questions

	// Imports are the texts besides its ID that import the object.
	Imports texts

	// Inputs give each input, nested ones too, a value other than Config's. Unsent says why one has none. Exempt are
	// `force_destroy`, `label_ids`, write-only twins, and what Config gives to an attribute that replaces the object.
	Inputs []input
	Unsent map[string]string
	// Foreign says why an input named like an ID has no Ref.
	Foreign map[string]string
	// Rejected is a replacement that only the server can tell from a good one.
	Rejected values
	// Point stores a point in an object with Data, and Points asks for those stored, with their "time". Both are
	// left out where the API cannot look, and always assumes some.
	Point, Points questions
	// Own, for a kind with a Credential.Role, changes Config and gives the Settings of a provider that rests on the object. Revoke is
	// an update that would end its access.
	Own struct{ Set, Settings, Revoke values }
	// Client, for a credential, uses it. Loses are updates that delete or expire a Point that is five days old, for a kind
	// that can do so other than by a retention of its own.
	Client client
	Loses  []values

	// Permanent is set where the server cannot delete the object, and Overwrites where it cannot tell that it exists already.
	Permanent, Overwrites bool
	// Unreadable is set where the API cannot read the object, so that neither a refresh nor an import learns what it is.
	Unreadable bool
	// Unrecoverable is the error's phrase where the server offers no way to find the object after a lost reply.
	Unrecoverable string
}

// An input is a change to a sample's Config, in which null removes an attribute.
type input struct {
	Set values
	// Shows is what Shown holds with the change and lacks without, in compact JSON. By default it is the new values.
	Shows texts
	// Hidden is set where the server never shows a value. Secrets, and a Shows that is written out, are then looked for
	// in the requests that it accepted.
	Hidden bool
	// Stays is set where taking the change back is not meant to undo it.
	Stays bool
	// Refused is the error's phrase where only a new object takes the change.
	Refused string
	// Server is set if the change needs another edition.
	Server string
}

// questions are put to the server by a client that shares no code with the provider. Each is one of:
//
//	GET path    POST path body    INFLUXQL statement    FLUX organization query    SQL database query    PLUGINS
//
// A question that ends in " => path" keeps only that part of a JSON answer. The path is one of gjson.
type questions = texts

// texts are a list, or one text alone.
type texts []string

func (t *texts) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*t = texts{node.Value}
		return nil
	}
	return node.Decode((*[]string)(t))
}

// loadSamples finds the samples by kind.
var loadSamples = sync.OnceValues(func() (map[string]*sample, error) {
	samples, internal := map[string]*sample{}, os.DirFS("..")
	return samples, fs.WalkDir(internal, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".sample.yaml") {
			return err
		}
		text, err := fs.ReadFile(internal, path)
		if err != nil {
			return err
		}
		s, decoder := &sample{Mark: "${name}"}, yaml.NewDecoder(bytes.NewReader(text))
		decoder.KnownFields(true)
		switch err := decoder.Decode(s); {
		case err != nil:
			return fmt.Errorf("%s: %w", path, err)
		case samples[s.Kind] != nil:
			return fmt.Errorf("%s is a second sample of %s", path, s.Kind)
		case editions[s.Server] == nil:
			return fmt.Errorf("%s names the unknown server %q", path, s.Server)
		}
		if s.Shown == nil {
			s.Shown = s.Listed
		}
		samples[s.Kind] = s
		return nil
	})
})
