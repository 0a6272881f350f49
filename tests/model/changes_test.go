package model

import "slices"

// change makes one edit of the program or the server. Each candidate tells whether it found something to work on.
func (h *history) change() {
	candidates := []func() bool{
		h.add, h.remove, h.editRetention, h.editRetention, h.editName, h.editDescription, h.editForceDestroy, h.editForceDestroy,
		h.renameWithAlias, h.renameWithoutAlias, h.renameAndImport, h.importStore,
		h.write, h.write, h.editByHand, h.deleteByHand, h.driftThenEdit,
	}
	for done := false; !done; {
		done = pick(h, candidates)()
	}
}

// draft is nil if the program has nothing for the resource to refer to.
func (h *history) draft(k *kind) *resource {
	r := &resource{kind: k, label: h.word("r"), name: h.word("n"), description: h.word("d"), retention: pick(h, retentions), action: "read"}
	r.forceDestroy = k.role != token && h.oneIn(4)
	if k.parent != "" {
		r.parent = pick(h, h.program.of(container))
	}
	if k == authorization {
		if r.bucket = pick(h, h.program.of(store)); r.bucket == nil {
			return nil
		}
	}
	if k.parent != "" && r.parent == nil {
		return nil
	}
	return r
}

// declare keeps to one container, as InfluxDB 3 Core holds five databases, and failures leave some behind.
func (h *history) declare(k *kind) bool {
	r := h.draft(k)
	if r == nil || k.role == container && len(h.program.of(container)) > 0 {
		return false
	}
	h.program = h.program.with(r)
	h.step("add %s", r)
	return true
}

func (h *history) add() bool { return h.declare(pick(h, h.server.kinds())) }

func (h *history) remove() bool {
	r := pick(h, h.program)
	if r == nil || r.kind.role == container && h.oneIn(2) {
		return false
	}
	h.program = h.program.without(r)
	h.step("remove %s, and what refers to it", r.label)
	return true
}

func (h *history) edit(what string, suits func(*resource) bool, change func(*resource)) bool {
	r := pick(h, where(h.program, suits))
	if r != nil {
		change(r)
		h.step("%s: %s", what, r)
	}
	return r != nil
}

func (h *history) otherRetention(present days) days {
	return pick(h, where(retentions, func(d days) bool { return d != present }))
}

func (h *history) editRetention() bool {
	return h.edit("edit the retention", func(r *resource) bool { return r.kind.expires }, func(r *resource) { r.retention = h.otherRetention(r.retention) })
}

// editName replaces all but the objects that have an ID.
func (h *history) editName() bool {
	return h.edit("edit the name or action", func(*resource) bool { return true }, func(r *resource) {
		r.name, r.action = h.word("n"), map[string]string{"read": "write", "write": "read"}[r.action]
	})
}

func (h *history) editDescription() bool {
	return h.edit("edit the description", func(r *resource) bool { return r.kind.givesIDs }, func(r *resource) { r.description = h.word("d") })
}

func (h *history) editForceDestroy() bool {
	return h.edit("edit force_destroy", func(r *resource) bool { return r.kind.role != token }, func(r *resource) { r.forceDestroy = !r.forceDestroy })
}

// isSettled tells that state has the resource under its present label.
func (h *history) isSettled(r *resource) bool {
	e, stored := h.now.entry(r)
	return stored && e.label == r.label && !e.pendingCreate
}

func (h *history) renameWithAlias() bool {
	return h.edit("rename with an alias", h.isSettled, func(r *resource) { r.label, r.alias = h.word("r"), r.label })
}

func (h *history) renameWithoutAlias() bool {
	return h.edit("rename without an alias", h.isSettled, func(r *resource) { r.label = h.word("r") })
}

func (h *history) renameAndImport() bool {
	importable := func(r *resource) bool { return h.isSettled(r) && h.now.idOf(r) != "" }
	return h.edit("rename and import", importable, func(r *resource) {
		id := h.now.idOf(r)
		r.label = h.word("r")
		h.setImport(r, id)
	})
}

func (h *history) setImport(r *resource, id string) {
	r.importID, h.valueless[key{r.kind, id}] = id, true
}

// importStore makes a store by hand, with a point, and usually declares it.
func (h *history) importStore() bool {
	r := h.draft(h.server.kinds()[store])
	if r == nil {
		return false
	}
	parent, exists := h.now.objectOf(r.parent)
	if !exists {
		return false
	}
	h.server.createStore(parent, r.name)
	h.look()
	made := find(h.now.objects, func(o object) bool { return o.name == r.name })
	h.step("by hand: create %s", made.key)
	h.writeTo(made)
	if !h.oneIn(4) {
		h.setImport(r, made.id)
		h.program = h.program.with(r)
		h.step("add %s", r)
	}
	return true
}

func (h *history) write() bool {
	o := pick(h, where(h.now.objects, func(o object) bool { return o.kind.role == store }))
	if o.kind != nil {
		h.writeTo(o)
	}
	return o.kind != nil
}

func (h *history) writeTo(o object) {
	h.server.writePoint(o)
	h.now.points[o.key]++
	h.step("write a point to %s", o.key)
}

func (h *history) changeByHand(o object) {
	h.server.change(o)
	h.now.objects[slices.IndexFunc(h.now.objects, func(other object) bool { return other.key == o.key })] = o
	h.step("by hand: change %s to %s", o.key, o.details())
}

func (h *history) editByHand() bool {
	o := pick(h, where(h.now.objects, func(o object) bool { return o.kind.expires || o.kind.givesIDs }))
	if o.kind == nil {
		return false
	}
	if o.kind.expires {
		o.retention = h.otherRetention(o.retention)
	}
	if o.kind.givesIDs {
		o.description = h.word("d")
	}
	if o.kind.givesIDs && o.kind.role != token && h.oneIn(2) {
		o.name = h.word("n")
	}
	h.changeByHand(o)
	return true
}

// driftThenEdit puts together two steps that chance would seldom aim at one retention.
func (h *history) driftThenEdit() bool {
	return h.edit("edit the retention", func(r *resource) bool { return r.kind.expires && h.now.idOf(r) != "" }, func(r *resource) {
		o, _ := h.now.objectOf(r)
		o.retention, r.retention = forever, h.otherRetention(r.retention)
		h.changeByHand(o)
	})
}

func (h *history) deleteByHand() bool {
	o := pick(h, h.now.objects)
	if o.kind == nil {
		return false
	}
	h.server.remove(o)
	h.step("by hand: delete %s", o.key)
	h.look()
	h.tidy()
	return true
}
