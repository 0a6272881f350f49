package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/provider"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/settings"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/v2kind"
)

// server is where one Provider's resources are checked.
type server struct {
	*crud.Connection
	// id tells it from the other providers' servers. run is shared with those of the same address.
	id  string
	run *rules.Run
	// identify makes the first request, which a plan without changes never needs.
	identify func() (influx.Server, error)
	access   func() (influxv2.Access, error)
	// guessed tells that the plan does not say where the provider points, so that its state must prove it.
	guessed bool
	proven  atomic.Bool
}

var (
	namingSettings = []string{"url", "profile", "account_id", "cluster_id"}
	accessSettings = []string{"token", "username", "password", "client_key", "headers"}
)

// connectAll makes no request.
func (r *review) connectAll(ctx context.Context) map[*Provider]*server {
	servers, runs, catalog := map[*Provider]*server{}, map[string]*rules.Run{}, provider.Catalog()
	for i, p := range r.plan.Providers {
		s := r.connect(ctx, p, catalog)
		if runs[s.address()] == nil {
			runs[s.address()] = &rules.Run{}
		}
		s.id, s.run = strconv.Itoa(i), runs[s.address()]
		servers[p] = s
	}
	// Each run may look among all, as it finds nothing new in itself.
	all := slices.Collect(maps.Values(runs))
	for _, run := range all {
		run.Elsewhere = all
	}
	return servers
}

func (r *review) connect(ctx context.Context, p *Provider, catalog []crud.Kind) *server {
	s := &server{Connection: &crud.Connection{Kinds: catalog, ReadOnly: true}}
	s.Overlooks = s.overlooks
	in, guessed, err := r.settingsOf(ctx, p)
	resolved, invalid := settings.Resolve(in, os.Getenv)
	err = cmp.Or(err, invalid)
	if err != nil {
		s.identify = func() (influx.Server, error) {
			return influx.Server{}, fmt.Errorf("the provider %q cannot be reached: %w", p.Name, err)
		}
		return s
	}
	if org := p.Settings["org"]; org == (Unknown{}) || org == (Secret{}) || p.Settings == nil {
		resolved.Org = settings.Org{} // The environment's may not be the provider's.
	}
	r.hide(resolved.Secrets()...)
	s.Transport, s.guessed = influx.NewTransport(resolved, r.request.UserAgent), guessed
	s.identify = sync.OnceValues(func() (influx.Server, error) { return s.Transport.IdentifyGeneration(ctx) })
	s.access = sync.OnceValues(func() (influxv2.Access, error) {
		client, err := v2kind.Generation.Client(s.Connection)
		if err != nil {
			return influxv2.Access{}, err
		}
		return client.OwnAccess(ctx)
	})
	return s
}

// settingsOf joins the plan's settings and the command's, so that neither's credentials go to the other's server.
func (r *review) settingsOf(ctx context.Context, p *Provider) (in settings.Input, guessed bool, err error) {
	config := object.Typed(r.plan.Engine.Word, provider.ConfigType(ctx), p.Settings)
	hides := func(names []string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return !object.Of(config)[name].IsFullyKnown() })
	}
	own, given, sole := provider.InputOf(ctx, config), r.request.Settings, len(r.plan.Providers) == 1
	switch {
	case sole && cmp.Or(given.URL, given.Profile, given.AccountID) != "":
		own.URL, own.Profile = "", ""
		return overlaid(own, given), false, nil
	case p.Settings == nil || hides(namingSettings):
		given.Org = cmp.Or(given.Org, own.Org)
		if cmp.Or(given.URL, given.Profile, addressOf(given)) == "" {
			return given, true, errNoAddress
		}
		return given, true, nil
	case addressOf(given) == addressOf(own) || sole && addressOf(given) == "":
		return overlaid(own, given), false, nil
	case hides(accessSettings):
		return own, false, fmt.Errorf("the plan hides its credentials. "+
			"Run again with `--url` %q and credentials for that server", own.URL)
	}
	return overlaid(own, settings.Input{RequestTimeout: given.RequestTimeout, MaxRetries: given.MaxRetries}), false, nil
}

var errNoAddress = errors.New("the plan does not show its address. " +
	"Name the server and its credentials in the environment, or with `--url` and the other options")

