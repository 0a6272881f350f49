package acctest

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// Stage is one version of a program.
type Stage struct {
	Config string
	// Action is what the plan must do to the resource. It defaults to a create in the first stage and an update later.
	Action plancheck.ResourceActionType
	// Before, if set, runs first, to make drift.
	Before func(state Attributes)
	// Check asks the server what it holds.
	Check func(state Attributes)
	// Also holds further checks of the state, such as those of lookups.
	Also []resource.TestCheckFunc
}

// Lifecycle is the test that every resource has: each stage with an empty second plan, import, deletion by hand and
// recreation, and destroy.
type Lifecycle struct {
	Address string
	Stages  []Stage
	// Unreadable names the attributes that an import cannot recover.
	Unreadable []string
	// DeleteByHand removes the object behind the provider's back.
	DeleteByHand func(state Attributes)
	// Exists asks the server whether the object is there.
	Exists func(state Attributes) bool
}

// Run goes through the life cycle on the server.
func (l Lifecycle) Run(t *testing.T, s *testserver.Server) {
	t.Helper()
	var state Attributes
	step := func(stage Stage) resource.TestStep {
		check := Then(l.Address, func(current Attributes) {
			state = current
			assert.True(t, l.Exists(state), "%s is not on the server", l.Address)
			stage.Check(state)
		})
		return resource.TestStep{
			PreConfig: func() {
				if stage.Before != nil {
					stage.Before(state)
				}
			},
			Config:           stage.Config,
			ConfigPlanChecks: Plans(l.Address, stage.Action),
			Check:            resource.ComposeAggregateTestCheckFunc(append([]resource.TestCheckFunc{check}, stage.Also...)...),
		}
	}
	var steps []resource.TestStep
	for i, stage := range l.Stages {
		if stage.Action == "" && i == 0 {
			stage.Action = plancheck.ResourceActionCreate
		} else if stage.Action == "" {
			stage.Action = plancheck.ResourceActionUpdate
		}
		steps = append(steps, step(stage))
	}
	last := l.Stages[len(l.Stages)-1]
	Run(t, s, append(
		steps,
		resource.TestStep{
			ResourceName:            l.Address,
			ImportState:             true,
			ImportStateVerify:       true,
			ImportStateVerifyIgnore: l.Unreadable,
		},
		step(Stage{Config: last.Config, Action: plancheck.ResourceActionCreate, Before: l.DeleteByHand, Check: last.Check}),
	)...)
	assert.False(t, l.Exists(state), "%s is still on the server after destroy", l.Address)
}
