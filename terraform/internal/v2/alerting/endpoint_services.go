package alerting

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/v2kind"
)

// The server's names for the types are also those of the attributes.
const (
	typeHTTP      = "http"
	typeSlack     = "slack"
	typePagerDuty = "pagerduty"
	typeTelegram  = "telegram"
)

type httpModel struct {
	URL      types.String `tfsdk:"url"`
	Token    types.String `tfsdk:"token"`
	Username types.String `tfsdk:"username"`
	Password types.String `tfsdk:"password"`
}

type slackModel struct {
	URL   types.String `tfsdk:"url"`
	Token types.String `tfsdk:"token"`
}

type pagerDutyModel struct {
	RoutingKey types.String `tfsdk:"routing_key"`
	ClientURL  types.String `tfsdk:"client_url"`
}

type telegramModel struct {
	Token   types.String `tfsdk:"token"`
	Channel types.String `tfsdk:"channel"`
}

func credential(description string) schema.StringAttribute {
	return attrs.Secret(attrs.Optional(description, attrs.NotBlank, attrs.Check(func(text string) error {
		if strings.HasPrefix(strings.TrimSpace(text), influxv2.SecretReference) {
			return errors.New(
				"the server would take this for the name of a secret, and not check that it exists: give the value itself",
			)
		}
		return nil
	})))
}

func serviceAttributes() map[string]schema.Attribute {
	service := func(description string, attributes map[string]schema.Attribute) schema.Attribute {
		return schema.SingleNestedAttribute{Optional: true, MarkdownDescription: description, Attributes: attributes}
	}
	return map[string]schema.Attribute{
		typeHTTP: service("A webhook that gets each status as JSON, in a POST.", map[string]schema.Attribute{
			"url": attrs.Required(
				"The webhook's address. It is not a secret, so keep credentials out of it.",
				v2kind.IsURL,
				staysText,
			),
			"token":    credential("A token to send as `Authorization: Bearer`. Conflicts with `username` and `password`."),
			"username": credential("The user name for basic authentication, together with `password`."),
			"password": credential("The password for basic authentication, together with `username`."),
		}),
		typeSlack: service("A Slack webhook, or anything that accepts Slack's messages.", map[string]schema.Attribute{
			"url": attrs.Secret(
				attrs.Optional(
					"The webhook's address. It is needed to create the endpoint; after that, leaving it out keeps the one that "+
						"the server has.",
					v2kind.IsURL,
					staysText,
				),
			),
			"token": credential("A bot's token, for an address of Slack's API rather than a webhook."),
		}),
		typePagerDuty: service("A PagerDuty service, reached through its Events API.", map[string]schema.Attribute{
			"routing_key": credential("The service's integration key. It is needed to create the endpoint."),
			"client_url": attrs.Optional(
				"The address that an incident links back to, such as a dashboard's.",
				v2kind.IsURL,
				staysText,
			),
		}),
		typeTelegram: service("A Telegram chat, reached through a bot.", map[string]schema.Attribute{
			"token":   credential("The bot's token. It is needed to create the endpoint."),
			"channel": attrs.Required("The ID of the chat, or a public channel's `@name`.", attrs.NotBlank, staysText),
		}),
	}
}

func (m *endpointModel) services() (httpModel, slackModel, pagerDutyModel, telegramModel) {
	return attrs.Struct[httpModel](
			m.HTTP,
		), attrs.Struct[slackModel](
			m.Slack,
		), attrs.Struct[pagerDutyModel](
			m.PagerDuty,
		), attrs.Struct[telegramModel](
			m.Telegram,
		)
}

// managesOptionalCredentials tells whether the program gave credentials that the service can do without. Dropping those
// from the program removes them; any others stay on the server.
func (m *endpointModel) managesOptionalCredentials() bool {
	web, slack, _, _ := m.services()
	return attrs.Given(web.Token) || attrs.Given(web.Username) || attrs.Given(web.Password) || attrs.Given(slack.Token)
}