// addressOf is empty if neither the input nor the environment names a server.
func addressOf(in settings.Input) string {
	resolved, _ := settings.Resolve(in, os.Getenv)
	if resolved.URL == nil {
		return ""
	}
	return resolved.Address()
}

func overlaid(base, top settings.Input) settings.Input {
	if cmp.Or(top.Token, top.Username, top.Profile) == "" {
		top.Token, top.Username, top.Password = base.Token, base.Username, cmp.Or(top.Password, base.Password)
	}
	if cmp.Or(top.URL, top.Profile) == "" {
		top.URL, top.Profile = base.URL, base.Profile
	}
	top.Org = cmp.Or(top.Org, base.Org)
	top.AccountID, top.ClusterID = cmp.Or(top.AccountID, base.AccountID), cmp.Or(top.ClusterID, base.ClusterID)
	top.CACertificate = cmp.Or(top.CACertificate, base.CACertificate)
	top.InsecureSkipVerify = top.InsecureSkipVerify || base.InsecureSkipVerify
	top.ClientCertificate = cmp.Or(top.ClientCertificate, base.ClientCertificate)
	top.ClientKey = cmp.Or(top.ClientKey, base.ClientKey)
	top.RequestTimeout = cmp.Or(top.RequestTimeout, base.RequestTimeout)
	top.MaxRetries = cmp.Or(top.MaxRetries, base.MaxRetries)
	headers := map[string]string{}
	maps.Copy(headers, base.Headers)
	maps.Copy(headers, top.Headers)
	top.Headers = headers
	return top
}

// address is empty if the settings are of no use.
func (s *server) address() string {
	if s.Transport == nil {
		return ""
	}
	return s.Transport.Settings.Address()
}

// serves refuses a server that is away, or of another generation.
func (s *server) serves(kind crud.Kind) error {
	identity, err := s.identify()
	if err == nil {
		err = kind.Suits(identity)
	}
	if err == nil && kind.Major() != identity.Major {
		err = errors.New("the server has another API: " +
			"only Cloud Dedicated's resources go with `--account-id`, and they need it")
	}
	return err
}

var errWhichServer = errors.New("the plan does not say which server its provider uses, " +
	"and its state does not prove that it is this one. If the plan has one provider, name the server with `--url`. " +
	"Under Pulumi, `--show-sames` adds the providers to the preview; Terraform shows only constant settings")

// serverOf looks for the object where Terraform no longer tells the provider,
// as for a resource that left the configuration.
func (r *review) serverOf(ctx context.Context, it *item) (*server, error) {
	if it.Provider != nil {
		return r.servers[it.Provider], nil
	}
	var holder *server
	var doubt error
	for _, p := range r.plan.Providers {
		s := r.servers[p]
		if _, err := s.identify(); err != nil {
			doubt = err
		} else if s.serves(it.kind) == nil && (holder == nil || holder.address() != s.address()) {
			switch _, err := it.kind.Reader(s.Connection, crud.Probe).Fetch(ctx, it.proposal.Prior.Text("id")); {
			case err == nil && it.kind.Is(crud.HasServerID):
				return s, nil
			case err == nil && holder != nil:
				return nil, errors.New("the plan does not say which provider it has, " +
					"and the servers of several hold such an object")
			case err == nil:
				holder = s
			case !errors.Is(err, influx.ErrNotFound):
				doubt = err
			}
		}
	}
	if holder == nil || doubt != nil {
		return nil, fmt.Errorf("the plan does not say which provider it has, and %w",
			cmp.Or(doubt, errors.New("no server in the plan holds it")))
	}
	return holder, nil
}

// overlooks says why a listing may lack objects of an organization, since InfluxDB 2 leaves out what may not be read.
func (s *server) overlooks(kind crud.Kind, orgID string) error {
	if kind.Major() != v2kind.Generation.Major {
		return nil
	}
	access, err := s.access()
	if err != nil {
		return err
	}
	for _, resourceType := range kind.Needs().ToList {
		if !access.ReadsAll(resourceType, orgID) {
			return fmt.Errorf("the credentials may not read all %s, or cannot tell that they may", resourceType)
		}
	}
	return nil
}
