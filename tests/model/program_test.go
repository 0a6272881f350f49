package model

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
)

// role is what an object is to the promises. An object depends only on those of an earlier role.
type role int

const (
	// container is an organization or a database.
	container role = iota
	// store is a bucket, a retention policy or a table. Points are written there.
	store
	token
)

// days is a retention. Zero stands for an object that has none.
type days int

const forever days = math.MaxInt32

var retentions = []days{5, 20, 90, forever}

func (d days) String() string {
	if d == forever {
		return "forever"
	}
	return fmt.Sprintf("%dd", int(d))
}

func (d days) seconds() int64 { return int64(d%forever) * 86400 }

func daysOfSeconds(seconds int64) days {
	if seconds == 0 {
		return forever
	}
	return days(seconds / 86400)
}

func daysOfText(text string) days {
	if text == forever.String() {
		return forever
	}
	count, _ := strconv.Atoi(strings.TrimSuffix(text, "d"))
	return days(count)
}

// kind is what the model knows of a resource type. It takes none of it from the provider's catalogue, which is under test.
type kind struct {
	name, pulumiType string
	role             role
	// parent is the attribute that names the container.
	parent  string
	expires bool
	// givesIDs tells that the server identifies objects by an ID. They have a description, and can be renamed in place.
	givesIDs bool
	fixed    acctest.Values
}

var (
	v1Database    = &kind{name: "v1_database", pulumiType: "v1/database:Database", role: container}
	v1Policy      = &kind{name: "v1_retention_policy", pulumiType: "v1/retentionPolicy:RetentionPolicy", role: store, parent: "database", expires: true}
	organization  = &kind{name: "organization", pulumiType: "index/organization:Organization", role: container, givesIDs: true}
	bucket        = &kind{name: "bucket", pulumiType: "index/bucket:Bucket", role: store, parent: "org_id", expires: true, givesIDs: true}
	authorization = &kind{name: "authorization", pulumiType: "index/authorization:Authorization", role: token, parent: "org_id", givesIDs: true}
	v3Database    = &kind{name: "v3_database", pulumiType: "v3/database:Database", role: container, expires: true}
	v3Token       = &kind{name: "v3_token", pulumiType: "v3/token:Token", role: token}
	v3Table       = &kind{
		name: "v3_table", pulumiType: "v3/table:Table", role: store, parent: "database",
		fixed: acctest.Values{"tags": []string{"host"}, "fields": map[string]string{"value": "float64"}},
	}

	kinds = []*kind{v1Database, v1Policy, organization, bucket, authorization, v3Database, v3Table, v3Token}
)

// resource is one declaration of the program.
type resource struct {
	kind *kind
	// label is the logical name. alias, an earlier one, and importID stay in the program until state has the label.
	label, alias, importID string

	parent            *resource
	name, description string
	retention         days
	forceDestroy      bool
	// action is what an authorization may do to its bucket.
	action string
	bucket *resource
}

// inputs asks the engine for the value of each reference to another resource's attribute.
func (r *resource) inputs(refer func(to *resource, attribute string) any) acctest.Values {
	inputs := acctest.With(acctest.Values{"name": r.name}, r.kind.fixed)
	if r.kind.givesIDs {
		inputs["description"] = r.description
	}
	if r.kind.expires {
		inputs["retention"] = r.retention.String()
	}
	if r.forceDestroy {
		inputs["force_destroy"] = true
	}
	if r.parent != nil && r.kind.givesIDs {
		inputs[r.kind.parent] = refer(r.parent, "id")
	} else if r.parent != nil {
		inputs[r.kind.parent] = refer(r.parent, "name")
	}
	if r.bucket != nil {
		delete(inputs, "name")
		inputs[r.action+"_bucket_ids"] = []any{refer(r.bucket, "id")}
	}
	return inputs
}

func (r *resource) String() string {
	text := fmt.Sprint(r.kind.name, " ", r.label, " ", r.inputs(func(to *resource, attribute string) any { return to.label + "." + attribute }))
	if r.alias != "" {
		text += ", alias " + r.alias
	}
	if r.importID != "" {
		text += ", import " + r.importID
	}
	return text
}

// program is in order of dependency.
type program []*resource

func (p program) with(r *resource) program {
	p = append(p, r)
	slices.SortStableFunc(p, func(a, b *resource) int { return int(a.kind.role - b.kind.role) })
	return p
}

// without also drops what refers to the resource.
func (p program) without(gone *resource) program {
	return slices.DeleteFunc(p, func(r *resource) bool {
		return r == gone || r.parent == gone || r.bucket != nil && (r.bucket == gone || r.bucket.parent == gone)
	})
}

func (p program) of(wanted role) program {
	return where(p, func(r *resource) bool { return r.kind.role == wanted })
}

// declaring is the resource that a state entry belongs to, or nil if the engine is to delete it.
func (p program) declaring(e entry) *resource {
	return find(p, func(r *resource) bool { return !e.pendingDelete && (e.label == r.label || e.label == r.alias) })
}

func where[S ~[]T, T any](all S, keep func(T) bool) S {
	return slices.DeleteFunc(slices.Clone(all), func(one T) bool { return !keep(one) })
}

// find returns the zero value if nothing matches.
func find[S ~[]T, T any](all S, matches func(T) bool) (found T) {
	if at := slices.IndexFunc(all, matches); at >= 0 {
		return all[at]
	}
	return found
}
