package model

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

const buckets, tokens = "/api/v2/buckets/", "/api/v2/authorizations/"

type object = testserver.Object

var retentions = map[string]int64{"forever": 0, "1d": 86400, "52w": 52 * 7 * 86400}

// slot is what the program says of one bucket and its token.
type slot struct {
	// bucket and token are the logical names.
	bucket, token       string
	hasBucket, hasToken bool

	name, description, retention string
	labels                       []string
	note, status, action         string
	// tokenID is the token that must stay, or empty if something has asked for a new one.
	tokenID string
}

func (w *world) program() string {
	resources := object{}
	for _, s := range w.slots {
		if s.hasBucket {
			resources[s.bucket] = object{"type": "influxdb:Bucket", "properties": object{
				"orgId": w.server.OrgID, "name": s.name, "description": s.description, "retention": s.retention, "labelIds": s.labels,
			}}
		}
		if s.hasBucket && s.hasToken {
			resources[s.token] = object{"type": "influxdb:Authorization", "properties": object{
				"orgId": w.server.OrgID, "description": s.note, "status": s.status, s.action + "BucketIds": []string{"${" + s.bucket + ".id}"},
			}}
		}
	}
	text, _ := json.Marshal(resources)
	return fmt.Sprintf("resources: %s\n", text)
}

func (w *world) edit(count int) {
	for range count {
		s, word := pick(w.random, w.slots...), w.word()
		pick(w.random,
			func() { s.hasBucket, s.tokenID = !s.hasBucket, "" },
			func() { s.hasToken, s.tokenID = !s.hasToken, "" },
			func() { s.action, s.tokenID = pick(w.random, "read", "write"), "" },
			func() { s.name = word },
			func() { s.description = pick(w.random, word, "") },
			func() { s.retention = pick(w.random, "forever", "1d", "52w") },
			func() { s.labels = pick(w.random, w.labels[:0], w.labels[:1], w.labels[1:], w.labels) },
			func() { s.note = pick(w.random, word, "") },
			func() { s.status = pick(w.random, "active", "inactive") },
		)()
		w.t.Logf("the program says %+v", *s)
	}
}

// existing is the ID of a resource that is both in state and on the server, or empty.
func (w *world) existing(name, path string) string {
	if !slices.Contains(w.stack.Names(), name) || w.server.Status(path+w.stack.ID(name)) != http.StatusOK {
		return ""
	}
	return w.stack.ID(name)
}

func (w *world) editByHand(count int) {
	send := func(method, path string, body any) {
		status, _ := w.server.Send(method, path, body)
		w.t.Logf("by hand: %s %s %v answered %d", method, path, body, status)
	}
	for range count {
		s, word, label := pick(w.random, w.slots...), w.word(), pick(w.random, w.labels...)
		bucket, token := w.existing(s.bucket, buckets), w.existing(s.token, tokens)
		ofBucket := pick(w.random,
			func() { w.writePoint(bucket) },
			func() { w.writePoint(bucket) },
			func() { send(http.MethodPatch, buckets+bucket, object{"name": word, "description": word}) },
			func() {
				send(http.MethodPatch, buckets+bucket, object{"retentionRules": []object{{"type": "expire", "everySeconds": 30 * 86400}}})
			},
			func() { send(http.MethodPost, buckets+bucket+"/labels", object{"labelID": label}) },
			func() { send(http.MethodDelete, buckets+bucket+"/labels/"+label, nil) },
			func() {
				send(http.MethodDelete, buckets+bucket, nil)
				delete(w.points, bucket)
				s.tokenID = ""
			})
		ofToken := pick(w.random,
			func() { send(http.MethodPatch, tokens+token, object{"status": "inactive", "description": word}) },
			func() {
				send(http.MethodDelete, tokens+token, nil)
				s.tokenID = ""
			})
		if onToken := w.random.IntN(4) == 0; onToken && token != "" {
			ofToken()
		} else if bucket != "" {
			ofBucket()
		}
	}
}
