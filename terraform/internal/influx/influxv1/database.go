package influxv1

import (
	"context"
	"net/http"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// MonitoringDatabase is where the server keeps its own statistics.
const MonitoringDatabase = "_internal"

// Databases lists names. The list is complete only for an administrator; others get the ones that they may use.
func (c *Client) Databases(ctx context.Context) (names []string, complete bool, err error) {
	rows, err := show[struct{ Name string }](ctx, c, "SHOW DATABASES")
	if err != nil {
		return nil, false, err
	}
	for _, row := range rows {
		names = append(names, row.Name)
	}
	_, err = c.Users(ctx)
	if _, refused := influx.HasStatus(err, http.StatusForbidden); refused {
		return names, false, nil
	}
	return names, true, err
}

// CheckDatabase returns nil if the database exists. It asks for the policies, because SHOW DATABASES would pass off a
// database that the user may not see as gone.
func (c *Client) CheckDatabase(ctx context.Context, name string) error {
	_, err := c.Policies(ctx, name)
	return err
}

// CreateDatabase also makes the policy "autogen", unless the server is configured not to.
func (c *Client) CreateDatabase(ctx context.Context, name string) error {
	err := createNew(
		func() ([]Policy, error) { return c.Policies(ctx, name) },
		func() error { return c.execute(ctx, "CREATE DATABASE %s", ident(name)) })
	if err == nil {
		c.fresh.Store(name, true)
	}
	return err
}

// DropDatabase takes the database's policies, grants, continuous queries and subscriptions with it.
func (c *Client) DropDatabase(ctx context.Context, name string) error {
	return c.execute(ctx, "DROP DATABASE %s", ident(name))
}

// PolicyHoldsPoints looks for a point of any time. The index cannot tell, as it outlives expired points and spans
// all policies of a database.
func (c *Client) PolicyHoldsPoints(ctx context.Context, database, policy string) (bool, error) {
	// One series of each measurement nearly always settles it, and spares the server from opening them all.
	for _, limits := range []string{"GROUP BY * LIMIT 1 SLIMIT 1", "LIMIT 1"} {
		found, err := c.query(ctx, queryRequest("SELECT * FROM "+ident(database, policy)+"./.*/ "+limits))
		if err != nil || len(found) > 0 {
			return err == nil, err
		}
	}
	return false, nil
}
