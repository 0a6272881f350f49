package middleware

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/seriesops/pulumi-influxdb/provider/internal/names"
	"github.com/seriesops/pulumi-influxdb/provider/internal/peers"
	"github.com/seriesops/pulumi-influxdb/provider/internal/secrets"
)

// seenObjects knows which inputs are secret of the objects that a run has come to, for the resources that name them
// later. The engine shows a provider none that --target leaves out. Of another provider's, that one's journal tells.
type seenObjects struct {
	journal *peers.Journal
	// ids holds the ID of each object, and marked a secrets.Source for each secret input.
	ids, marked sync.Map
	// defaultOrg is the standing of the name of the provider's `org`.
	defaultOrg secrets.Standing
	// orgNameIsSecret tells that the provider's `org` is a secret, and no ID.
	orgNameIsSecret bool
	// whole tells that the run shows all resources to some provider, so that an unseen object is none of them.
	whole bool
}

var serverID = regexp.MustCompile(`^[0-9a-f]{16}$`)

func (s *seenObjects) configure(request *rpc.ConfigureRequest) {
	// A provider that the program declares is likely to have others beside it, whose release may keep no journal.
	isDefault := request.GetName() == "default" || strings.HasPrefix(request.GetName(), "default_")
	s.whole = isDefault && s.journal.IsShared() && !engineOptions().LeavesOut()
	org := request.GetArgs().GetFields()["org"]
	s.orgNameIsSecret = secrets.IsSecret(org) && !serverID.MatchString(secrets.Revealed(org).GetStringValue())
	s.defaultOrg = secrets.Public
	if secrets.IsSecret(org) || !s.whole && serverID.MatchString(org.GetStringValue()) {
		s.defaultOrg = secrets.Unseen
	}
}

func (s *seenObjects) note(id string, inputs *structpb.Struct) {
	if id == "" {
		return
	}
	for name, value := range inputs.GetFields() {
		if secrets.HoldsSecret(value) {
			s.mark(secrets.Source{ID: id, Property: name})
		}
	}
	s.ids.Store(id, true)
}

// noteOrg learns the ID of a default organization with a secret name, since other resources may be given that ID.
func (s *seenObjects) noteOrg(token string, inputs, outputs *structpb.Struct) {
	id := outputs.GetFields()["orgId"].GetStringValue()
	isDefault := inputs.GetFields()["orgId"] == nil && attrsOf(token)["org_id"].Ref.DefaultOrg
	if s.orgNameIsSecret && isDefault && serverID.MatchString(id) {
		s.mark(secrets.Source{ID: id, Property: "name"})
	}
}

func (s *seenObjects) mark(source secrets.Source) {
	if _, told := s.marked.Swap(source, true); !told {
		s.journal.Add(peers.Entry{Secret: &source})
	}
}

func (s *seenObjects) standing(source secrets.Source) secrets.Standing {
	if _, marked := s.marked.Load(source); marked {
		return secrets.Secret
	}
	if _, seen := s.ids.Load(source.ID); seen || source.ID == plugin.UnknownStringValue {
		return secrets.Public
	}
	if s.journal.IsSecret(source) {
		return secrets.Secret
	}
	return secrets.Unseen
}

// echoesOf finds a kind's echoes by the sources "input.attribute" of its derived outputs.
func (s *seenObjects) echoesOf(token string, inputs *structpb.Struct, state []*structpb.Struct) secrets.Echoes {
	echoes := secrets.Echoes{Earlier: append(slices.Clone(state), inputs)}
	attrs := attrsOf(token)
	for _, output := range slices.Sorted(maps.Keys(attrs)) {
		for _, source := range attrs[output].DerivedFrom {
			if ids, attribute, ofObjects := strings.Cut(source, "."); ofObjects {
				echoes.All = append(echoes.All, secrets.Echo{
					Output: names.Property(output), IDs: names.Property(ids), Property: names.Property(attribute),
				})
				break
			}
		}
	}
	echoes.Standing = func(outputs *structpb.Struct, source secrets.Source) secrets.Standing {
		isDefault := func(name string) bool {
			return inputs.GetFields()[name] == nil && outputs.GetFields()[name].GetStringValue() == source.ID
		}
		switch standing := s.standing(source); {
		case standing != secrets.Unseen:
			return standing
		case isDefault("orgId"):
			return s.defaultOrg
		// The default is the provider's own user, or one whose name is an input.
		case isDefault("userId") || s.whole:
			return secrets.Public
		}
		return secrets.Unseen
	}
	return echoes
}
