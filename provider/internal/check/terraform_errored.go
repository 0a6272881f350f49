package check

import (
	"maps"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/shim/review"
)

// A plan that ends with an error holds neither the error nor the change that met it. It does hold the state and the
// configuration, so the change is among those that are missing.

type terraformValues struct {
	Root terraformStateModule `json:"root_module"`
}

type terraformStateModule struct {
	Resources []terraformStored
	Children  []terraformStateModule `json:"child_modules"`
}

type terraformStored struct {
	terraformResource
	Deposed   string `json:"deposed_key"`
	Values    map[string]any
	Sensitive any `json:"sensitive_values"`
}

// appendAll adds the resources of a module, and of those within it.
func (m terraformStateModule) appendAll(stored []terraformStored) []terraformStored {
	stored = append(stored, m.Resources...)
	for _, child := range m.Children {
		stored = child.appendAll(stored)
	}
	return stored
}

// recoverChanges adds a change for each stored resource that has none, and a finding for each that is only configured.
func (r *terraformReader) recoverChanges(t terraformPlan) {
	type instance struct{ address, deposed string }
	shown, met := map[instance]bool{}, map[string]bool{}
	for _, c := range t.ResourceChanges {
		shown[instance{c.Address, c.Deposed}] = true
		met[blockOf(c.Address)] = true
	}
	destroys := slices.ContainsFunc(t.ResourceChanges, r.isOfDestroy)
	for _, stored := range t.Prior.Values.Root.appendAll(nil) {
		met[blockOf(stored.Address)] = true
		if !shown[instance{stored.Address, stored.Deposed}] {
			r.addMissing(stored, destroys)
		}
	}
	r.Missed = map[string]string{}
	for _, address := range slices.Sorted(maps.Keys(r.blocks)) {
		if block := r.blocks[address]; !destroys && !met[address] && block.Mode == "managed" && isOurs(block.Type) {
			r.notChecked(review.PlanFailed, address, review.Unplanned)
			r.Missed[block.Type] = address
		}
	}
}

// isOfDestroy recognises a destroy, as any other plan gives a reason for deleting what is still configured.
func (r *terraformReader) isOfDestroy(c terraformChange) bool {
	_, configured := r.blocks[blockOf(c.Address)]
	deletes := slices.Equal(c.Change.Actions, []string{"delete"})
	return configured && deletes && c.Mode == "managed" && c.Deposed == "" && c.Reason == ""
}

func (r *terraformReader) addMissing(stored terraformStored, destroys bool) {
	c := terraformChange{terraformResource: stored.terraformResource}
	c.Change.Actions = []string{"delete"}
	c.Change.Before, c.Change.BeforeSensitive = stored.Values, stored.Sensitive
	block, configured := r.blocks[blockOf(stored.Address)]
	supposed := configured && !destroys && stored.Deposed == ""
	if supposed {
		c.Change.Actions = []string{"update"}
		c.Change.After, c.Change.AfterSensitive = block.inputs(stored.Values), stored.Sensitive
	}
	r.add(c, supposed)
}

// inputs takes whatever is not a constant to be as before.
func (b terraformBlock) inputs(stored map[string]any) map[string]any {
	inputs := map[string]any{}
	for name, expression := range b.Expressions {
		inputs[name] = stored[name]
		if constant, isConstant := constantOf(expression); isConstant {
			inputs[name] = constant
		}
	}
	return inputs
}
