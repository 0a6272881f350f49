package check

import "github.com/seriesops/pulumi-influxdb/terraform/shim/review"

// moment is when a run deletes an object.
type moment int

const (
	never moment = iota
	// beforeSuccessor is for a replacement that deletes first.
	beforeSuccessor
	// withDependency is for what depends on such a replacement, and is deleted before it.
	withDependency
	atTheEnd
)

func (o operation) moment() moment {
	switch {
	case !o.deletes():
		return never
	case o.Op == "delete" || o.OldState.Delete:
		return atTheEnd
	case o.action == review.Replace && len(o.ReplaceReasons)+len(o.DiffReasons) > 0:
		return beforeSuccessor
	}
	return withDependency
}

// deletions has the moments at which each resource loses an object.
type deletions map[deletion]bool

type deletion struct {
	urn    string
	moment moment
}

func deletionsOf(operations []operation) deletions {
	all := deletions{}
	for _, o := range operations {
		if o.deletes() {
			all[deletion{o.storedObject().urn, o.moment()}] = true
		}
	}
	return all
}

// cover tells whether the option deletedWith spares the provider a deletion. The engine looks for the other resource
// among those that it is deleting at that moment, and never counts one that starts a replacement by deleting.
func (d deletions) cover(o operation) bool {
	return o.moment() != beforeSuccessor && d[deletion{o.OldState.DeletedWith, o.moment()}]
}
