package workspace

import (
	"context"
	"net/http"
	"net/url"
	"strings"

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

type secretModel struct {
	ID    types.String `tfsdk:"id"`
	OrgID types.String `tfsdk:"org_id"`
	Key   types.String `tfsdk:"key"`
	Value types.String `tfsdk:"value"`
}

func (m *secretModel) identify(orgID, key string) {
	m.ID, m.OrgID, m.Key = types.StringValue(crud.JoinID(orgID, key)), types.StringValue(orgID), types.StringValue(key)
}

func secretSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A secret of an organization in InfluxDB 2, " +
			"which Flux reads with `secrets.get`. " +
			"Creating it never overwrites a key that exists.\n\n" +
			"Import by `orgID/key`. The stored value stays as it is until the program gives one.",
		Attributes: map[string]schema.Attribute{
			"id": attrs.Computed(
				"The organization's ID and the key, joined by a slash. Within the key, a slash is `%2F` and a percent sign `%25`.",
			),
			"org_id": v2kind.OrgID(),
			"key":    attrs.Required("The name that scripts ask for, unique in its organization.", attrs.NotBlank),
			"value": attrs.Secret(
				attrs.Optional("The text to store. It is needed to create the secret; left out later, the stored one stays. " +
					"The server never returns it, so a change made by hand goes unnoticed."),
			),
		},
	}
}

func secret() crud.Kind {
	return v2kind.Define(crud.Spec[*influxv2.Client, secretModel]{
		Name:             "secret",
		Schema:           secretSchema,
		TerraformVersion: 1,
		Key:              []string{"org_id", "key"},
		Attrs: crud.Attrs{
			"org_id": v2kind.InOrg,
			"key":    {Replace: true},
			"value":  {WriteOnly: true},
			"id":     {DerivedFrom: []string{"org_id", "key"}},
		},
		Needs:    crud.Needs{ToList: []string{"secrets"}},
		FastPath: true,
		Plan: func(_ context.Context, _ *influxv2.Client, change *crud.Change[secretModel]) error {
			return change.NeedsToCreate("value")
		},
		Create: func(ctx context.Context, c *influxv2.Client, m *secretModel) error {
			m.identify(m.OrgID.ValueString(), m.Key.ValueString())
			return c.CreateSecret(ctx, m.OrgID.ValueString(), m.Key.ValueString(), m.Value.ValueString())
		},
		Read: func(ctx context.Context, c *influxv2.Client, m *secretModel, _ crud.Reason) error {
			parts, err := crud.SplitID(m.ID.ValueString(), "orgID/key")
			if err != nil {
				return err
			}
			m.identify(parts[0], parts[1])
			exists, err := c.HasSecret(ctx, parts[0], parts[1])
			if err == nil && !exists {
				return influx.ErrNotFound
			}
			return err
		},
		Update: func(ctx context.Context, c *influxv2.Client, prior secretModel, m *secretModel) error {
			if m.Value.IsNull() || m.Value.Equal(prior.Value) {
				return nil
			}
			return c.SetSecret(ctx, m.OrgID.ValueString(), m.Key.ValueString(), m.Value.ValueString())
		},
		Delete: func(ctx context.Context, c *influxv2.Client, m secretModel) error {
			return c.DeleteSecret(ctx, m.OrgID.ValueString(), m.Key.ValueString())
		},
		Import: func(_ context.Context, _ *influxv2.Client, text string) (string, error) {
			// An organization's ID holds no slash, so the key's need no escaping here.
			orgID, key, _ := strings.Cut(text, "/")
			if !influxv2.IsID(orgID) || key == "" {
				return "", report.Fail(rules.InvalidInput, "give the organization's ID, a slash, and the key")
			}
			if unescaped, err := url.PathUnescape(key); err == nil {
				key = unescaped
			}
			return crud.JoinID(orgID, key), nil
		},
		List:           listSecrets,
		GenerateConfig: crud.Withholding[*influxv2.Client, secretModel]("value"),
		Lookup: lookup.Spec{
			Plural: "secrets", Required: []string{"org_id", "key"}, Filters: []string{"org_id"},
			One: "Confirms that a secret of InfluxDB 2 exists. The server never returns its value.",
			All: "Lists the keys of the secrets of InfluxDB 2. The server never returns their values.",
		},
	})
}

func listSecrets(ctx context.Context, c *influxv2.Client, l *crud.Listing[secretModel]) error {
	orgIDs, err := c.OrgIDs(ctx, l.Filter("org_id"))
	if err != nil {
		return err
	}
	for _, orgID := range orgIDs {
		keys, err := c.SecretKeys(ctx, orgID)
		if _, refused := influx.HasStatus(err, http.StatusUnauthorized); refused && len(orgIDs) > 1 {
			l.Incomplete("The provider's credentials may not read the secrets of the organization " + orgID)
		} else if err != nil {
			return err
		}
		for _, key := range keys {
			item := l.Add(key)
			item.Model.identify(orgID, key)
			if influxv2.IsEndpointSecret(key) {
				item.SkipAsPart("secret of a notification endpoint")
			}
		}
	}
	return nil
}
