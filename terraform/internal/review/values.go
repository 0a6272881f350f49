package review

import (
	"maps"
	"reflect"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// proposalOf gives a Change's values their types. What does not fit its type is unknown.
func proposalOf(engine dialect.Engine, kind crud.Kind, change Change) crud.Proposal {
	p := crud.Proposal{
		Action:       change.Action,
		Engine:       engine,
		Prior:        object.Of(object.Typed(engine.Word, kind.Type(), change.Before)),
		Sends:        func(attribute string) bool { return change.sends(engine, attribute) },
		Final:        dialect.IsTerraform(engine) && !change.Supposed,
		Private:      change.Private,
		CreatesFirst: change.CreatesFirst,
		Incidental:   change.Incidental,
	}
	if change.Action == rules.Delete && change.After != nil && p.Prior.True(rules.ForceDestroy) {
		// A deletion has no plan of its own, so consent that the program has withdrawn is taken out of its state.
		wanted := change.After[engine.Word(rules.ForceDestroy)]
		p.Prior[rules.ForceDestroy] = object.Typed(engine.Word, tftypes.Bool, wanted)
	}
	if change.Action == rules.Keep || change.Action == rules.Delete {
		return p
	}
	p.Config = object.Of(object.Typed(engine.Word, kind.Type(), change.After))
	for name, value := range p.Config {
		// Terraform shows the planned state, in which the provider has filled in some attributes.
		attr := kind.Attrs()[name]
		computed := attr.Volatile
		if change.Omitted != nil {
			computed = change.omits(kind, name)
		}
		// An update keeps a reference that would replace, so the stored one says nothing of what the program names.
		kept := change.Action == rules.Update && attr.Replace && attr.Ref.Kind != ""
		if !kind.Takes(name) || p.Final && computed && (!value.IsKnown() || kept) {
			p.Config.Clear(name)
			continue
		}
		if hasSecret(change.After[engine.Word(name)]) {
			p.Secret = append(p.Secret, name)
		}
		if change.Action != rules.Create && !value.IsFullyKnown() && change.Unchanged != nil && change.Unchanged(name) {
			p.Unchanged = append(p.Unchanged, name)
		}
	}
	return p
}

// omits is never sure of a block, since a plan does not show one that is dynamic.
func (c Change) omits(kind crud.Kind, name string) bool {
	return c.Omitted != nil && kind.Has(name) && c.Omitted(name)
}

// sends goes by the plan alone, for a value that no server shows. Leaving it out keeps the server's.
func (c Change) sends(engine dialect.Engine, attribute string) bool {
	before, after := c.Before[engine.Word(attribute)], c.After[engine.Word(attribute)]
	if c.Unchanged != nil {
		return after != nil && !c.Unchanged(attribute)
	}
	return after != nil && !reflect.DeepEqual(before, after)
}

func hasSecret(value any) bool {
	switch value := value.(type) {
	case Secret:
		return true
	case []any:
		return slices.ContainsFunc(value, hasSecret)
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(value)), hasSecret)
	}
	return false
}

// hiddenIn lists what the server shows of the attributes that a plan hides.
func hiddenIn(stored, live object.Fields) (secrets []string) {
	for name, value := range stored {
		if !value.IsFullyKnown() {
			secrets = append(secrets, live.Strings(name)...)
		}
	}
	return secrets
}
