package crud

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/caller"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// Orgs is set for a generation that has organizations. The provider's `org` then stands in for an attribute whose Ref
// has DefaultOrg.
type Orgs[C any] struct {
	// Kind is the organizations' own, and Attribute the one that says whose an object is.
	Kind, Attribute string
	IsID            func(text string) bool
	// Named returns influx.ErrNotFound if there is no such organization.
	Named func(client C, ctx context.Context, name string) (id string, err error)
}

// orgNamed is the run's topic for the IDs that a name has had. An empty one is yet to be made.
type orgNamed string

var errOrgComing = errors.New("this run has not made it yet")

// defaulted is the attribute that the provider's `org` fills, or empty.
func (k *kind[C, M]) defaulted() string {
	if attribute := k.generation.Orgs.Attribute; k.spec.Attrs[attribute].Ref.DefaultOrg {
		return attribute
	}
	return ""
}

func (k *kind[C, M]) takesDefault(config object.Fields) bool {
	return k.defaulted() != "" && config[k.defaulted()].IsNull()
}

// noteOrgName lets the resources that depend on an organization find it by the name that this run gives it.
func (o *operation[C, M]) noteOrgName(held object.Fields) {
	if o.spec.Name == o.generation.Orgs.Kind && held.Given("name") {
		o.run().Note(orgNamed(held.Text("name")), held.Text("id"))
	}
}

// DefaultOrg is the ID that the provider's `org` stands for. It asks at most once in a run, and not at all for an ID.
func (g *Generation[C]) DefaultOrg(ctx context.Context, connection *Connection) (string, error) {
	client, err := g.Client(connection)
	if err != nil {
		return "", err
	}
	attribute, org := g.Orgs.Attribute, connection.Transport.Settings.Org
	if org.Text == "" {
		return "", report.Invalid(attribute, "is missing: set it, or give the provider a default with `org` or INFLUXDB_ORG")
	}
	if g.Orgs.IsID(org.Text) {
		return org.Text, nil
	}
	defer connection.turns.Take("default org")()
	run := cmp.Or(caller.Of(ctx).Run, &connection.run)
	if noted := run.Notes(orgNamed(org.Text)); len(noted) > 0 {
		if id := noted[len(noted)-1].(string); id != "" { // Only IDs are filed there.
			return id, nil
		}
		// A namesake on the server is the one that this run replaces.
		return "", report.Refuse(rules.MissingReference, attribute, "%s, but %w: make this resource depend on it",
			rules.LeftOut(org), errOrgComing)
	}
	id, err := g.Orgs.Named(client, deciding(ctx), org.Text)
	switch {
	case errors.Is(err, influx.ErrNotFound):
		return "", report.Refuse(rules.MissingReference, attribute,
			"%s, but %w: correct that, give the ID instead, or create the `%s` first and make this resource depend on it",
			rules.LeftOut(org), rules.ErrNoSuchOrg, rules.TypePrefix+g.Orgs.Kind)
	case err != nil:
		return "", report.Refuse(rules.RequestFailed, attribute,
			"%s, and looking up its ID failed: %s. If the credentials may not read organizations, give the ID instead",
			rules.LeftOut(org), err.Error())
	}
	run.Note(orgNamed(org.Text), id)
	connection.seen.Store(rules.Object{Kind: g.Orgs.Kind, ID: id}, sighting{Found: rules.Found{Name: org.Text}})
	return id, nil
}

// storedOrg describes the default of an object that stays where it is. It is nil while there are no settings.
func (o *operation[C, M]) storedOrg(held object.Fields) *rules.DefaultOrg {
	attribute := o.defaulted()
	if attribute == "" || !o.connected() {
		return nil
	}
	setting, stored := o.connection.Transport.Settings.Org, held.Text(attribute)
	return &rules.DefaultOrg{
		Attribute:  attribute,
		Setting:    setting,
		ByID:       o.generation.Orgs.IsID(setting.Text),
		Stored:     stored,
		Planned:    stored,
		Remembered: stored != "" && o.private.Org == o.orgDigest(),
		Imported:   slices.Contains(o.private.Undeclared, attribute),
	}
}