// body refers to the kept secrets, given by credential, if the model has no credentials of its own.
func (m *endpointModel) body(kept map[string]string) influxv2.NotificationEndpointBody {
	body := influxv2.NotificationEndpointBody{
		OrgID:       m.OrgID.ValueString(),
		Name:        m.Name.ValueString(),
		Description: m.Description.ValueString(),
		Status:      m.Status.ValueString(),
	}
	switch web, slack, pagerDuty, telegram := m.services(); {
	case attrs.Given(m.HTTP):
		body.Type, body.URL, body.Token = typeHTTP, web.URL.ValueString(), web.Token.ValueString()
		body.Username, body.Password = web.Username.ValueString(), web.Password.ValueString()
	case attrs.Given(m.Slack):
		body.Type, body.URL, body.Token = typeSlack, slack.URL.ValueString(), slack.Token.ValueString()
	case attrs.Given(m.PagerDuty):
		body.Type, body.ClientURL, body.RoutingKey = typePagerDuty, pagerDuty.ClientURL.ValueString(), pagerDuty.RoutingKey.ValueString()
	case attrs.Given(m.Telegram):
		body.Type, body.Channel, body.Token = typeTelegram, telegram.Channel.ValueString(), telegram.Token.ValueString()
	}
	// A token read from a file ends in a line break, which would fail every alert.
	body.Token, body.RoutingKey = strings.TrimSpace(body.Token), strings.TrimSpace(body.RoutingKey)
	if body.Token+body.Username+body.Password+body.RoutingKey == "" {
		for name, field := range credentialsOf(&body) {
			if key := kept[name]; key != "" {
				*field = influxv2.SecretReference + key
			}
		}
	}
	if body.Type == typeHTTP {
		body.Method, body.AuthMethod = http.MethodPost, "none"
		if body.Token != "" {
			body.AuthMethod = "bearer"
		} else if body.Username != "" {
			body.AuthMethod = "basic"
		}
	}
	return body
}

func credentialsOf(body *influxv2.NotificationEndpointBody) map[string]*string {
	return map[string]*string{
		"token":       &body.Token,
		"username":    &body.Username,
		"password":    &body.Password,
		"routing_key": &body.RoutingKey,
	}
}

// secretKeysOf leaves out credentials that an HTTP endpoint holds but does not send.
func secretKeysOf(body influxv2.NotificationEndpointBody) map[string]string {
	if body.Type == typeHTTP && body.AuthMethod != "bearer" {
		body.Token = ""
	}
	if body.AuthMethod != "basic" {
		body.Username, body.Password = "", ""
	}
	keys := map[string]string{}
	for name, field := range credentialsOf(&body) {
		if key, isReference := strings.CutPrefix(*field, influxv2.SecretReference); isReference {
			keys[name] = key
		}
	}
	return keys
}

// readService keeps a credential's saved value for as long as the endpoint uses the secret that it went into.
func (m *endpointModel) readService(e influxv2.NotificationEndpoint, lost ...string) {
	keys := secretKeysOf(e.NotificationEndpointBody)
	saved := func(name string, value types.String) types.String {
		if isOwnSecret(e.ID, keys[name]) && !slices.Contains(lost, name) {
			return value
		}
		return types.StringNull()
	}
	web, slack, pagerDuty, telegram := m.services()
	m.HTTP, m.Slack, m.PagerDuty, m.Telegram = nullLike(
		m.HTTP,
	), nullLike(
		m.Slack,
	), nullLike(
		m.PagerDuty,
	), nullLike(
		m.Telegram,
	)
	m.SecretKeys = attrs.StringMap(keys)
	switch e.Type {
	case typeHTTP:
		m.HTTP = attrs.Object(m.HTTP, httpModel{
			URL: types.StringValue(
				e.URL,
			),
			Token:    saved("token", web.Token),
			Username: saved("username", web.Username),
			Password: saved("password", web.Password),
		})
	case typeSlack:
		if !slack.URL.IsNull() { // Otherwise an import would write the secret into the generated program.
			slack.URL = types.StringValue(e.URL)
		}
		m.Slack = attrs.Object(m.Slack, slackModel{URL: slack.URL, Token: saved("token", slack.Token)})
	case typePagerDuty:
		m.PagerDuty = attrs.Object(
			m.PagerDuty,
			pagerDutyModel{RoutingKey: saved("routing_key", pagerDuty.RoutingKey), ClientURL: attrs.OrNull(e.ClientURL)},
		)
	case typeTelegram:
		m.Telegram = attrs.Object(
			m.Telegram,
			telegramModel{Token: saved("token", telegram.Token), Channel: types.StringValue(e.Channel)},
		)
	}
}
