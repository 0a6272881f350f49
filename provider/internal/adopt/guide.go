package adopt

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"github.com/seriesops/pulumi-influxdb/provider/internal/project"
	"github.com/seriesops/pulumi-influxdb/terraform/shim/blueprint"
)

const (
	guideFile = "MIGRATION.md"
	mapFile   = "points.map"
	// cutoverFile is empty until the clients begin to move. Only its first line counts, so a step may be repeated.
	cutoverFile = "cutover.txt"

	againstCore = "InfluxDB 3 Core has limits that affect this move"
)

// guide writes the files that lead through a move.
type guide struct {
	options
	blueprint.Migration
	// settings are the commands that give the program's.
	settings []string
}

// A step is one item of the guide's list. Its texts are in Markdown.
type step struct {
	title    string
	texts    []string
	commands []string
}

func (g guide) files() project.Files {
	files := project.Files{guideFile: []byte(g.markdown()), mapFile: []byte(g.pointsMap())}
	if g.hasRollups() {
		files[cutoverFile] = nil
	}
	return files
}

func (g guide) hasRollups() bool {
	return slices.ContainsFunc(g.Resources, func(r *blueprint.Resource) bool { return r.AfterMove })
}

func (g guide) hasExpiring() bool {
	return slices.ContainsFunc(g.Pairs, func(pair blueprint.Pair) bool { return pair.Expires })
}

