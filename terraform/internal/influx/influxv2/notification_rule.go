package influxv2

import (
	"context"
	"slices"
)

// NotificationRule sends some statuses to an endpoint.
type NotificationRule struct {
	Meta
	NotificationRuleBody
	LastRun
	TaskID  string `json:"taskID"`
	OwnerID string `json:"ownerID"`
	Labels  Labels `json:"labels"`
}

// NotificationRuleBody creates or replaces a rule. Its Type must be its endpoint's.
type NotificationRuleBody struct {
	Monitor
	RuleExtras
	EndpointID      string       `json:"endpointID"`
	StatusRules     []StatusRule `json:"statusRules"`
	TagRules        []Tag        `json:"tagRules"`
	MessageTemplate string       `json:"messageTemplate,omitempty"`
	Channel         string       `json:"channel,omitempty"`
}

// RuleExtras are what no program can say. The server acts only on the last two, which are Telegram's.
type RuleExtras struct {
	RunbookLink           string `json:"runbookLink,omitempty"`
	SleepUntil            string `json:"sleepUntil,omitempty"`
	Limit                 int    `json:"limit,omitempty"`
	LimitEvery            int    `json:"limitEvery,omitempty"`
	ParseMode             string `json:"parseMode,omitempty"`
	DisableWebPagePreview bool   `json:"disableWebPagePreview,omitempty"`
}

// Keeping adds what the current rule holds and no program can say, which a Put would wipe.
func (b NotificationRuleBody) Keeping(current NotificationRuleBody) NotificationRuleBody {
	b.RuleExtras, b.TagRules = current.RuleExtras, keepTags(b.TagRules, current.TagRules)
	if b.Type == "pagerduty" && current.Type == b.Type {
		b.MessageTemplate = current.MessageTemplate
	}
	return b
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

// CreateNotificationRule makes an inactive rule active and Dormant, for a Put to finish.
func (c *Client) CreateNotificationRule(ctx context.Context, body NotificationRuleBody) (NotificationRule, error) {
	body.Monitor = body.starting()
	return c.NotificationRules().Create(ctx, Creation[NotificationRule]{
		Body: body, Among: InOrg(body.OrgID),
		Same: func(r NotificationRule) bool {
			return r.Monitor == body.Monitor && r.EndpointID == body.EndpointID && r.MessageTemplate == body.MessageTemplate &&
				r.Channel == body.Channel && slices.Equal(r.StatusRules, body.StatusRules) && slices.Equal(r.TagRules, body.TagRules)
		},
	})
}
