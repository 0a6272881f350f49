package influxv2

import (
	"context"
	"slices"
)

// NotificationRule sends some statuses to an endpoint.
type NotificationRule struct {
	Meta
	NotificationRuleBody
	TaskID string `json:"taskID"`
	Labels Labels `json:"labels"`
}

// NotificationRuleBody creates or replaces a rule. Its Type must be its endpoint's.
type NotificationRuleBody struct {
	Monitor
	TelegramOptions
	EndpointID      string       `json:"endpointID"`
	StatusRules     []StatusRule `json:"statusRules"`
	TagRules        []Tag        `json:"tagRules"`
	MessageTemplate string       `json:"messageTemplate,omitempty"`
	Channel         string       `json:"channel,omitempty"`
}

// TelegramOptions say how Telegram renders a message.
type TelegramOptions struct {
	ParseMode             string `json:"parseMode,omitempty"`
	DisableWebPagePreview bool   `json:"disableWebPagePreview,omitempty"`
}

// StatusRule matches a level or, with a PreviousLevel, a change of level.
type StatusRule struct {
	CurrentLevel  string `json:"currentLevel"`
	PreviousLevel string `json:"previousLevel,omitempty"`
}

// NotificationRules is the collection of all rules. Update with Put: a PATCH ignores most fields.
func (c *Client) NotificationRules() Collection[NotificationRule] {
	return Collection[NotificationRule]{client: c, path: "/api/v2/notificationRules", listKey: "notificationRules", paging: byOffsetWithGaps, gone: notAboutTask}
}

// CreateNotificationRule always makes an active rule; see Deactivate.
func (c *Client) CreateNotificationRule(ctx context.Context, body NotificationRuleBody) (NotificationRule, error) {
	body.Status = "active"
	return c.NotificationRules().Create(ctx, Creation[NotificationRule]{
		Body: body, Among: InOrg(body.OrgID),
		Same: func(r NotificationRule) bool {
			return r.Monitor == body.Monitor && r.EndpointID == body.EndpointID && r.MessageTemplate == body.MessageTemplate &&
				r.Channel == body.Channel && slices.Equal(r.StatusRules, body.StatusRules) && slices.Equal(r.TagRules, body.TagRules)
		},
	})
}
