package model

import (
	"regexp"
	"slices"
)

// remedy is a way out that an error names, and what a user does on reading it.
type remedy struct {
	phrase *regexp.Regexp
	follow func(h *history, c *command, id string)
}

var remedies = []remedy{
	{regexp.MustCompile(`run once with INFLUXDB_FORCE_DESTROY=(\S+) `), func(_ *history, c *command, id string) { c.consent = append(c.consent, id) }},
	{regexp.MustCompile(`already exists, with the ID ([^\s.]+)\.`), func(h *history, _ *command, id string) { h.resolveTakenName(id) }},
	{regexp.MustCompile(`is "(\w+)", but that is taken`), func(h *history, _ *command, name string) { h.chooseAnotherName(name) }},
	{regexp.MustCompile(`Take the old one out of state`), func(h *history, _ *command, _ string) { h.forget(h.isHeldTwice) }},
	{regexp.MustCompile(`take that out of state`), func(h *history, _ *command, _ string) {
		h.forget(func(e entry) bool { return e.kind.role == container })
	}},
	{regexp.MustCompile(`[:,] refresh\b`), func(_ *history, c *command, _ string) { c.refresh = true }},
	// These are the engine's own. The import has been dropped by then.
	{regexp.MustCompile(`previously-imported resources|the object to import does not exist`), func(*history, *command, string) {}},
	// Pulumi cannot force the replacement of a resource that the same run's refresh has dropped. The next run creates it.
	{regexp.MustCompile(`Target '\S+' could not be found in the stack`), func(*history, *command, string) {}},
}

// remedyFor is nil if the error names none.
func (h *history) remedyFor(failure string) func(*command) {
	for _, r := range remedies {
		if match := r.phrase.FindStringSubmatch(failure); match != nil {
			return func(c *command) { r.follow(h, c, match[len(match)-1]) }
		}
	}
	return nil
}

// resolveTakenName gives an alias after a rename, and otherwise imports the object or chooses another name.
func (h *history) resolveTakenName(id string) {
	taken := find(h.now.objects, func(o object) bool { return o.id == id })
	r := find(h.program, func(r *resource) bool { return r.kind == taken.kind && r.name == taken.name })
	if r == nil {
		// The same run went on to delete the object.
		return
	}
	_, stored := h.now.entry(r)
	old := find(h.now.state, func(e entry) bool { return e.key == taken.key && !e.pendingDelete && h.program.declaring(e) == nil })
	switch {
	case stored:
		r.name = h.word("n")
	case old.kind != nil:
		r.alias = old.label
	default:
		h.setImport(r, id)
	}
	h.step("follow the remedy: %s", r)
}

func (h *history) chooseAnotherName(taken string) {
	if r := find(h.program, func(r *resource) bool { return r.name == taken }); r != nil {
		r.name = h.word("n")
		h.step("follow the remedy: %s", r)
	}
}

func (h *history) isHeldTwice(e entry) bool {
	return slices.ContainsFunc(h.program, func(r *resource) bool { return r.kind == e.kind && h.now.idOf(r) == e.id })
}

// forget takes out of state those that the error can mean, of the resources that have left the program.
func (h *history) forget(meant func(entry) bool) {
	for _, e := range h.now.state {
		if h.program.declaring(e) == nil && meant(e) {
			h.engine.forget(e)
			h.step("follow the remedy: take %s out of state", e.label)
		}
	}
	h.now.state = h.engine.state()
}
