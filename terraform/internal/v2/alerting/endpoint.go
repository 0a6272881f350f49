package alerting

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/blueprint"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/v2kind"
)

type endpointModel struct {
	ID          types.String `tfsdk:"id"`
	OrgID       types.String `tfsdk:"org_id"`
	Name        types.String `tfsdk:"name"`
	Description types.String `tfsdk:"description"`
	Status      types.String `tfsdk:"status"`
	Type        types.String `tfsdk:"type"`
	HTTP        types.Object `tfsdk:"http"`
	Slack       types.Object `tfsdk:"slack"`
	PagerDuty   types.Object `tfsdk:"pagerduty"`
	Telegram    types.Object `tfsdk:"telegram"`
	SecretKeys  types.Map    `tfsdk:"secret_keys"`
	LabelIDs    types.Set    `tfsdk:"label_ids"`
}

func (m *endpointModel) fromAPI(e influxv2.NotificationEndpoint) {
	m.ID, m.OrgID, m.Type = types.StringValue(e.ID), types.StringValue(e.OrgID), types.StringValue(e.Type)
	m.Name, m.Description, m.Status = types.StringValue(
		e.Name,
	), types.StringValue(
		e.Description,
	), types.StringValue(
		e.Status,
	)
	m.LabelIDs = attrs.StringSet(e.Labels.IDs())
	m.readService(e)
}

func endpointSchema() schema.Schema {
	attributes := map[string]schema.Attribute{
		"id":     v2kind.ID(),
		"org_id": v2kind.OrgID(),
		"name": attrs.Required(
			"The endpoint's name, unique in its organization. It may not contain `${`.",
			attrs.NotBlank,
			staysText,
		),
		"description": v2kind.Description(),
		"status": v2kind.Status(
			"An inactive endpoint gets no alerts. Since the server ignores this, the change pauses the endpoint's " +
				"active rules, and the change back resumes them. The program's own rules on it must be inactive too.",
		),
		"type": attrs.Computed("Which of `http`, `slack`, `pagerduty` and `telegram` is set."),
		"secret_keys": schema.MapAttribute{
			Computed:    true,
			ElementType: types.StringType,
			MarkdownDescription: "For each credential in use, the key of the organization's secret in which the " +
				"server keeps it.",
		},
	}
	maps.Copy(attributes, serviceAttributes())
	return schema.Schema{
		MarkdownDescription: "A place where the notification rules of InfluxDB 2 send alerts. Set one of `http`, " +
			"`slack`, `pagerduty` and `telegram`; " +
			"switching to another replaces the endpoint.\n\n" +
			"Each rule runs with its own copy of the endpoint, so an update also rewrites every rule that uses it, " +
			"managed here or not. " +
			"The provider's credentials must therefore be able to read and write those rules. " +
			"Deleting the endpoint deletes the secrets that the server made for it.\n\n" +
			"The API's HTTP `headers`, `method` and `contentTemplate` are not offered, because the server stores them but " +
			"always POSTs the status as JSON. An update keeps them.\n\n" +
			"Import by ID. Credentials and a Slack URL are not imported; the server keeps those that it has until the " +
			"program sets them.",
		Attributes: attributes,
	}
}

func notificationEndpoint() crud.Kind {
	return v2kind.Define(crud.Spec[*influxv2.Client, endpointModel]{
		Name:   "notification_endpoint",
		Schema: endpointSchema,
		Key:    []string{"org_id", "name"},
		Attrs: crud.Attrs{
			"org_id":      v2kind.InOrg,
			typeHTTP:      {Form: crud.Exclusive},
			typeSlack:     {Form: crud.Exclusive, KeepZero: true},
			typePagerDuty: {Form: crud.Exclusive, KeepZero: true},
			typeTelegram:  {Form: crud.Exclusive},
			"secret_keys": {Volatile: true},
		},
		Labels:   v2kind.Labelled((*influxv2.Client).NotificationEndpoints),
		Needs:    crud.Needs{ToList: []string{"notificationEndpoints"}},
		FastPath: true,
		Validate: validateService,
		Plan: func(ctx context.Context, c *influxv2.Client, change *crud.Change[endpointModel]) error {
			if err := planService(change); err != nil {
				return err
			}
			planEndpointStatus(ctx, c, change)
			return nil
		},
		Create: func(ctx context.Context, c *influxv2.Client, m *endpointModel) error {
			made, err := c.CreateNotificationEndpoint(ctx, m.body(nil))
			m.fromAPI(made)
			return err
		},
		Read: func(ctx context.Context, c *influxv2.Client, m *endpointModel, why crud.Reason) error {
			found, err := c.NotificationEndpoints().Get(ctx, m.ID.ValueString())
			m.fromAPI(found)
			if err == nil && why == crud.Refresh {
				m.forgetLostSecrets(ctx, c, found)
				warnOfActiveRules(ctx, c, *m)
			}
			return err
		},
		Update: updateEndpoint,
		Delete: func(ctx context.Context, c *influxv2.Client, m endpointModel) error {
			err := c.NotificationEndpoints().Delete(ctx, m.ID.ValueString())
			if err == nil || errors.Is(err, influx.ErrNotFound) {
				m.deleteSecrets(ctx, c, nil)
			}
			return err
		},
		List: func(ctx context.Context, c *influxv2.Client, l *crud.Listing[endpointModel]) error {
			all, err := c.NotificationEndpoints().ListByOrg(ctx, l.Filter("org_id"))
			for _, found := range all {
				l.Add(found.Name).Model.fromAPI(found)
			}
			return err
		},
		GenerateConfig: func(ctx context.Context, c *influxv2.Client, m endpointModel, r *blueprint.Resource) error {
			if r.Inputs[typeHTTP] != nil {
				found, err := c.NotificationEndpoints().Get(ctx, r.ID)
				if err != nil {
					return err
				}
				if found.Method != http.MethodPost || found.Headers != nil && len(*found.Headers) > len("null") {
					r.Note("has a method or headers on the server that the code cannot give; a new one sends a POST without them")
				}
			}
			for _, service := range []string{typeHTTP, typeSlack, typePagerDuty, typeTelegram} {
				if r.Inputs[service] == nil {
					continue
				}
				if service == typeSlack {
					r.Withhold(service, "url")
				}
				for _, credential := range slices.Sorted(maps.Keys(m.SecretKeys.Elements())) {
					r.Withhold(service, credential)
				}
			}
			return nil
		},
		Lookup: lookup.Spec{
			Plural:   "notification_endpoints",
			Optional: []string{"id", "name", "org_id"},
			Filters:  []string{"org_id"},
			Omit:     []string{"slack"},
			One:      "Finds a notification endpoint of InfluxDB 2 by its ID or name. Credentials and Slack URLs are left out.",
			All:      "Lists the notification endpoints of InfluxDB 2. Credentials and Slack URLs are left out.",
		},
	})
}

