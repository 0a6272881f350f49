package crud

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/promise"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// Kind is a Spec with its type parameters hidden, so that catalogues can list them.
type Kind interface {
	// TypeName is the full name, such as "influxdb_bucket".
	TypeName() string
	Facts() Facts
	Resource(engine dialect.Engine) resource.Resource
	DataSources(engine dialect.Engine) []func() datasource.DataSource
	// ListResource is nil for a kind that cannot be listed.
	ListResource(engine dialect.Engine) list.ListResource
	Reader(connection *Connection, why Reason) lookup.Reader
	// Major is the generation's.
	Major() int
	// Suits refuses a server of another generation or edition.
	Suits(server influx.Server) error
	// Has tells whether the kind has a top-level attribute.
	Has(attribute string) bool
	// Takes tells whether a program can set a top-level attribute or block.
	Takes(attribute string) bool
	Type() tftypes.Type
	Profile(ctx context.Context, f object.Fields) Profile
	// Enter notes in the ledger a Step that keeps its object. Foresee needs that of all of a plan's steps, and only reads.
	Enter(ctx context.Context, connection *Connection, step Step)
	Foresee(ctx context.Context, connection *Connection, step Step) (*Forecast, error)
	// Keep does for the run what the plan of an unchanged object of a Steady kind does, unless that plan would be refused.
	Keep(ctx context.Context, connection *Connection, held Held) bool
	// Unchanged tells whether a refresh would store the same again, in silence. A refresh in the same call takes over what it found.
	Unchanged(ctx context.Context, connection *Connection, held Held) bool

	tenant(f object.Fields) string
	backlog(ctx context.Context, connection *Connection, user consumer, change promise.Retention) (promise.Backlog, error)
	refit(ctx context.Context, connection *Connection, user consumer) error
	checkNew(ctx context.Context, connection *Connection, config object.Fields) error
}

// Facts are the Spec's fields of the same names, for the code that walks the catalogue.
type Facts struct {
	Name, Retention, Credential                                                string
	Key, Replace, Volatile, WriteOnly, Alternatives, ZeroMatters, ListingReads []string
	ImportsSecrets                                                             []string
	Refers                                                                     []Ref
	Derived                                                                    map[string][]string
	Combined, Tokens, Timed, Steady                                            bool
	Holds, Access, Labels, AutoNamed, Founds                                   bool
	// Uses are the kinds that the Spec's Uses can find. GivenID tells that the server gives the objects their IDs.
	Uses                                  []string
	Dependent, Permits, Mentions, GivenID bool
	// Insists tells that the kind is a Consumer.
	Tolerates, Insists bool
	// PasswordVersion stands in for the Password's write-only twin.
	Password, PasswordVersion string
}

// Names tells whether an attribute is a reference.
func (f Facts) Names(attribute string) bool {
	return slices.ContainsFunc(f.Refers, func(ref Ref) bool { return ref.Attribute == attribute })
}

type kind[C, M any] struct {
	Spec[C, M]
	generation *Generation[C]
	// schema is built on first use, because the plugin starts for every command.
	schema         func() schema.Schema
	objectType     func() tftypes.Type
	attributeTypes func() map[string]attr.Type
}

// Define makes a Kind for a catalogue.
func Define[C, M any](generation *Generation[C], spec Spec[C, M]) Kind {
	k := &kind[C, M]{Spec: spec, generation: generation}
	k.schema = sync.OnceValue(func() schema.Schema { return k.withForceDestroy(spec.Schema()) })
	k.objectType = sync.OnceValue(func() tftypes.Type { return k.schema().Type().TerraformType(context.Background()) })
	k.attributeTypes = sync.OnceValue(func() map[string]attr.Type { return k.schema().Type().(attr.TypeWithAttributeTypes).AttributeTypes() })
	return k
}

const typePrefix = "influxdb_"

func (k *kind[C, M]) TypeName() string { return typePrefix + k.Name }

func (k *kind[C, M]) Has(attribute string) bool { return k.schema().Attributes[attribute] != nil }