// planOrg plans as if the program gave the default. It returns nil if the program gives the attribute itself.
func (o *operation[C, M]) planOrg(ctx context.Context, d draft) (*rules.DefaultOrg, error) {
	if !o.takesDefault(d.config) {
		return nil, nil
	}
	id, org := d.prior.Text(o.defaulted()), o.storedOrg(d.prior)
	if org != nil && !org.Remembered && !o.call.Comparing {
		var err error
		org.Planned, org.LookedUp, err = o.resolveOrg(ctx, *org)
		if err != nil {
			return nil, err
		}
		id = org.Planned
	}
	if len(d.prior) == 0 {
		id = cmp.Or(o.orgOfReplaced(ctx, org), id)
	}
	value := tftypes.NewValue(tftypes.String, tftypes.UnknownValue)
	if id != "" {
		value = tftypes.NewValue(tftypes.String, id)
	}
	d.config[o.defaulted()], d.plan[o.defaulted()] = value, value
	if len(o.ignoredForms(d)) > 0 {
		// The engine may have added a stored form to the program's, and the two would be refused as a conflict.
		return org, nil
	}
	return org, o.validate(report.Muted(ctx), o.revealing(d.config, d.config, nil))
}

// orgOfReplaced keeps a replacement that Pulumi forces, and so shows as a create, in the old object's organization.
// It is empty for a new resource, and wherever the setting may move an object.
func (o *operation[C, M]) orgOfReplaced(ctx context.Context, org *rules.DefaultOrg) string {
	if org == nil || org.Planned == "" || org.MayMove() || o.call.Stack == nil {
		return ""
	}
	stored, _ := once(&o.connection.answers, storedOrgs{o.run()}, func() (map[string]string, error) {
		resources, err := o.call.Stack(ctx)
		orgs := map[string]string{}
		for _, resource := range resources {
			orgs[resource.Name], _ = resource.State[o.engine.Word(o.defaulted())].(string)
		}
		return orgs, err
	})
	former := rules.Object{Kind: o.generation.Orgs.Kind, ID: stored[o.call.Resource]}
	if former.ID == "" || former.ID == org.Planned || o.run().Claimed(former, rules.Replaces, rules.Removes) {
		return ""
	}
	if _, err := o.connection.Fetch(ctx, former); errors.Is(err, influx.ErrNotFound) {
		return ""
	}
	return former.ID
}

// storedOrgs is the question of which organization each resource of a run's state is in.
type storedOrgs struct{ run *rules.Run }

// resolveOrg returns no ID if only the apply can tell. lookedUp is as in rules.DefaultOrg.
func (o *operation[C, M]) resolveOrg(ctx context.Context, org rules.DefaultOrg) (id string, lookedUp bool, err error) {
	// For a new object, the same run may yet create the server, or set it up so that the credentials work.
	mayWait := org.Stored == "" && org.Setting.Text != "" && !org.ByID
	if mayWait {
		server, up := o.connection.Transport.IdentifyIfUp(ctx)
		if err := o.Suits(server); err != nil || !up {
			return "", false, err
		}
	}
	id, err = o.generation.DefaultOrg(ctx, o.connection)
	switch {
	case err == nil || errors.Is(err, errOrgComing):
		return id, mayWait, nil
	case mayWait && !errors.Is(err, rules.ErrNoSuchOrg):
		return "", false, nil
	}
	return "", false, err
}

// fillOrg settles what the plan had to leave unknown.
func (o *operation[C, M]) fillOrg(ctx context.Context, config, plan object.Fields) error {
	if !o.takesDefault(config) || plan.Given(o.defaulted()) {
		return nil
	}
	id, err := o.generation.DefaultOrg(ctx, o.connection)
	if err == nil {
		plan[o.defaulted()] = tftypes.NewValue(tftypes.String, id)
	}
	return err
}

func (o *operation[C, M]) orgDigest() string {
	return rules.Digest(o.connection.Transport.Settings.Org.Text)
}

// rememberOrg spares later plans the request for a name's ID, for as long as the setting stays.
func (o *operation[C, M]) rememberOrg(ctx context.Context, omitted bool, held object.Fields) {
	if !omitted || o.defaulted() == "" {
		o.private.Org = ""
		return
	}
	if o.private.Org == o.orgDigest() {
		return
	}
	if id, err := o.generation.DefaultOrg(ctx, o.connection); err == nil && id == held.Text(o.defaulted()) {
		o.private.Org = o.orgDigest()
	}
}
