package v1

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"golang.org/x/sync/errgroup"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv1"
)

var (
	isName        = attrs.Check(influxv1.CheckText)
	isStorageName = attrs.Check(influxv1.CheckStorageName)
)

// compositeID is the "id" attribute of an object that only its parents' names identify.
func compositeID(form string) schema.StringAttribute {
	return attrs.Computed("The names that identify the object, as `" + form + "`.")
}

// importBy ends the description of a resource with a compositeID.
func importBy(form string) string {
	return "\n\nImport by `" + form + "`. Within a name, write `%` as `%25` and `/` as `%2F`."
}

// keyword makes an attribute one of InfluxQL's words, which compare by what they parse to.
func keyword[T comparable](attribute schema.StringAttribute, parse func(string) (T, error)) schema.StringAttribute {
	attribute.Validators = append(attribute.Validators, attrs.Check(func(text string) error {
		_, err := parse(text)
		return err
	}))
	return sameKeyword(parse).On(attribute)
}

func sameKeyword[T comparable](parse func(string) (T, error)) attrs.SameWhen {
	return func(stored, configured string) bool {
		a, errA := parse(stored)
		b, errB := parse(configured)
		return errA == nil && errB == nil && a == b
	}
}

// explainCreate adds what the client cannot know to a failed create: the ID to import, or the remedy for a missing parent.
func explainCreate(id string, err error) error {
	if errors.Is(err, influxv1.ErrExists) {
		return &influx.ExistsError{ID: id}
	}
	if failure, ok := errors.AsType[*influxv1.StatementError](err); ok && failure.Missing() != "" {
		return fmt.Errorf("%w; check the name, or create that `influxdb_v1_%s` first and make this resource depend on it",
			err, strings.ReplaceAll(failure.Missing(), " ", "_"))
	}
	return err
}

func skipIfMonitoring[M any](item *crud.Item[M], database string) {
	if database == influxv1.MonitoringDatabase {
		item.Skip = "the server's own monitoring database"
	}
}

func databaseNames[M any](ctx context.Context, c *influxv1.Client, l *crud.Listing[M]) ([]string, error) {
	names, complete, err := c.Databases(ctx)
	if !complete {
		l.Incomplete("The provider's user is not an administrator, and sees only the databases that it may use")
	}
	return names, err
}

// childrenOf lists what each parent holds, several at a time, and in the parents' order. A missing parent holds nothing.
func childrenOf[T any](ctx context.Context, parents []string, list func(context.Context, string) ([]T, error)) ([][]T, error) {
	const atOnce = 8
	children := make([][]T, len(parents))
	var group errgroup.Group
	group.SetLimit(atOnce)
	for i, parent := range parents {
		group.Go(func() (err error) {
			if children[i], err = list(ctx, parent); errors.Is(err, influx.ErrNotFound) {
				return nil
			}
			return err
		})
	}
	return children, group.Wait()
}
