package influxv2

import (
	"context"
	"time"
)

// Variable is a choice that dashboards offer.
type Variable struct {
	Meta
	OrgID       string            `json:"orgID"`
	Name        string            `json:"name"`
	Description string            `json:"description"`
	Selected    []string          `json:"selected"`
	Arguments   VariableArguments `json:"arguments"`
	Labels      Labels            `json:"labels"`
}

// VariableArguments is where the choices come from. Values is a list for the type "constant", and an object for "map"
// and "query".
type VariableArguments struct {
	Type   string `json:"type"`
	Values any    `json:"values"`
}

// VariableBody creates or replaces a variable. A PUT stores the times as it gets them, and zeroes those left out.
type VariableBody struct {
	OrgID       string    `json:"orgID"`
	Name        string    `json:"name"`
	Description string    `json:"description"`
	Selected    []string  `json:"selected,omitempty"`
	Arguments   any       `json:"arguments"`
	CreatedAt   time.Time `json:"createdAt,omitzero"`
	UpdatedAt   time.Time `json:"updatedAt,omitzero"`
}

// Variables is the collection of all variables. Change one with Put, as a PATCH cannot clear its description.
func (c *Client) Variables() Collection[Variable] {
	return Collection[Variable]{client: c, path: "/api/v2/variables", listKey: "variables"}
}

// CreateVariable makes a variable.
func (c *Client) CreateVariable(ctx context.Context, body VariableBody) (Variable, error) {
	return c.Variables().Create(ctx, Creation[Variable]{
		Body: body, Among: InOrg(body.OrgID),
		Same: func(v Variable) bool { return sameFolded(v.Name, body.Name) },
	})
}
