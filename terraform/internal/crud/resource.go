package crud

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// managed is the framework resource of a kind.
type managed[C, M any] struct {
	*kind[C, M]
	engine     dialect.Engine
	connection *Connection
}

var _ interface {
	resource.ResourceWithConfigure
	resource.ResourceWithIdentity
	resource.ResourceWithImportState
	resource.ResourceWithModifyPlan
	resource.ResourceWithValidateConfig
} = (*managed[any, any])(nil)

func (k *kind[C, M]) Resource(engine dialect.Engine) resource.Resource {
	return &managed[C, M]{kind: k, engine: engine}
}

func (r *managed[C, M]) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = r.TypeName()
}

func (r *managed[C, M]) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = noteReplacements(r.withTwins(r.schema()), r.replacers())
}

func (r *managed[C, M]) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema.Attributes = map[string]identityschema.Attribute{
		"id": identityschema.StringAttribute{RequiredForImport: true, Description: "The same value as the resource's `id`."},
	}
}

func (r *managed[C, M]) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	r.connection, _ = req.ProviderData.(*Connection)
}

// begin starts an operation's report, which hides the secrets of the given objects.
func (r *managed[C, M]) begin(ctx context.Context, diagnostics *diag.Diagnostics, objects ...fields) (context.Context, *report) {
	ctx, report := newReport(ctx, r.engine, diagnostics)
	report.secrets = func() (secrets []string) {
		for _, object := range objects {
			secrets = append(secrets, r.secretsIn(ctx, object)...)
		}
		return secrets
	}
	return ctx, report
}

// apply runs an operation on the model of an object, and returns the object as state should hold it.
func (r *managed[C, M]) apply(ctx context.Context, object fields, operation func(C, *M) error) (fields, error) {
	m, err := r.decode(ctx, object)
	if err == nil {
		err = r.withClient(ctx, r.connection, func(client C) error { return operation(client, &m) })
	}
	if err != nil {
		return nil, err
	}
	result, err := r.settled(ctx, m)
	return r.concealing(result, object), err
}

func store(ctx context.Context, object fields, state *tfsdk.State, identity *tfsdk.ResourceIdentity) diag.Diagnostics {
	state.Raw = object.as(state.Schema.Type().TerraformType(ctx))
	if identity == nil {
		return nil
	}
	return identity.SetAttribute(ctx, path.Root("id"), object.text("id"))
}

func (r *managed[C, M]) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	given := fieldsOf(req.Config.Raw)
	config := r.revealing(given, given, nil)
	ctx, report := r.begin(ctx, &resp.Diagnostics, config)
	err := r.checkTwins(given)
	if err == nil && r.Validate != nil {
		var m M
		if m, err = r.decode(ctx, config); err == nil {
			err = r.Validate(ctx, m)
		}
	}
	report.failed("Invalid "+r.subject(config), err)
}

func (r *managed[C, M]) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	plan := r.revealing(fieldsOf(req.Plan.Raw), fieldsOf(req.Config.Raw), nil)
	ctx, report := r.begin(withModule(ctx, req.ProviderMeta), &resp.Diagnostics, plan)
	made, err := r.apply(ctx, plan, func(client C, m *M) error {
		err := r.Spec.Create(ctx, client, m)
		if _, halfMade := errors.AsType[halfMadeError](err); halfMade {
			return r.undo(ctx, client, *m, err)
		}
		return err
	})
	if existing, ok := errors.AsType[*influx.ExistsError](err); ok {
		err = fmt.Errorf("%w. Choose another name, or adopt the existing object with:\n%s", err, r.engine.ImportCommand(r.TypeName(), shellWord(existing.ID)))
	}
	if !report.failed("Cannot create "+r.subject(plan), err) {
		resp.Diagnostics.Append(store(ctx, made, &resp.State, resp.Identity)...)
	}
}

