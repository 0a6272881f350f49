package access

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/v2kind"
)

type setupModel struct {
	ID             types.String `tfsdk:"id"`
	Username       types.String `tfsdk:"username"`
	Password       types.String `tfsdk:"password"`
	Org            types.String `tfsdk:"org"`
	Bucket         types.String `tfsdk:"bucket"`
	Retention      types.String `tfsdk:"retention"`
	Token          types.String `tfsdk:"token"`
	StartupTimeout types.String `tfsdk:"startup_timeout"`
	OrgID          types.String `tfsdk:"org_id"`
	BucketID       types.String `tfsdk:"bucket_id"`
	UserID         types.String `tfsdk:"user_id"`
}

// The server checks the bucket only after making the user and the organization. A refusal then closes setup for good,
// with no token, so everything that it could refuse is checked here.
var (
	firstBucketName = attrs.Check(func(name string) error {
		if strings.HasPrefix(name, "_") || strings.Contains(name, `"`) {
			return fmt.Errorf("%q cannot name a bucket: it may not start with _ or contain a double quote", name)
		}
		return nil
	})
	chosenToken = attrs.Check(func(token string) error {
		if token == "" || strings.ContainsFunc(token, func(c rune) bool { return c <= ' ' || c > '~' }) {
			return errors.New(
				"a token is sent in an HTTP header: use only printable ASCII, without spaces or a line end, " +
					"or leave it out to get a random one",
			)
		}
		return nil
	})
)

func (m *setupModel) body() influxv2.SetupBody {
	return influxv2.SetupBody{
		Username:         m.Username.ValueString(),
		Password:         m.Password.ValueString(),
		Org:              m.Org.ValueString(),
		Bucket:           m.Bucket.ValueString(),
		RetentionSeconds: int64(attrs.DurationOf(m.Retention) / time.Second),
		Token:            m.Token.ValueString(),
	}
}

func (m *setupModel) fromAPI(made influxv2.Setup) {
	m.ID, m.OrgID = types.StringValue(made.Org.ID), types.StringValue(made.Org.ID)
	m.BucketID, m.UserID = types.StringValue(made.Bucket.ID), types.StringValue(made.User.ID)
}

func setupSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "Gives a new open-source InfluxDB 2 its first user, organization, bucket and operator token. " +
			"It needs no credentials, and a second provider configured with its `token` works in the same run. " +
			"A server is set up once: afterwards only the password can change here, " +
			"and deleting the resource only removes it from state. " +
			"To change the organization or the bucket, import them as resources of their own.\n\n" +
			"A server that is already set up is recognised if it accepts the `password` and the `token` that are given, " +
			"and has the organization and the bucket. " +
			"Nothing on it changes then, not even the bucket's retention. A server that hashes tokens is recognised only " +
			"with `token`.\n\n" +
			"Import by the organization's ID, which needs no credentials either. The next run recognises the server as " +
			"above, and fills in the rest; " +
			"`token` stays empty if neither the program nor the server gives it.",
		Attributes: map[string]schema.Attribute{
			"id":       attrs.Computed("The same as `org_id`."),
			"username": attrs.Required("The name of the first user.", attrs.NotBlank),
			"password": passwordAttribute("The first user's password, which is needed to set up."),
			"org":      attrs.Required("The name of the first organization.", attrs.NotBlank),
			"bucket": attrs.Required(
				"The name of the first bucket. It may not start with `_` or contain a double quote.",
				attrs.NotBlank,
				firstBucketName,
			),
			"retention": attrs.Retention(
				attrs.Defaulted(
					"forever",
					"How long the first bucket keeps points, such as `30d`; at least `1h`. Defaults to `forever`. "+
						"Leaving it out later changes nothing.",
				),
				time.Hour,
			),
			"token": attrs.Secret(
				attrs.Reported("The operator token, which may do anything on the server. Defaults to a random one.", chosenToken),
			),
			"startup_timeout": attrs.Duration(
				attrs.Optional("How long to wait for a server that is still starting, such as `5m`. Defaults to `1m`."),
				time.Second,
			),
			"org_id":    attrs.Computed("The ID of the first organization."),
			"bucket_id": attrs.Computed("The ID of the first bucket."),
			"user_id":   attrs.Computed("The ID of the first user."),
		},
	}
}

func setup() crud.Kind {
	return v2kind.Define(crud.Spec[*influxv2.Client, setupModel]{
		Name:   "setup",
		Schema: setupSchema,
		Attrs: crud.Attrs{
			"password": {WriteOnly: true, Is: crud.Password},
		},
		Credential: crud.Credential[*influxv2.Client, setupModel]{Bootstrap: true},
		Plan: func(ctx context.Context, c *influxv2.Client, change *crud.Change[setupModel]) error {
			if change.Creating {
				planRecovery(ctx, c, change)
				return change.NeedsToCreate("password")
			}
			return refuseSecondSetup(change.Prior, change.Plan)
		},
		Create: createSetup,
		Read: func(ctx context.Context, c *influxv2.Client, m *setupModel, _ crud.Reason) error {
			m.OrgID = m.ID
			allowed, err := c.SetupAllowed(ctx)
			if allowed {
				return influx.ErrNotFound
			}
			return err
		},
		Update: updateSetup,
		Delete: func(context.Context, *influxv2.Client, setupModel) error { return nil },
		Import: func(_ context.Context, _ *influxv2.Client, text string) (string, error) {
			if !influxv2.IsID(text) {
				return "", report.Fail(rules.InvalidInput,
					"give the ID of the first organization, which has 16 hexadecimal digits")
			}
			return text, nil
		},
	})
}

