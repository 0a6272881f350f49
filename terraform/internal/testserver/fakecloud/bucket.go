package fakecloud

import (
	"fmt"
	"math"
	"net/http"
	"reflect"
	"strings"
)

const (
	bucketsPath = "/api/v2/buckets"
	bucketPath  = bucketsPath + "/{bucketID}"
	schemasPath = bucketPath + "/schema/measurements"
	schemaPath  = schemasPath + "/{measurementID}"
)

func (c *Cloud) bucketRoutes() map[string]handler {
	return map[string]handler{
		"GET " + bucketsPath:   c.list("buckets", 20),
		"POST " + bucketsPath:  c.createBucket,
		"GET " + bucketPath:    c.read,
		"PATCH " + bucketPath:  c.patchBucket,
		"DELETE " + bucketPath: c.queueDeletion,
		"GET " + schemasPath:   c.list("measurementSchemas", math.MaxInt32),
		"POST " + schemasPath:  c.createSchema,
		"GET " + schemaPath:    c.read,
		"PATCH " + schemaPath:  c.patchSchema,
		"POST /api/v2/query":   c.findPoint,
	}
}

// LimitBuckets imitates the free plan, which allows only so many buckets of the user's.
func (c *Cloud) LimitBuckets(quota int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.quota = quota
}

// StorePoint makes every query of the bucket find a point.
func (c *Cloud) StorePoint(bucketID string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.withPoints[bucketID] = true
}

// DropBucket deletes a bucket with its schemas at once.
func (c *Cloud) DropBucket(id string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.remove(bucketsPath + "/" + id)
}

func expireAfter(seconds any) []object { return []object{{"type": "expire", "everySeconds": seconds}} }

// retentionOf drops the shard duration, which Cloud does not use.
func retentionOf(body object) []object {
	if rules, _ := body["retentionRules"].([]any); len(rules) > 0 {
		return expireAfter(rules[0].(object)["everySeconds"])
	}
	return expireAfter(30 * 86400)
}

func (c *Cloud) createBucket(r request) (int, any) {
	switch {
	case c.nameTaken(r):
		return http.StatusUnprocessableEntity, failure("conflict", fmt.Sprintf("bucket with name %s already exists", r.body["name"]))
	case c.quota > 0 && len(c.objects[bucketsPath]) > c.quota:
		return http.StatusForbidden, failure("forbidden", "one more bucket would exceed the quota")
	case r.body["schemaType"] == nil:
		r.body["schemaType"] = "implicit"
	}
	r.body["type"], r.body["retentionRules"] = "user", retentionOf(r.body)
	return http.StatusCreated, c.add(bucketsPath, r.body)
}

func (c *Cloud) patchBucket(r request) (int, any) {
	if r.body["retentionRules"] == nil {
		return http.StatusForbidden, failure("forbidden", "the request has no retention rules")
	}
	r.body["retentionRules"] = retentionOf(r.body)
	return c.patch("name", "description", "retentionRules")(r)
}

func (c *Cloud) findPoint(r request) (int, any) {
	for id := range c.withPoints {
		if strings.Contains(fmt.Sprint(r.body["query"]), id) {
			return http.StatusOK, ",result,table,_time\r\n,_result,0,2020-01-01T00:00:00Z\r\n"
		}
	}
	return http.StatusOK, "\r\n"
}

func (c *Cloud) createSchema(r request) (int, any) {
	switch bucket := c.find(bucketsPath + "/" + r.PathValue("bucketID")); {
	case bucket == nil:
		return http.StatusNotFound, failure("not found", "bucket not found")
	case bucket["schemaType"] != "explicit":
		return http.StatusBadRequest, failure("invalid", "the bucket's schema type is not explicit")
	case c.nameTaken(r):
		return http.StatusBadRequest, failure("conflict", "a schema of that name already exists")
	}
	r.body["orgID"], r.body["bucketID"] = c.OrgID, r.PathValue("bucketID")
	return http.StatusCreated, c.add(r.URL.Path, r.body)
}

// patchSchema takes the strictest reading of "columns can only be added": they can only be appended.
func (c *Cloud) patchSchema(r request) (int, any) {
	held, _ := c.find(r.URL.Path)["columns"].([]any)
	sent, _ := r.body["columns"].([]any)
	if held != nil && (len(sent) < len(held) || !reflect.DeepEqual(sent[:len(held)], held)) {
		return http.StatusBadRequest, failure("invalid", "columns can only be added")
	}
	return c.patch("columns")(r)
}
