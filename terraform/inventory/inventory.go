// Package inventory lists everything on a server that the provider can manage. It only reads.
//
// It is a released interface. So it has types of its own, and a field of the provider's becomes public only when it is
// added here.
package inventory

import (
	"context"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/inventory"
)

// Settings are the provider's own, as its documentation describes them.
// The environment fills their gaps as it does for the provider.
type Settings struct {
	URL                string
	Token              string
	Username           string
	Password           string
	Profile            string
	Org                string
	CACertificate      string
	ClientCertificate  string
	ClientKey          string
	InsecureSkipVerify bool
	Headers            map[string]string
	RequestTimeout     string
	MaxRetries         *int64
	AccountID          string
	ClusterID          string
}

// Request says what to list. Errors name settings by their Terraform names, in backticks.
type Request struct {
	Settings  Settings
	UserAgent string
	// Org, if set, is the name or ID of the one InfluxDB 2 organization to list.
	Org string
	// Types, if set, are the resource types to list, such as "influxdb_bucket".
	Types []string
	// Progress, if set, hears of each type as its listing begins.
	Progress func(resourceType string)
}

// Inventory is what a server holds.
type Inventory struct {
	// Server names the version and edition.
	Server   string
	Listings []Listing
}

// Listing is the objects of one resource type.
type Listing struct {
	Type    string
	Objects []Object
	// Gaps say why objects may be missing. Only a listing without any is complete.
	Gaps []string
}

// Object is one thing to import.
type Object struct {
	// ID is what import takes.
	ID   string
	Name string
	// Parent is the name of the organization or database that holds the object, if there is one.
	Parent string
	// Skip, if set, says why the object must not be managed.
	Skip string
}

// Types lists the resource types that can be listed on some server.
func Types() []string { return inventory.Types() }

// Take lists the server. A listing that fails becomes a gap; only a server that cannot be used at all is an error.
func Take(ctx context.Context, request Request) (Inventory, error) {
	found, err := inventory.Take(ctx, internalRequest(request))
	return publicInventory(found), err
}
