package inventory

import "github.com/seriesops/pulumi-influxdb/terraform/internal/inventory"

// These functions name each field, so that the internal types can grow and the public ones stay as they are.

func internalRequest(r Request) inventory.Request {
	return inventory.Request{
		Settings:  internalSettings(r.Settings),
		UserAgent: r.UserAgent,
		Org:       r.Org,
		Types:     r.Types,
		Progress:  r.Progress,
	}
}

func internalSettings(s Settings) inventory.Settings {
	return inventory.Settings{
		URL:                s.URL,
		Token:              s.Token,
		Username:           s.Username,
		Password:           s.Password,
		Profile:            s.Profile,
		Org:                s.Org,
		CACertificate:      s.CACertificate,
		ClientCertificate:  s.ClientCertificate,
		ClientKey:          s.ClientKey,
		InsecureSkipVerify: s.InsecureSkipVerify,
		Headers:            s.Headers,
		RequestTimeout:     s.RequestTimeout,
		MaxRetries:         s.MaxRetries,
		AccountID:          s.AccountID,
		ClusterID:          s.ClusterID,
	}
}

func publicInventory(found inventory.Inventory) Inventory {
	public := Inventory{Server: found.Server}
	for _, listing := range found.Listings {
		public.Listings = append(public.Listings, publicListing(listing))
	}
	return public
}

func publicListing(listing inventory.Listing) Listing {
	public := Listing{Type: listing.Type, Gaps: listing.Gaps}
	for _, o := range listing.Objects {
		public.Objects = append(public.Objects, Object{ID: o.ID, Name: o.Name, Parent: o.Parent, Skip: o.Skip})
	}
	return public
}
