package influxv2

import (
	"context"
	"encoding/json"
	"slices"
)

// Check turns the result of a query into statuses.
type Check struct {
	Meta
	CheckBody
	LastRun
	TaskID  string `json:"taskID"`
	OwnerID string `json:"ownerID"`
	Labels  Labels `json:"labels"`
}

// CheckBody creates or replaces a check. Its Type is "threshold", "deadman" or "custom".
type CheckBody struct {
	Monitor
	Query                 CheckQuery  `json:"query"`
	StatusMessageTemplate string      `json:"statusMessageTemplate"`
	Tags                  []Tag       `json:"tags"`
	Thresholds            []Threshold `json:"thresholds,omitempty"`
	TimeSince             string      `json:"timeSince,omitempty"`
	StaleTime             string      `json:"staleTime,omitempty"`
	Level                 string      `json:"level,omitempty"`
	ReportZero            bool        `json:"reportZero,omitempty"`
	Cron                  string      `json:"cron,omitempty"`
}

// CheckQuery is the Flux of a check. The other fields are how the web UI built it.
type CheckQuery struct {
	Text          string          `json:"text"`
	Name          string          `json:"name,omitempty"`
	EditMode      string          `json:"editMode,omitempty"`
	BuilderConfig json.RawMessage `json:"builderConfig,omitempty"`
}

// Keeping adds what the current check holds and no program can say, which a Put would wipe. The builder's settings go
// with the query that they describe, or the web UI would restore that.
func (b CheckBody) Keeping(current CheckBody) CheckBody {
	b.Query.Name = current.Query.Name
	if b.Query.Text == current.Query.Text {
		b.Query = current.Query
	}
	b.ReportZero, b.Cron, b.Tags = current.ReportZero, current.Cron, keepTags(b.Tags, current.Tags)
	b.Thresholds = slices.Clone(b.Thresholds)
	for i, threshold := range b.Thresholds {
		b.Thresholds[i].AllValues = slices.ContainsFunc(current.Thresholds, func(t Threshold) bool { return t.Level == threshold.Level && t.AllValues })
	}
	return b
}

// Threshold gives a level to some values. The server leaves out a Min or Max of zero.
type Threshold struct {
	Level     string  `json:"level"`
	Type      string  `json:"type"`
	Value     float64 `json:"value"`
	Min       float64 `json:"min"`
	Max       float64 `json:"max"`
	Within    bool    `json:"within"`
	AllValues bool    `json:"allValues"`
}

// Checks is the collection of all checks. Update with Put: a PATCH ignores most fields.
func (c *Client) Checks() Collection[Check] {
	return Collection[Check]{client: c, path: "/api/v2/checks", listKey: "checks", paging: byOffsetWithGaps, gone: notAboutTask}
}

// CreateCheck makes an inactive check active and Dormant, for a Put to finish.
func (c *Client) CreateCheck(ctx context.Context, body CheckBody) (Check, error) {
	body.Monitor = body.starting()
	return c.Checks().Create(ctx, Creation[Check]{
		Body: body, Among: InOrg(body.OrgID),
		Same: func(other Check) bool { return other.Name == body.Name },
	})
}