func (k *kind[C, M]) Takes(attribute string) bool {
	a := k.schema().Attributes[attribute]
	return a == nil || a.IsOptional() || a.IsRequired()
}

func (k *kind[C, M]) Type() tftypes.Type { return k.objectType() }

func (k *kind[C, M]) insists() bool { return k.Consumer.Backlog != nil }

func (k *kind[C, M]) Major() int { return k.generation.Major }

func (k *kind[C, M]) Facts() Facts {
	return Facts{
		Name: k.Name, Retention: k.Retention, Credential: k.Credential,
		Key: k.Key, Replace: k.Replace, Volatile: k.Volatile, WriteOnly: k.WriteOnly, Alternatives: k.Alternatives, ZeroMatters: k.ZeroMatters, ListingReads: k.ListingReads,
		ImportsSecrets: k.ImportsSecrets, Refers: k.Refers, Derived: k.derived(), Combined: k.Combined,
		Tokens: k.Tokens != nil, Timed: k.Timed, Steady: k.Steady || k.Plan == nil,
		Holds: k.Holds.Stores != nil, Access: k.Access.Role != nil, Labels: k.Labels.Labeller != nil, AutoNamed: k.AutoNamed, Founds: k.Founds,
		Uses: k.Uses.Kinds, Dependent: k.Dependent || k.Uses.Find != nil, Permits: k.Permits != nil, Mentions: k.Mentions != nil, GivenID: k.generation.GivesIDs,
		Tolerates: k.Tolerates != nil, Insists: k.insists(), Password: k.Password, PasswordVersion: versionOf(k.Password),
	}
}

func (k *kind[C, M]) DataSources(engine dialect.Engine) []func() datasource.DataSource {
	return k.source().DataSources(engine)
}

func (k *kind[C, M]) ListResource(engine dialect.Engine) list.ListResource {
	if k.List == nil {
		return nil
	}
	return k.source().ListResource(engine)
}

func (k *kind[C, M]) source() lookup.Source {
	source := lookup.Source{Spec: k.Lookup, TypeName: k.TypeName(), ResourceSchema: k.schema, Flat: k.generation.Flat, Defaulted: k.defaulted()}
	source.Omit = append(slices.Clip(source.Omit), forceDestroy)
	source.Reader = func(providerData any, dataSource bool) lookup.Reader {
		connection, _ := providerData.(*Connection)
		if dataSource {
			return k.Reader(connection, Lookup)
		}
		return k.Reader(connection, Import)
	}
	return source
}

// apply runs an operation on the model of an object, and returns the object as state should hold it. After a failure
// that is as far as the operation got.
func (k *kind[C, M]) apply(ctx context.Context, connection *Connection, given object.Fields, operation func(C, *M) error) (object.Fields, error) {
	m, err := k.decode(ctx, given)
	if err != nil {
		return given, err
	}
	err = k.withClient(ctx, connection, func(client C) error { return operation(client, &m) })
	changed, encodingErr := k.settled(ctx, m)
	result := maps.Clone(given)
	maps.Copy(result, k.savedAs(given, changed))
	return result, cmp.Or(err, encodingErr)
}

// ask is apply for an operation that leaves the model alone.
func (k *kind[C, M]) ask(ctx context.Context, connection *Connection, given object.Fields, operation func(C, M) error) error {
	m, err := k.decode(ctx, given)
	if err != nil {
		return err
	}
	return k.withClient(ctx, connection, func(client C) error { return operation(client, m) })
}

func (k *kind[C, M]) read(ctx context.Context, connection *Connection, prior object.Fields, why Reason) (object.Fields, error) {
	current, err := k.apply(ctx, connection, prior, func(client C, m *M) error { return k.Read(ctx, client, m, why) })
	if err != nil {
		return nil, err
	}
	k.hideUnmanagedLabels(prior, current, why)
	return current, nil
}

// deciding is the context of a read that only serves a decision: it is silent, and up to date.
func deciding(ctx context.Context) context.Context { return influx.Fresh(report.Muted(ctx)) }
