package rules

import (
	"context"
	"fmt"
	"slices"
)

// keyIsTakenOnce foretells that the server will refuse the second of two steps that take one key. The later one in the
// plan is blamed, although an engine that works side by side may let it win.
func keyIsTakenOnce(_ context.Context, step *Step, run *Run) ([]Finding, error) {
	key, err := step.Plan.Key(run)
	if err != nil || len(key) == 0 {
		return nil, err
	}
	first, taken := run.firstTaker(step)
	if !taken || first.ID == step.Holder.ID {
		return nil, nil
	}
	last := len(key) - 1
	return found(Blame(KeyTaken, step.Kind.Key[last], "is %q, which the same run gives to %q", key[last], first.Resource).
		withRemedy("choose another for one of the two"))
}

// newKeys has the first resource that takes each key which it did not have.
type newKeys map[string]Holder

// newKeyOf is empty if the step keeps its key, or does not show one.
func newKeyOf(step *Step) string {
	key := step.Plan.profile.Key
	if len(key) == 0 || slices.Equal(key, step.Prior.Key) {
		return ""
	}
	return fmt.Sprintf("%s %q", step.Kind.KeyedAmong, key)
}

func (k *newKeys) enter(step *Step) {
	key := newKeyOf(step)
	if _, taken := (*k)[key]; taken || key == "" {
		return
	}
	if *k == nil {
		*k = newKeys{}
	}
	(*k)[key] = step.Holder
}

func (r *Run) firstTaker(step *Step) (first Holder, taken bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	first, taken = r.newKeys[newKeyOf(step)]
	return first, taken
}
