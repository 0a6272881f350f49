package v3

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv3"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

type pluginPackagesModel struct {
	ID       types.String `tfsdk:"id"`
	Packages types.Set    `tfsdk:"packages"`
	Versions types.Map    `tfsdk:"versions"`
}

// requirements are by their text. An import has only the names in its ID.
func (m *pluginPackagesModel) requirements() map[string]requirement {
	texts := attrs.Strings(m.Packages)
	if m.Packages.IsNull() {
		texts = strings.Split(m.ID.ValueString(), ",")
	}
	requirements := map[string]requirement{}
	for _, text := range texts {
		requirements[text], _ = parseRequirement(text) // The schema and Import have checked it.
	}
	return requirements
}

func (m *pluginPackagesModel) names() (names []string) {
	for _, r := range m.requirements() {
		names = append(names, r.name)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// inspect runs a plugin, as nothing else lists packages. It fills in the versions, and returns the texts that are not
// met.
func (m *pluginPackagesModel) inspect(ctx context.Context, c client) (unmet []string, err error) {
	plugin, found := ownPlugin("packages", packagesSource), map[string]installed{}
	names, _ := json.Marshal(m.names()) // Plain data always encodes.
	run := func() error {
		_, err := c.RunPlugin(
			ctx,
			plugin,
			influxv3.InternalDatabase,
			map[string]string{"names": string(names)},
			"Packages: ",
			&found,
		)
		return err
	}
	err = run()
	if influxv3.IsMissingPlugin(err) {
		err = c.ProvidePlugin(ctx, plugin, nil)
		if err == nil {
			err = run()
		}
	}
	versions := map[string]string{}
	for name, p := range found {
		versions[name] = p.Version
	}
	for text, r := range m.requirements() {
		if !r.isMetBy(found[r.name]) {
			unmet = append(unmet, text)
		}
	}
	m.Versions = attrs.StringMap(versions)
	return slices.Sorted(slices.Values(unmet)), err
}

var isRequirement = attrs.Check(func(text string) error {
	if _, err := parseRequirement(text); err != nil {
		return fmt.Errorf("an entry %w", err)
	}
	return nil
})

func pluginPackagesSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "Python packages for the plugins of InfluxDB 3 Core or Enterprise, 3.6 or later. " +
			"The server must be started with `--plugin-dir`. " +
			"It runs its own installer, and all plugins share the packages. The provider uploads a small plugin that reads " +
			"their versions. " +
			"The server cannot remove a package, so one that leaves the program stays installed. " +
			"A plugin that has imported a package keeps that version until the server restarts.\n\nImport by the packages' " +
			"names, with commas between them.",
		Attributes: map[string]schema.Attribute{
			"id": attrs.Computed("The names of the packages that the resource was created with, with commas between " +
				"them."),
			"packages": schema.SetAttribute{
				Required:    true,
				ElementType: types.StringType,
				Validators: []validator.Set{
					setvalidator.SizeAtLeast(1),
					setvalidator.NoNullValues(),
					setvalidator.ValueStringsAre(isRequirement),
				},
				MarkdownDescription: "The requirements, each a name such as `pandas`, " +
					"a name with versions such as `pandas>=2.2,<3`, " +
					"or a name with an address that the server can reach, such as `tools @ file:///opt/tools-1.0-py3-none-any.whl`.",
			},
			"versions": schema.MapAttribute{
				Computed:            true,
				ElementType:         types.StringType,
				MarkdownDescription: "The installed version of each package, by its name in lower case.",
			},
		},
	}
}

func pluginPackages() crud.Kind {
	return define(crud.Spec[client, pluginPackagesModel]{
		Name:   "v3_plugin_packages",
		Schema: pluginPackagesSchema,
		Attrs: crud.Attrs{
			"versions": {Volatile: true},
		},
		Needs:    crud.Needs{Server: atLeast(uploadsSince), ToCreate: takesUploads},
		FastPath: true,
		Plan: func(ctx context.Context, c client, change *crud.Change[pluginPackagesModel]) error {
			if !change.Creating && change.Plan.Packages.Equal(change.Prior.Packages) {
				return nil
			}
			crud.Note(ctx, plannedPackages{})
			return planEngineUse(ctx, c, change, engineUse{by: "packages", uploads: true, installs: true})
		},
		Create: func(ctx context.Context, c client, m *pluginPackagesModel) error {
			m.ID = types.StringValue(strings.Join(m.names(), ","))
			return installPackages(ctx, c, m)
		},
		Read: func(ctx context.Context, c client, m *pluginPackagesModel, why crud.Reason) error {
			unmet, err := m.inspect(ctx, c)
			met := slices.DeleteFunc(slices.Sorted(maps.Keys(m.requirements())), func(text string) bool {
				return slices.Contains(unmet, text)
			})
			m.Packages = attrs.StringSet(met)
			if err == nil && (len(m.Versions.Elements()) == 0 || why != crud.Refresh && len(unmet) > 0) {
				return influx.ErrNotFound
			}
			return err
		},
		Update: func(ctx context.Context, c client, _ pluginPackagesModel, m *pluginPackagesModel) error {
			return installPackages(ctx, c, m)
		},
		Delete: func(ctx context.Context, _ client, m pluginPackagesModel) error {
			report.Warn(ctx, "left-in-place", "Packages left in place",
				"The server cannot uninstall packages, so %q were only removed from state. Plugins can still import "+
					"them.", m.names())
			return nil
		},
		Import: func(_ context.Context, _ client, text string) (string, error) {
			var names []string
			for name := range strings.SplitSeq(text, ",") {
				r, err := parseRequirement(name)
				if err != nil || r.origin != nil || r.versions != nil {
					return "", report.Fail(rules.InvalidInput,
						"give only the names of packages, such as %q", "pandas,requests")
				}
				names = append(names, r.name)
			}
			return strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ","), nil
		},
	})
}

func installPackages(ctx context.Context, c client, m *pluginPackagesModel) error {
	defer c.LockPackages()()
	if _, err := m.inspect(ctx, c); err != nil {
		return err
	}
	before := attrs.Entries(m.Versions)
	if err := c.InstallPackages(ctx, attrs.Strings(m.Packages)); err != nil {
		return err
	}
	unmet, err := m.inspect(ctx, c)
	if err != nil {
		return fmt.Errorf("%w; the packages may exist on the server by now, and the next run checks them", err)
	}
	for name, version := range attrs.Entries(m.Versions) {
		if before[name] != "" && before[name] != version {
			report.Warn(
				ctx,
				"restart-needed",
				"The change may need a restart",
				"%q went from %s to %s. If a plugin has imported it, the old version runs until the server restarts.",
				name,
				before[name],
				version,
			)
		}
	}
	if len(unmet) > 0 {
		for i, text := range unmet {
			unmet[i] = m.requirements()[text].name
		}
		return report.Refuse(rules.RequestFailed, "packages",
			"asks for %q, which the server did not install as asked, and it does not tell why. Check the names and "+
				"versions, and that the server reaches its package index. One bad entry keeps all from being "+
				"installed", unmet)
	}
	return nil
}
