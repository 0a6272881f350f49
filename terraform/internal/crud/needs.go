package crud

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

var resourcesFor = map[int]string{
	1: "the v1 resources, such as `influxdb_v1_database`",
	2: "the resources without a version in their name, such as `influxdb_bucket`",
	3: "the v3 resources, such as `influxdb_v3_database`",
}

// Suits refuses a server of another generation or edition. One that does not name itself gets the benefit of the doubt.
func (k *kind[C, M]) Suits(server influx.Server) error {
	wanted := k.generation.Major
	switch {
	case server.Major == 0:
		return nil
	case wanted != 0 && server.Major != wanted:
		return fmt.Errorf("`%s` needs InfluxDB %d, but `url` names %s: use %s, or a second provider for the other server",
			k.TypeName(), wanted, server, resourcesFor[server.Major])
	case k.Needs != nil:
		return k.Needs(server)
	}
	return nil
}

func (k *kind[C, M]) asksFirst() bool { return k.generation.AskFirst || k.Needs != nil }

// demanding lists the attributes that get a new value which not every server takes.
func (k *kind[C, M]) demanding(prior, wanted object.Fields) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(k.NeedsFor)), func(name string) bool {
		return !wanted.Given(name) || prior.Given(name) && object.Equal(wanted[name], prior[name])
	})
}

func (k *kind[C, M]) suitsAttributes(server influx.Server, names []string) error {
	for _, name := range names {
		if err := k.NeedsFor[name](server); err != nil {
			return report.Invalid(name, "%w", err)
		}
	}
	return nil
}

// planNeeds passes if the server cannot say what it is, since the same run may create it or its credentials.
func (o *operation[C, M]) planNeeds(ctx context.Context, d draft, ofKind bool) error {
	names := slices.DeleteFunc(o.demanding(d.prior, d.plan), func(name string) bool { return d.config[name].IsNull() })
	if !o.connected() || !ofKind && len(names) == 0 {
		return nil
	}
	server, _ := o.connection.Transport.IdentifyIfUp(ctx)
	if err := o.Suits(server); err != nil || server.Build == "" {
		return err
	}
	return o.suitsAttributes(server, names)
}

// planNeedsNew also guards the apply, before which both engines plan again.
func (o *operation[C, M]) planNeedsNew(ctx context.Context) error {
	if o.NeedsNew == nil || !o.connected() {
		return nil
	}
	server, _ := o.connection.Transport.IdentifyIfUp(ctx)
	return o.NeedsNew(server)
}

func (o *operation[C, M]) checkNeeds(ctx context.Context, prior, plan object.Fields) error {
	names := o.demanding(prior, plan)
	if len(names) == 0 || !o.connected() {
		return nil
	}
	server, err := o.connection.Transport.Identify(ctx)
	if err != nil {
		return err
	}
	return cmp.Or(o.Suits(server), o.suitsAttributes(server, names))
}
