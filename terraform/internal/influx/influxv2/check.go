package influxv2

import "context"

// Check turns the result of a query into statuses.
type Check struct {
	Meta
	CheckBody
	TaskID string `json:"taskID"`
	Labels Labels `json:"labels"`
}

// CheckBody creates or replaces a check. Its Type is "threshold", "deadman" or "custom".
type CheckBody struct {
	Monitor
	Query struct {
		Text string `json:"text"`
	} `json:"query"`
	StatusMessageTemplate string      `json:"statusMessageTemplate"`
	Tags                  []Tag       `json:"tags"`
	Thresholds            []Threshold `json:"thresholds,omitempty"`
	TimeSince             string      `json:"timeSince,omitempty"`
	StaleTime             string      `json:"staleTime,omitempty"`
	Level                 string      `json:"level,omitempty"`
}

// Threshold gives a level to some values. The server leaves out a Min or Max of zero.
type Threshold struct {
	Level  string  `json:"level"`
	Type   string  `json:"type"`
	Value  float64 `json:"value"`
	Min    float64 `json:"min"`
	Max    float64 `json:"max"`
	Within bool    `json:"within"`
}

// Checks is the collection of all checks. Update with Put: a PATCH ignores most fields.
func (c *Client) Checks() Collection[Check] {
	return Collection[Check]{client: c, path: "/api/v2/checks", listKey: "checks", paging: byOffsetWithGaps, gone: notAboutTask}
}

// CreateCheck always makes an active check; see Deactivate.
func (c *Client) CreateCheck(ctx context.Context, body CheckBody) (Check, error) {
	body.Status = "active"
	return c.Checks().Create(ctx, Creation[Check]{
		Body: body, Among: InOrg(body.OrgID),
		Same: func(other Check) bool { return other.Name == body.Name },
	})
}