// undo outlives a cancelled run, since nothing else will ever clean up.
func (r *managed[C, M]) undo(ctx context.Context, client C, m M, cause error) error {
	err := r.Spec.Delete(context.WithoutCancel(ctx), client, m)
	if err == nil || errors.Is(err, influx.ErrNotFound) {
		return fmt.Errorf("%w; nothing was left behind", cause)
	}
	left, _ := r.encode(ctx, m)
	return fmt.Errorf("%w; the half-made %s is left behind, so delete or import it. Removing it failed: %s", cause, r.subject(left), err.Error())
}

func (r *managed[C, M]) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	prior := fieldsOf(req.State.Raw)
	ctx, report := r.begin(withModule(ctx, req.ProviderMeta), &resp.Diagnostics, prior)
	if r.connection != nil && !r.connected() {
		Warn(ctx, "Not refreshed", "The provider's settings are not known yet, so %s is planned from its stored state.", r.subject(prior))
		resp.Diagnostics.Append(store(ctx, prior, &resp.State, resp.Identity)...)
		return
	}
	current, err := r.apply(ctx, prior, func(client C, m *M) error { return r.Spec.Read(ctx, client, m) })
	if errors.Is(err, influx.ErrNotFound) {
		// The framework wants an identity even for an object that is gone, and Pulumi never sends the stored one.
		resp.Diagnostics.Append(store(ctx, prior, &resp.State, resp.Identity)...)
		resp.State.RemoveResource(ctx)
	} else if !report.failed("Cannot read "+r.subject(prior), err) {
		resp.Diagnostics.Append(store(ctx, current, &resp.State, resp.Identity)...)
	}
}

func (r *managed[C, M]) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	prior := fieldsOf(req.State.Raw)
	plan := r.revealing(fieldsOf(req.Plan.Raw), fieldsOf(req.Config.Raw), prior)
	ctx, report := r.begin(withModule(ctx, req.ProviderMeta), &resp.Diagnostics, prior, plan)
	updated, err := r.apply(ctx, plan, func(client C, m *M) error {
		if r.Spec.Update == nil {
			return r.Spec.Read(ctx, client, m)
		}
		before, err := r.decode(ctx, prior)
		if err != nil {
			return err
		}
		return r.Spec.Update(ctx, client, before, m)
	})
	if _, missing := influx.HasStatus(err, 404); missing || errors.Is(err, influx.ErrNotFound) {
		err = fmt.Errorf("%w; if it was deleted by hand, refresh to have it made again", err)
	}
	if !report.failed("Cannot update "+r.subject(prior), err) {
		resp.Diagnostics.Append(store(ctx, updated, &resp.State, resp.Identity)...)
	}
}

// Delete holds the guard itself, because Pulumi plans no deletions.
func (r *managed[C, M]) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	prior := fieldsOf(req.State.Raw)
	ctx, report := r.begin(withModule(ctx, req.ProviderMeta), &resp.Diagnostics, prior)
	_, err := r.apply(ctx, prior, func(client C, m *M) error {
		if r.Guard != nil {
			if err := r.Guard(ctx, client, *m); err != nil {
				return err
			}
		}
		return r.Spec.Delete(ctx, client, *m)
	})
	if !errors.Is(err, influx.ErrNotFound) {
		report.failed("Cannot delete "+r.subject(prior), err)
	}
}

func (r *managed[C, M]) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	ctx, report := r.begin(ctx, &resp.Diagnostics)
	id := req.ID
	if id == "" && req.Identity != nil {
		id = fieldsOf(req.Identity.Raw).text("id")
	} else if r.Import != nil {
		err := r.withClient(ctx, r.connection, func(client C) (err error) {
			id, err = r.Import(ctx, client, req.ID)
			return err
		})
		if report.failed(fmt.Sprintf("Cannot import `%s` %q", r.TypeName(), req.ID), err) {
			return
		}
	}
	resp.Diagnostics.Append(store(ctx, textFields(map[string]string{"id": id}), &resp.State, resp.Identity)...)
}

// shellWord quotes an ID, if it needs that, for a command that users paste.
func shellWord(text string) string {
	if strings.Trim(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./%") == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
