package storage

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/v2kind"
)

type organizationModel struct {
	ID          types.String `tfsdk:"id"`
	Name        types.String `tfsdk:"name"`
	Description types.String `tfsdk:"description"`
	CreatedAt   types.String `tfsdk:"created_at"`
	UpdatedAt   types.String `tfsdk:"updated_at"`
}

func (m *organizationModel) fromAPI(o influxv2.Organization) {
	m.ID = types.StringValue(o.ID)
	m.Name = types.StringValue(o.Name)
	m.Description = types.StringValue(o.Description)
	m.CreatedAt, m.UpdatedAt = attrs.Time(o.CreatedAt), attrs.Time(o.UpdatedAt)
}

func (m *organizationModel) body() influxv2.OrganizationBody {
	return influxv2.OrganizationBody{Name: m.Name.ValueString(), Description: m.Description.ValueString()}
}

func organizationSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "An organization of InfluxDB 2, which owns buckets, tokens, tasks and every other " +
			"object except users. Unless `force_destroy` is set, deleting it is refused while it has an object that " +
			"the same run does not delete, or any of its buckets holds points.\n\n" +
			"Import by ID or by name.",
		Attributes: map[string]schema.Attribute{
			"id": v2kind.ID(),
			"name": attrs.Required(
				"The organization's name, unique on the server and case-sensitive. Renaming keeps the ID, "+
					"but clients that use the old name must switch to the new one.",
				attrs.NotBlank,
			),
			"description": v2kind.Description(),
			"created_at":  v2kind.CreatedAt(),
			"updated_at":  v2kind.UpdatedAt(),
		},
	}
}

func organization() crud.Kind {
	return v2kind.Define(crud.Spec[*influxv2.Client, organizationModel]{
		Name:             "organization",
		Schema:           organizationSchema,
		TerraformVersion: 1,
		Key:              []string{"name"},
		Attrs: crud.Attrs{
			"updated_at": {Volatile: true},
			"name":       {AutoName: true},
		},
		Data: crud.Data[*influxv2.Client, organizationModel]{
			What:      "the organization",
			Stores:    organizationStores,
			Unmanaged: organizationWritings,
		},
		Credential: crud.Credential[*influxv2.Client, organizationModel]{
			Role: func(ctx context.Context, c *influxv2.Client, m organizationModel) (string, error) {
				own, err := c.RunsIn(ctx, m.ID.ValueString())
				if own {
					return "the organization of the token that the provider runs with", nil
				}
				return "", err
			},
		},
		Needs: crud.Needs{
			ToCreate: v2kind.NotOnCloud(
				"`url` names InfluxDB Cloud, whose API cannot create organizations: look up or import the one that the " +
					"token belongs to",
			),
			ToList: []string{"orgs"},
		},
		FastPath: true,
		Plan: func(ctx context.Context, _ *influxv2.Client, change *crud.Change[organizationModel]) error {
			if from, to := change.Prior.Name, change.Plan.Name; !change.Creating && attrs.Given(to) && !to.Equal(from) {
				report.Warn(ctx, "name-changes", "Renaming an organization",
					"Clients and scripts that use the old name %s will fail until they use %s, or the ID, which stays.", from, to)
			}
			return nil
		},
		Create: func(ctx context.Context, c *influxv2.Client, m *organizationModel) error {
			o, err := c.CreateOrganization(ctx, m.body())
			m.fromAPI(o)
			return err
		},
		Read: func(ctx context.Context, c *influxv2.Client, m *organizationModel, _ crud.Reason) error {
			o, err := c.Organizations().Get(ctx, m.ID.ValueString())
			m.fromAPI(o)
			return err
		},
		Update: func(ctx context.Context, c *influxv2.Client, _ organizationModel, m *organizationModel) error {
			o, err := c.Organizations().Patch(ctx, m.ID.ValueString(), m.body())
			m.fromAPI(o)
			return err
		},
		Delete: func(ctx context.Context, c *influxv2.Client, m organizationModel) error {
			return c.DeleteOrganization(ctx, m.ID.ValueString())
		},
		Import: findOrganization,
		List: func(ctx context.Context, c *influxv2.Client, l *crud.Listing[organizationModel]) error {
			orgs, err := c.OrganizationsNamed(ctx, l.Filter("name"))
			for _, o := range orgs {
				l.Add(o.Name).Model.fromAPI(o)
			}
			return err
		},
		Lookup: lookup.Spec{
			Plural: "organizations", Required: []string{"name"},
			One: "Finds an organization of InfluxDB 2 by its name.",
			All: "Lists the organizations of InfluxDB 2.",
		},
	})
}

func organizationStores(ctx context.Context, c *influxv2.Client, m organizationModel) ([]rules.Store, error) {
	if _, err := c.Organizations().Get(ctx, m.ID.ValueString()); err != nil {
		return nil, err
	}
	buckets, complete, err := c.ListBuckets(ctx, m.ID.ValueString())
	if err == nil && !complete {
		err = errors.New("the provider's credentials may not read all of its buckets")
	}
	return v2kind.BucketStores(c, "the organization", buckets), err
}

// organizationWritings are what people have written in the web UI, and cannot reach without the organization.
func organizationWritings(ctx context.Context, c *influxv2.Client, m organizationModel) ([]rules.Profile, error) {
	writings, err := c.Writings(ctx, m.ID.ValueString())
	profiles := make([]rules.Profile, len(writings))
	for i, writing := range writings {
		profiles[i] = rules.Profile{
			Object:  rules.Object{Kind: writing.Kind, ID: writing.ID},
			Subject: fmt.Sprintf("the %s %q", writing.Kind, writing.Name),
		}
	}
	return profiles, err
}

// findOrganization takes an ID or a name. A name may look like an ID, so an unknown ID is tried as a name.
func findOrganization(ctx context.Context, c *influxv2.Client, text string) (string, error) {
	if influxv2.IsID(text) {
		if o, err := c.Organizations().Get(ctx, text); !errors.Is(err, influx.ErrNotFound) {
			return o.ID, err
		}
	}
	orgs, err := c.OrganizationsNamed(ctx, text)
	if err != nil {
		return "", err
	}
	if text == "" || len(orgs) != 1 {
		return "", report.Fail(rules.NothingFound,
			"no organization that the provider's credentials may read has the ID or name %q", text)
	}
	return orgs[0].ID, nil
}
