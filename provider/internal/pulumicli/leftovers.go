package pulumicli

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/seriesops/pulumi-influxdb/terraform/shim"
)

// A Leftover is an object that has been replaced, and still waits for its delete. Its secrets are decrypted.
type Leftover struct {
	ID              string
	Inputs, Outputs *structpb.Struct
}

// IDsOf lists the objects that the state has for a resource: the one that it manages, and its leftovers.
func (s *Stack) IDsOf(urn string) (managed string, leftovers []string) {
	for _, e := range s.Entries {
		switch {
		case e.URN != urn:
		case e.Delete:
			leftovers = append(leftovers, e.ID)
		default:
			managed = e.ID
		}
	}
	return managed, leftovers
}

// Leftovers has the engine decrypt the state, and returns a resource's leftovers, newest first.
func (s *Stack) Leftovers(ctx context.Context, engine *shim.Host, urn string) (all []Leftover, err error) {
	var export struct {
		Deployment struct {
			Resources []struct {
				Leftover
				URN    string
				Delete bool
			}
		}
	}
	text, err := exportOf(ctx, engine, s.Stack, "--show-secrets")
	if err == nil {
		err = json.Unmarshal(text, &export)
	}
	for _, r := range export.Deployment.Resources {
		if err == nil && r.URN == urn && r.Delete {
			err = errors.Join(unwrapSecrets(r.Inputs), unwrapSecrets(r.Outputs))
			all = append(all, r.Leftover)
		}
	}
	// A token's ID grows with time.
	slices.SortFunc(all, func(a, b Leftover) int { return strings.Compare(b.ID, a.ID) })
	return all, err
}

// unwrapSecrets gives each secret the form in which it reaches a provider. An export has its value as a JSON text.
func unwrapSecrets(object *structpb.Struct) (err error) {
	fields := object.GetFields()
	if fields[resource.SigKey].GetStringValue() == resource.SecretSig {
		plaintext := fields["plaintext"].GetStringValue()
		delete(fields, "plaintext")
		fields["value"] = &structpb.Value{}
		if fields["value"].UnmarshalJSON([]byte(plaintext)) != nil {
			return errors.New("a secret of the state is not decrypted") // The parser's error would quote it.
		}
	}
	for _, value := range fields {
		err = errors.Join(err, unwrapSecretsIn(value))
	}
	return err
}

func unwrapSecretsIn(value *structpb.Value) error {
	err := unwrapSecrets(value.GetStructValue())
	for _, element := range value.GetListValue().GetValues() {
		err = errors.Join(err, unwrapSecretsIn(element))
	}
	return err
}