func (g guide) pointsMap() string {
	lines := []string{"# For influxdb-copy: each line has a source on the old server, and its target on the new one."}
	if g.hasRollups() {
		lines = append(lines,
			"# A line with four more words leaves out a rollup's last windows, which the new server computes itself.",
			"# Those words are the length of a window, how long before --cutover to start leaving windows out,",
			"# and patterns for the rollup's measurements and its fields. A ! before a pattern negates it.")
	}
	for _, pair := range g.Pairs {
		if len(pair.Holds) == 0 {
			lines = append(lines, mapLine(pair.Source, pair.Target))
		}
		for _, hold := range pair.Holds {
			lines = append(lines, mapLine(pair.Source, pair.Target, hold.Every, hold.Before, hold.Measurements, hold.Fields))
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

// mapLine quotes what shellquote would leave to start a comment, or would fill with backslashes.
func mapLine(words ...string) string {
	for i, word := range words {
		words[i] = shellquote.Join(word)
		if words[i] != word || strings.ContainsAny(word, "#^") {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

func (g guide) markdown() string {
	var text strings.Builder
	fmt.Fprintf(&text, "# From InfluxDB %d to InfluxDB %d\n\n", g.From, g.move.To)
	text.WriteString("The program in this folder sets up the new server, and the steps below move the points and " +
		"the clients to it. Read the whole page first, since the sections after the steps say what your clients must " +
		"change. Then run the steps in this folder, in one shell, and go on only when a command has succeeded. " +
		"No step changes the old server. You can repeat any of them until the rollups have started.\n")
	if g.hasRollups() {
		text.WriteString("\nA rollup is a continuous query, task or downsampling that summarizes points window by " +
			"window. The program has a downsampling for each one that can be moved.\n")
	}
	if len(g.Warnings) > 0 {
		fmt.Fprintf(&text, "\n## %s\n\n- %s\n", againstCore, strings.Join(g.Warnings, "\n- "))
	}
	text.WriteString(g.requirements())
	text.WriteString("\n## The steps\n")
	for i, s := range g.steps() {
		fmt.Fprintf(&text, "\n%d. **%s.** %s\n", i+1, s.title, strings.Join(s.texts, " "))
		if len(s.commands) > 0 {
			fmt.Fprintf(&text, "\n   ```sh\n   %s\n   ```\n", strings.Join(s.commands, "\n   "))
		}
	}
	return text.String() + g.Notes
}

// requirements is the section on what the steps take for granted.
func (g guide) requirements() string {
	server := fmt.Sprintf("- A new InfluxDB %d that is set up and has no data yet, and its operator token.", g.move.To)
	if g.move.To == 3 && g.hasRollups() {
		server += " For the rollups it must be 3.6 or later, and started with `--plugin-dir`."
	}
	tool := "`pulumi`"
	if g.language == project.HCL {
		tool = "`tofu` (or `terraform`, which takes the same commands)"
	}
	install := g.installHint()
	section := "\n## What you need\n\n" + server + "\n- `influxdb-copy` and " + tool + " on your `PATH`.\n\n" +
		install.text + "\n"
	if len(install.commands) > 0 {
		section += "\n```sh\n" + strings.Join(install.commands, "\n") + "\n```\n"
	}
	return section
}

func (g guide) steps() []step {
	steps := []step{g.naming(), g.applying(), g.copying(), g.movingClients(), g.copyingAgain(), g.verifying()}
	if g.hasRollups() {
		steps = append(steps, g.startingRollups())
	}
	return append(steps, g.retiring())
}

func (g guide) naming() step {
	old := "INFLUXDB_FROM_TOKEN=..."
	if g.From == 1 {
		old = "INFLUXDB_FROM_USERNAME=... INFLUXDB_FROM_PASSWORD=..."
	}
	s := step{
		title: "Name both servers",
		texts: []string{
			"Replace each `...` with your value. `FROM` is the old server and `TO` the new one.",
			"The last two lines point the program at the new server.",
		},
		commands: []string{
			"export INFLUXDB_FROM_URL=... " + old,
			"export INFLUXDB_TO_URL=... INFLUXDB_TO_TOKEN=...",
			`export INFLUXDB_URL="$INFLUXDB_TO_URL" INFLUXDB_TOKEN="$INFLUXDB_TO_TOKEN"`,
			"unset INFLUXDB_USERNAME INFLUXDB_PASSWORD INFLUXDB_ORG",
		},
	}
	if g.From == 1 {
		s.texts = append(s.texts, "If the old server asks for no password, leave its user name and password empty.")
	}
	return s
}

// engine has the commands that differ between Pulumi and Terraform.
type engine struct {
	prepare                       []string
	apply, withoutRollups, tokens string
}

func (g guide) engine() engine {
	if g.language == project.HCL {
		return engine{
			prepare:        []string{"tofu init"},
			apply:          "tofu apply",
			withoutRollups: "-var " + project.MovedVariable + "=false",
			tokens:         "tofu output -json",
		}
	}
	return engine{
		prepare:        append(g.installCommands(), "pulumi stack select --create main"),
		apply:          "pulumi up",
		withoutRollups: "--exclude '**:Downsampling::**'",
		tokens:         "pulumi stack output --show-secrets --json",
	}
}

func (g guide) applying() step {
	s, e := step{title: "Apply the program"}, g.engine()
	s.texts = []string{"This sets up the new server."}
	apply := e.apply
	if g.hasRollups() {
		apply += " " + e.withoutRollups
		s.texts = append(s.texts, "The rollups are left out for now, since they would see only a part of the points.")
	}
	if len(g.settings) > 0 {
		s.texts = append(s.texts, "Each setting is the password of one user on the new server.",
			"Give the old password if it has 8 to 72 bytes, so that clients can keep it.")
	}
	s.commands = slices.Concat(e.prepare, g.settings, []string{apply})
	return s
}

// copyCommand skips expired points, which an old server shows until their whole shard is due.
func (g guide) copyCommand(options ...string) []string {
	words := slices.Concat([]string{"influxdb-copy"}, options, []string{"--map", mapFile})
	if g.hasExpiring() {
		words = append(words, "--expired skip")
	}
	if g.hasRollups() {
		words = append(words, `--cutover "$(head -n 1 `+cutoverFile+`)"`)
	}
	return []string{strings.Join(words, " ")}
}

func (g guide) copying() step {
	s := step{
		title: "Copy the points",
		texts: []string{
			"Clients can keep writing to the old server meanwhile. Go on when the command ends with `Equal`.",
			"If the new server cannot hold some points, it stops before it writes anything, and names an option:",
			"add that option to each `influxdb-copy` on this page.",
		},
		commands: g.copyCommand(),
	}
	if g.hasExpiring() {
		s.texts = append(s.texts, "`--expired skip` leaves out points that are past their retention,",
			"which the old server goes on showing for a while.")
	}
	if g.hasRollups() {
		s.texts = append(s.texts, "`--cutover` skips the rollups' last windows, which the new server computes itself.")
	}
	return s
}

func (g guide) movingClients() step {
	s := step{title: "Move the clients"}
	if g.hasRollups() {
		s.texts = append(s.texts, "Before the first client moves, record the time in `"+cutoverFile+"`, as below.")
		s.commands = append(s.commands, "date -u +%Y-%m-%dT%H:%M:%SZ >> "+cutoverFile)
	}
	if slices.ContainsFunc(g.Resources, func(r *blueprint.Resource) bool { return r.Exported }) {
		s.texts = append(s.texts, "The program's outputs, which the command below prints, are the clients' new tokens.")
		s.commands = append(s.commands, g.engine().tokens)
	}
	s.texts = append(s.texts, "Point each client at the new server, with [these changes](#what-clients-must-change).",
		"Then wait until none has buffered points left to send to the old server.")
	if g.HasOtherJobs {
		s.texts = append(s.texts, "The continuous queries or tasks that [stay behind](#what-has-no-equivalent)",
			"also write to the old server: let them finish their current window, or stop them.")
	}
	return s
}

func (g guide) copyingAgain() step {
	return step{
		title:    "Copy again",
		texts:    []string{"This copies only the points that the old server has received since the first copy."},
		commands: g.copyCommand(),
	}
}

func (g guide) verifying() step {
	return step{
		title: "Verify",
		texts: []string{
			"Wait until your slowest client has written again, and then compare the two servers.",
			"The command must end with `Equal`. If points are missing, something still writes to the old server:",
			"move that too, and copy again.",
		},
		commands: g.copyCommand("--verify"),
	}
}

func (g guide) startingRollups() step {
	s := step{
		title: "Start the rollups",
		texts: []string{
			"This applies the rest of the program. Each rollup continues after the last window that was copied,",
			"so it also fills in the windows during which the clients moved.",
			"On InfluxDB 3 a window appears only once its `lateness` has passed, by default 10 minutes after its end.",
		},
		commands: []string{g.engine().apply},
	}
	if g.Deadline > 0 {
		s.texts = append(s.texts, "Do this within "+roughly(g.Deadline)+" of the time in `"+cutoverFile+"`,",
			"or the points of those windows will have begun to expire.")
	}
	return s
}

// roughly rounds down.
func roughly(length time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case length >= 2*day:
		return fmt.Sprintf("%d days", length/day)
	case length >= 2*time.Hour:
		return fmt.Sprintf("%d hours", length/time.Hour)
	}
	return length.String()
}

func (g guide) retiring() step {
	s := step{
		title: "Retire the old server",
		texts: []string{
			"Stop it, and keep its files until the new one has a backup.",
			"If another project manages it, stop that project's scheduled runs, and do not destroy its stack.",
		},
	}
	if len(g.Stays) > 0 {
		s.texts = append(s.texts, "**Nothing was copied from** "+strings.Join(g.Stays, "; ")+".")
	}
	return s
}
