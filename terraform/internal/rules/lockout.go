package rules

import (
	"context"
)

// Lockout: the step would take away what the provider's own credentials rest on.
const Lockout Code = "lockout"

// noLockout keeps the provider from deleting or deactivating its own access.
func noLockout(ctx context.Context, step *Step, _ *Run) ([]Finding, error) {
	if step.Incidental {
		return nil, nil
	}
	if !step.deletes() {
		deactivates, err := step.deactivates()
		if !deactivates {
			return nil, err
		}
	}
	role, err := step.Server.Role(ctx)
	if role == "" {
		return nil, err
	}
	return found(Finding{
		Code:    Lockout,
		Message: "this is " + role + ", so the provider would lock itself out",
		Remedy: "First give the provider other credentials (`token`, or `username` and `password`) " +
			"that do not depend on this object, or only remove the resource from state",
	})
}

// deactivates tells whether the step is an update that switches a credential off.
func (s *Step) deactivates() (bool, error) {
	if s.Action != Update || s.Prior.Inactive {
		return false, nil
	}
	return s.Plan.Inactive()
}