const setUpOnce = "A server can be set up only once. If it is the right server, give this resource the values that " +
	"it was set up with, or remove the resource and give the provider a `token`. Otherwise correct `url`"

func createSetup(ctx context.Context, c *influxv2.Client, m *setupModel) error {
	patience := cmp.Or(attrs.DurationOf(m.StartupTimeout), time.Minute)
	allowed, err := c.AwaitSetupAllowed(crud.Interruptible(ctx), patience)
	switch {
	case errors.Is(err, influxv2.ErrNotStarted):
		return fmt.Errorf("after %s, %w; if it needs longer, raise `startup_timeout`", duration.Format(patience), err)
	case err != nil:
		return err
	case !allowed:
		return recoverSetup(ctx, c, m)
	}
	m.Token = types.StringValue(cmp.Or(m.Token.ValueString(), influxv2.NewToken()))
	made, err := c.SetUp(ctx, m.body())
	switch {
	case errors.Is(err, influx.ErrTaken):
		return report.Fail(rules.AlreadySetUp, "%w. %s", influxv2.ErrOtherSetup, setUpOnce)
	case errors.Is(err, influx.ErrOutcomeUnknown):
		return fmt.Errorf("%w; run again, which recognises the setup if it was made", err)
	}
	m.fromAPI(made)
	return err
}

// planRecovery plans the IDs that recoverSetup will find. If they were unknown, Terraform would replace all that refers
// to them.
func planRecovery(ctx context.Context, c *influxv2.Client, change *crud.Change[setupModel]) {
	plan := &change.Plan
	if !change.Connected ||
		!attrs.Known(plan.Username, plan.Password, plan.Org, plan.Bucket, plan.Retention, change.Config.Token) {
		return
	}
	if _, up := c.ServerIfUp(ctx); !up {
		return
	}
	// The create reports any failure.
	if allowed, err := c.SetupAllowed(ctx); allowed || err != nil {
		return
	}
	if found := *plan; recogniseSetup(ctx, c, &found) == nil && found.Token.ValueString() != "" {
		*plan = found
	}
}

// recoverSetup is the create of a resource that a refresh against another, empty server has dropped from state.
func recoverSetup(ctx context.Context, c *influxv2.Client, m *setupModel) error {
	if err := recogniseSetup(ctx, c, m); err != nil {
		return err
	}
	if m.Token.ValueString() == "" {
		return report.Refuse(rules.AlreadySetUp, "token",
			"is needed, because the server is already set up with these values and does not show its operator "+
				"token: set it to that token's value, or to a new one from `influxd recovery auth create-operator`")
	}
	report.Warn(ctx, rules.AlreadySetUp, "Already set up",
		"The server has this user, organization and bucket already, so nothing on it was changed.")
	return nil
}

func recogniseSetup(ctx context.Context, c *influxv2.Client, m *setupModel) error {
	made, token, err := c.FindSetup(ctx, m.body())
	if errors.Is(err, influxv2.ErrOtherSetup) {
		return report.Fail(rules.AlreadySetUp, "%w. %s", err, setUpOnce)
	}
	m.fromAPI(made)
	m.Token = types.StringValue(token)
	return err
}

func updateSetup(ctx context.Context, c *influxv2.Client, prior setupModel, m *setupModel) error {
	if err := refuseSecondSetup(prior, *m); err != nil {
		return err
	}
	// An import brings only the ID.
	imported := prior.UserID.IsNull()
	if imported || !m.Token.Equal(prior.Token) {
		switch err := recogniseSetup(ctx, c, m); {
		case err != nil:
			return err
		case !m.ID.Equal(prior.ID):
			return report.Invalid(
				"org",
				"has the ID %s, but %s was imported: take this resource out of state, and import the right one",
				m.ID,
				prior.ID,
			)
		case m.Token.ValueString() == "":
			report.Warn(
				ctx,
				"token-value-unknown",
				"No operator token",
				"The server does not show its operator token, so `token` is empty. If anything needs it, "+
					"set it to that token's value.",
			)
		}
	}
	if imported || !isNewPassword(prior.Password, m.Password) {
		return nil
	}
	err := c.SetPasswordWith(ctx, m.Token.ValueString(), m.UserID.ValueString(), m.Password.ValueString())
	if _, refused := influx.HasStatus(err, http.StatusUnauthorized); refused {
		return report.Refuse(rules.CannotChange, "password",
			"cannot change, because the server no longer accepts this resource's `token`: import the user as an "+
				"`influxdb_user`, and set it there")
	}
	return err
}

// refuseSecondSetup stands in for a replacement, which would forget the operator token and then fail. A value that an
// import did not bring may be anything.
func refuseSecondSetup(prior, wanted setupModel) error {
	for _, input := range []struct {
		name, instead string
		prior, wanted types.String
	}{
		{"username", "import the user as an `influxdb_user`", prior.Username, wanted.Username},
		{"org", "import the organization as an `influxdb_organization`", prior.Org, wanted.Org},
		{"bucket", "import the bucket as an `influxdb_bucket`", prior.Bucket, wanted.Bucket},
		{"retention", "import the bucket as an `influxdb_bucket`", prior.Retention, wanted.Retention},
		{"token", "make an `influxdb_authorization`", prior.Token, wanted.Token},
	} {
		if input.prior.ValueString() != "" && !input.wanted.IsUnknown() && !input.wanted.Equal(input.prior) {
			return report.Refuse(rules.CannotChange, input.name,
				"cannot change once the server is set up: restore its value, and %s instead. If the server is a "+
					"new one, refresh first", input.instead)
		}
	}
	return nil
}
