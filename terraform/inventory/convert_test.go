package inventory

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/inventory"
)

// The public values here name no fields, so a change to a released type stops them from compiling.

func TestEveryFieldOfARequestIsPassedOn(t *testing.T) {
	headers, retries, heard := map[string]string{"a": "b"}, new(int64(3)), ""
	settings := Settings{
		"url", "token", "username", "password", "profile", "default org", "ca", "certificate", "key",
		true, headers, "1s", retries, "account", "cluster",
	}
	got := internalRequest(Request{settings, "agent", "org", []string{"type"}, func(text string) { heard = text }})
	got.Progress("progress")
	assert.Equal(t, "progress", heard)
	got.Progress = nil
	assert.Equal(t, inventory.Request{
		Settings: inventory.Settings{
			URL: "url", Token: "token", Username: "username", Password: "password", Profile: "profile",
			Org: "default org", CACertificate: "ca", ClientCertificate: "certificate", ClientKey: "key",
			InsecureSkipVerify: true, Headers: headers, RequestTimeout: "1s", MaxRetries: retries,
			AccountID: "account", ClusterID: "cluster",
		},
		UserAgent: "agent", Org: "org", Types: []string{"type"},
	}, got)
}

func TestEveryFieldOfAnInventoryIsFilled(t *testing.T) {
	objects := []inventory.Object{{ID: "id", Name: "name", Parent: "parent", Skip: "skip"}}
	listings := []inventory.Listing{{Type: "type", Objects: objects, Gaps: []string{"gap"}}}
	want := Inventory{"server", []Listing{{"type", []Object{{"id", "name", "parent", "skip"}}, []string{"gap"}}}}
	assert.Equal(t, want, publicInventory(inventory.Inventory{Server: "server", Listings: listings}))
}
