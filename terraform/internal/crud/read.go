package crud

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/caller"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/promise"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

func (r *managed[C, M]) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	prior := object.Of(req.State.Raw)
	ctx, o := r.begin(caller.WithModule(ctx, req.ProviderMeta), &resp.Diagnostics, req.Private, prior)
	// The framework wants an identity even for an object that is gone, and Pulumi never sends the stored one.
	resp.Diagnostics.Append(store(ctx, prior, &resp.State, resp.Identity)...)
	if !r.connected() {
		report.Warn(ctx, "Not refreshed", "The provider's settings are not known yet, so %s is planned from its stored state.", r.subject(prior))
		return
	}
	current, err := o.refresh(ctx, prior)
	if errors.Is(err, influx.ErrNotFound) {
		resp.State.RemoveResource(ctx)
	} else if !o.Failed("Cannot read "+r.subject(prior), err) {
		resp.Diagnostics.Append(store(ctx, current, &resp.State, resp.Identity)...)
		resp.Diagnostics.Append(o.remember(ctx, resp.Private)...)
	}
}

func (o *operation[C, M]) refresh(ctx context.Context, prior object.Fields) (object.Fields, error) {
	why := Refresh
	if o.memory.Importing {
		why = Import
	}
	if o.call.Viewing {
		why = Lookup
	}
	if err := o.confirmHome(ctx, prior, promise.Unproven); err != nil {
		return nil, err
	}
	current, err := o.read(influx.InRun(ctx, o.ledger()), o.connection, prior, why)
	if err != nil {
		return nil, err
	}
	o.settle(ctx, current)
	if why != Refresh {
		o.memory.Undeclared = o.importedInputs(ctx, current)
		// Pulumi plans nothing for an import, and may go on to delete the same object for the resource that had it.
		o.claim(ctx, current, promise.Keeps)
	}
	return current, nil
}

func (r *managed[C, M]) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	ctx, o := r.begin(ctx, &resp.Diagnostics, nil)
	id := req.ID
	if id == "" && req.Identity != nil {
		id = object.Of(req.Identity.Raw).Text("id")
	} else if r.Import != nil {
		err := r.withClient(ctx, r.connection, func(client C) (err error) {
			id, err = r.Import(ctx, client, req.ID)
			return err
		})
		if o.Failed(fmt.Sprintf("Cannot import `%s` %q", r.TypeName(), req.ID), err) {
			return
		}
	}
	o.memory.Importing = true
	imported := object.OfTexts(map[string]string{"id": id})
	o.noteSpellings(imported)
	resp.Diagnostics.Append(store(ctx, imported, &resp.State, resp.Identity)...)
	resp.Diagnostics.Append(o.remember(ctx, resp.Private)...)
}
