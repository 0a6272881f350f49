package adopt

import "github.com/seriesops/pulumi-influxdb/provider/internal/project"

const repository = "seriesops/pulumi-influxdb"

// installCommands get the SDK. YAML has none, and Pulumi would look for the plugin among its own providers.
func (o options) installCommands() []string {
	if o.language == "yaml" {
		return nil
	}
	return []string{"pulumi install"}
}

// A hint is a paragraph, which also reads as Markdown, and the commands that it leads to.
type hint struct {
	text     string
	commands []string
}

// installFromClone takes the place of `pulumi install` in each language that has an SDK.
var installFromClone = map[string][]string{
	"python":     {`PIP_FIND_LINKS="$CLONE/dist" pulumi install`},
	"typescript": {`npm install "$CLONE"/dist/*.tgz`},
	"go":         {`go mod edit -replace "github.com/` + repository + `/sdk/v2=$CLONE/sdk"`, "go mod tidy"},
	"csharp":     {`dotnet restore --source "$CLONE/dist" --source https://api.nuget.org/v3/index.json`},
	"java": {
		`mvn org.apache.maven.plugins:maven-install-plugin:3.1.3:install-file -Dfile="$(ls "$CLONE"/dist/*.jar)"`,
	},
}

// installHint says how to get the provider where installCommands cannot. Nothing tells this command whether its own
// version is published.
func (o options) installHint() hint {
	switch o.language {
	case project.HCL:
		return hint{text: "If `tofu init` cannot find the provider, that version is not published. " +
			"Build it from a clone, as described in\nhttps://github.com/" + repository + "/blob/main/docs/terraform.md"}
	case "yaml":
		return hint{
			text: "A YAML project does not download the provider by itself. Unless `pulumi plugin ls` lists influxdb, " +
				"first run\n`make install` in a clone of the provider, or get a published release with:",
			commands: []string{"pulumi plugin install resource influxdb --server github://api.github.com/" + repository},
		}
	}
	return hint{
		text: "If `pulumi install` cannot find the provider's package, that version is not published. " +
			"Run `make install packages`\nin a clone of the provider, set CLONE to the clone's folder, " +
			"and use this in place of `pulumi install`:",
		commands: installFromClone[o.language],
	}
}
