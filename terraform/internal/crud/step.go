package crud

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// step starts the description of an action for the rules. Prior is empty for a create.
func (o *operation[C, M]) step(ctx context.Context, action rules.Action, prior object.Fields) *rules.Step {
	spec := &o.spec
	return &rules.Step{
		Kind: rules.Kind{
			Name:          spec.Name,
			Key:           spec.Key,
			KeyedAmong:    o.keyedAmong(),
			ServerGivesID: o.Is(HasServerID),
			Bootstrap:     o.Is(Bootstrapping),
			Guarded:       o.Is(Guarded),
			IssuesToken:   spec.Attrs.Named(Token) != "",
			SignsIn:       spec.Attrs.Named(Password) != "",
			HoldsOthers:   spec.Links.DeletesWith != nil || o.Is(Rotating),
			Rotates:       o.Is(Rotating),
			Consumes:      o.Is(Consuming),
			AtMost:        spec.Needs.AtMost,
		},
		Action:   action,
		Engine:   o.engine,
		Holder:   o.holder(prior),
		Prior:    o.Profile(ctx, prior),
		Consent:  o.consent(prior, nil),
		Identity: o.private.Server,
		Server:   &server[C, M]{o: o, prior: prior},
	}
}

// plannedStep is the step of a create, an update or a replacement.
func (o *operation[C, M]) plannedStep(ctx context.Context, action rules.Action, d draft) *rules.Step {
	step := o.step(ctx, action, d.prior)
	step.Plan = o.planOf(ctx, action, d)
	step.Consent = o.consent(d.prior, d.plan)
	step.Needs = o.needsOf(action, d)
	step.Server = &server[C, M]{o: o, prior: d.prior, plan: d.plan, trusting: action != rules.Replace}
	return step
}

// dueStep is the step of a create or an update that is being applied.
func (o *operation[C, M]) dueStep(ctx context.Context, action rules.Action, prior, plan object.Fields) *rules.Step {
	d := draft{config: maps.Clone(plan), prior: prior, plan: plan}
	maps.DeleteFunc(d.config, func(_ string, value tftypes.Value) bool { return !value.IsKnown() })
	step := o.plannedStep(ctx, action, d)
	step.Due = true
	step.Server = &server[C, M]{o: o, prior: prior, plan: plan, trusting: true, waits: true}
	// The kind's own needs are checked with its first request.
	if !slices.ContainsFunc(step.Needs, func(need rules.Need) bool { return need.Attribute != "" }) {
		step.Needs = nil
	}
	return step
}

func (k *kind[C, M]) keyedAmong() string { return cmp.Or(k.spec.Credential.TokenKind, k.spec.Name) }

func (o *operation[C, M]) holder(held object.Fields) rules.Holder {
	return rules.Holder{
		ID:       cmp.Or(o.private.HolderID, o.call.Resource, o.spec.Name+" "+held.Text("id")),
		Resource: o.call.Resource,
	}
}

// forceDestroyAttribute has no default, so that imported and older state shows no change.
func forceDestroyAttribute(what string, holdsPoints bool) schema.Attribute {
	loses := "objects within it that the plan does not show"
	if holdsPoints {
		loses = "stored points, or " + loses
	}
	return schema.BoolAttribute{
		Optional: true,
		MarkdownDescription: "Allows deleting or replacing " + what + " even if that loses " + loses + ". " +
			"Off by default. Set it in one run and delete in the next, as it has no effect in the run that sets it.",
	}
}

// consent gathers what the user has said of losing points. Without a plan, as in a delete, each engine has its own way
// to tell that the program has dropped `force_destroy`.
func (o *operation[C, M]) consent(prior, plan object.Fields) rules.Consent {
	consent := rules.Consent{Stored: prior.True(rules.ForceDestroy)}
	switch {
	case plan != nil:
		consent.Withdrawn = !plan.True(rules.ForceDestroy)
	case o.private.Planned != nil && !o.private.Planned.Forced:
		consent.Withdrawn = true
	default:
		consent.Withdrawn = o.call.ConsentWithdrawn
	}
	if o.connected() {
		consent.Named = o.connection.Transport.Settings.ForceDestroy
	}
	return consent
}

// needsOf lists the demands of a new object, and of each attribute that the program gives a new value.
func (k *kind[C, M]) needsOf(action rules.Action, d draft) []rules.Need {
	var needs []rules.Need
	for _, name := range k.spec.Attrs.Where(func(attr Attr) bool { return attr.Needs != nil }) {
		isNew := !d.prior.Given(name) || !object.Equal(d.plan[name], d.prior[name])
		if isNew && d.plan.Given(name) && !d.config[name].IsNull() {
			needs = append(needs, rules.Need{Attribute: name, Check: k.spec.Attrs[name].Needs})
		}
	}
	if len(needs) > 0 || action == rules.Create && k.asksFirst() {
		needs = slices.Insert(needs, 0, rules.Need{Check: k.Suits})
	}
	if action != rules.Update && k.spec.Needs.ToCreate != nil {
		needs = append(needs, rules.Need{Check: k.spec.Needs.ToCreate})
	}
	return needs
}

func (k *kind[C, M]) planOf(ctx context.Context, action rules.Action, d draft) rules.Plan {
	profile := k.Profile(ctx, d.plan)
	if action == rules.Replace {
		// The plan still holds the old object's computed values, which the new one will not have.
		profile.Links = k.Profile(ctx, d.config).Links
	}
	if action != rules.Update {
		profile.ID = ""
		if !k.generation.GivesIDs && len(profile.Key) > 0 {
			profile.ID = idOf(profile.Key)
		}
	}
	var unseen []rules.Unseen
	for _, name := range slices.Sorted(maps.Keys(d.plan)) {
		if feeds := k.unseenIn(d, profile, name); feeds != 0 {
			unseen = append(unseen, rules.Unseen{
				Attribute: name,
				Secret:    slices.Contains(d.secret, name),
				Feeds:     feeds,
				Ref:       k.spec.Attrs.ref(name),
			})
		}
	}
	return rules.NewPlan(profile, unseen...)
}

// unseenIn tells what a draft cannot say for want of an attribute's value. Whatever the table of attributes does not
// explain may feed any of the kind's code.
func (k *kind[C, M]) unseenIn(d draft, profile rules.Profile, name string) rules.Parts {
	attr, inKey := k.spec.Attrs[name], slices.Contains(k.spec.Key, name)
	var feeds rules.Parts
	switch {
	case attr.Is == Retention:
		if _, err := k.retentionOf(d.plan, profile); err != nil {
			return rules.RetentionPart
		}
		return 0
	case attr.Is == Password || name == rules.ForceDestroy:
		return 0
	case d.plan[name].IsFullyKnown():
		// A secret that is as before, and that the server does not show, is planned as if it were left out.
		if slices.Contains(d.secret, name) && !attr.Harmless {
			return rules.EffectsPart
		}
		return 0
	case attr.Is == Status:
		return rules.StatusPart
	case d.config[name].IsNull() && !inKey:
		return 0
	case attr.Ref.Kind != "":
		feeds = rules.LinksPart
	case attr.Harmless:
		feeds = rules.ModelPart
	default:
		feeds = rules.ModelPart | rules.EffectsPart
	}
	if name == k.spec.Links.NestedIn {
		feeds |= rules.LinksPart
	}
	if inKey {
		feeds |= rules.KeyPart
	}
	return feeds
}