func updateEndpoint(ctx context.Context, c *influxv2.Client, prior endpointModel, m *endpointModel) error {
	id, keys := m.ID.ValueString(), attrs.Entries(prior.SecretKeys)
	before, after := prior.body(keys), m.body(keys)
	if prior.managesOptionalCredentials() {
		after = m.body(nil)
	}
	current, err := c.NotificationEndpoints().Get(ctx, id)
	if err != nil {
		return err
	}
	before, after = before.Keeping(current.NotificationEndpointBody), after.Keeping(current.NotificationEndpointBody)
	updated, err := c.NotificationEndpoints().Put(ctx, id, after)
	if err != nil {
		return err
	}
	if err := passOn(ctx, c, before, after, updated); err != nil {
		return putBack(context.WithoutCancel(ctx), c, before, updated, err)
	}
	m.fromAPI(updated)
	prior.deleteSecrets(ctx, c, attrs.Entries(m.SecretKeys))
	return nil
}

// passOn makes an endpoint's rules follow its update.
func passOn(
	ctx context.Context,
	c *influxv2.Client,
	before, after influxv2.NotificationEndpointBody,
	updated influxv2.NotificationEndpoint,
) error {
	switched := after.Status != before.Status
	after.Description, after.Status = before.Description, before.Status // Rules hold no copy of these.
	if after != before {
		if err := c.RegenerateRules(ctx, updated); err != nil {
			return err
		}
	}
	if switched {
		return c.SwitchRules(ctx, updated)
	}
	return nil
}

// putBack follows a failure of passOn. A refresh would otherwise find the endpoint up to date, and the remaining rules
// would never follow.
func putBack(
	ctx context.Context,
	c *influxv2.Client,
	before influxv2.NotificationEndpointBody,
	updated influxv2.NotificationEndpoint,
	cause error,
) error {
	restored, err := c.NotificationEndpoints().Put(ctx, updated.ID, before)
	if err != nil {
		return crud.Unfinished(fmt.Errorf(
			"%w; some rules still use the endpoint as it was, so run this update again without a refresh", cause))
	}
	cause = fmt.Errorf("%w; the endpoint was put back as it was, so that the next run tries again", cause)
	if restored.Status == updated.Status {
		return cause
	}
	return errors.Join(cause, c.SwitchRules(ctx, restored))
}

// forgetLostSecrets drops the saved value of each credential whose secret was deleted, so that the next update sends it
// again.
func (m *endpointModel) forgetLostSecrets(ctx context.Context, c *influxv2.Client, e influxv2.NotificationEndpoint) {
	var lost []string
	keys := attrs.Entries(m.SecretKeys)
	for _, credential := range slices.Sorted(maps.Keys(keys)) {
		exists, err := c.HasSecret(ctx, e.OrgID, keys[credential])
		if err != nil {
			// Credentials that may not list secrets can still manage the endpoint.
			report.Warn(ctx, "secrets-not-checked", "An endpoint's secrets were not checked",
				"The organization's secrets could not be listed, "+
					"so it would go unnoticed if one that the endpoint %s needs were deleted: %s.", m.Name, err)
			break
		}
		if !exists {
			lost = append(lost, credential)
			report.Warn(
				ctx,
				"endpoint-secret-lost",
				"An endpoint has lost a secret",
				"The secret %q, which held the `%s` of the endpoint %s, was deleted, so the endpoint's rules fail. "+
					"Make sure that the program gives the value, and apply it to store the secret again.",
				keys[credential],
				credential,
				m.Name,
			)
		}
	}
	m.readService(e, lost...)
}

// deleteSecrets removes the secrets that the server made for the endpoint, except those still in use. It only warns,
// because the endpoint itself has changed by now.
func (m *endpointModel) deleteSecrets(ctx context.Context, c *influxv2.Client, inUse map[string]string) {
	for credential, key := range attrs.Entries(m.SecretKeys) {
		if !isOwnSecret(m.ID.ValueString(), key) || inUse[credential] == key {
			continue
		}
		if err := c.DeleteSecret(ctx, m.OrgID.ValueString(), key); err != nil && !errors.Is(err, influx.ErrNotFound) {
			report.Warn(ctx, "left-in-place", "An unused secret is left behind",
				"The organization's secret %q is no longer used, but could not be deleted: %s. "+
					"You can delete it by hand.", key, err)
		}
	}
}

// isOwnSecret tells a secret that the server made from one that an endpoint was pointed at, which others may use too.
func isOwnSecret(endpointID, key string) bool { return strings.HasPrefix(key, endpointID+"-") }
