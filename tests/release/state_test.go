package release

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func TestStateHoldsEveryKind(t *testing.T) {
	forEachRelease(t, func(t *testing.T, release folder, e engine) {
		var held []string
		for name := range stacks {
			for _, resource := range gjson.Get(release.in(name).read(t, e.file(stateFile)), e.resources).Array() {
				held = append(held, resource.Get("type").Str)
			}
		}
		kinds := frozenSurface(t, release, e).kinds()
		require.NotEmpty(t, kinds)
		for _, kind := range kinds {
			assert.True(t, slices.Contains(held, kind), "no stack holds a %s", kind)
		}
	})
}

// OpenTofu passes all state through the provider as it opens it. Pulumi keeps the outputs of an unchanged resource as
// they are, so a lost one shows only in a refresh, below, and in the interface.
func TestStateOpensWholeAndUnchanged(t *testing.T) {
	forEachRelease(t, func(t *testing.T, release folder, e engine) {
		for name := range stacks {
			t.Run(name, func(t *testing.T) {
				listener := testserver.Listen(t, "")
				frozen, at := thaw(t, release.in(name), e, listener)
				r := e.start(t, release.in(name).read(t, e.programFile), at)
				r.setState(frozen)

				changes := r.plan()
				// OpenTofu shows it as an update that an attribute has become sensitive, as a trigger's arguments have.
				if changes["influxdb_v3_trigger.heartbeat"] == "update" {
					delete(changes, "influxdb_v3_trigger.heartbeat")
				}
				require.Empty(t, changes)
				r.apply()
				assert.Empty(t, e.losses(frozen, r.state()))
				assert.Empty(t, listener.Calls(), "an unchanged stack needs no request")
			})
		}
	})
}

// The refresh, the update and the destroy each start from state that today's provider has never rewritten.
func TestStateManagesItsObjects(t *testing.T) {
	forEachRelease(t, func(t *testing.T, release folder, e engine) {
		one, two := testserver.InfluxDB1(t), testserver.InfluxDB2(t)
		program := release.in("live").read(t, e.programFile)
		r := e.start(t, program, liveSite(t, one, two))
		r.apply()
		// The query reads the policy that was the default when it was made, and the programs leave that order open.
		one.InfluxQL("DROP CONTINUOUS QUERY hourly_cpu ON telegraf", "CREATE CONTINUOUS QUERY hourly_cpu ON telegraf "+
			"RESAMPLE FOR 2h BEGIN SELECT mean(usage_user) INTO one_year.cpu FROM raw.cpu GROUP BY time(1h), * END")
		frozen := e.transplant(t, release.in("live").read(t, e.file(stateFile)), r.state())
		tokens := func() any { return two.Get("/api/v2/authorizations").Get("authorizations.#.token").Value() }
		issued := tokens()

		r.setState(frozen)
		r.refresh()
		assert.Empty(t, e.losses(frozen, r.state()))
		require.Empty(t, r.plan())

		r.setState(frozen)
		r.setProgram(strings.NewReplacer(
			"Sensors on the factory floor", "Edited", "Raw readings", "Edited", "Lets the sensors write their readings", "Edited",
			"Keeps hourly means after the raw signals expire", "Edited", "365d", "400d", "READ", "ALL", "Throwaway-value-1", "Throwaway-value-2",
			"17m", "23m", "Lets the gateways write", "Edited too",
		).Replace(program))
		assert.Equal(t, []string{"update"}, slices.Compact(slices.Sorted(maps.Values(r.plan()))))
		r.apply()
		assert.Equal(t, "Edited", two.Get("/api/v2/orgs?org=IoT").Get("orgs.0.description").Str)
		assert.Equal(t, "Edited", two.Get("/api/v2/tasks").Get(`tasks.#(name=="hourly-mean").description`).Str)
		signals := two.Get("/api/v2/buckets?org=IoT&name=signals").Get("buckets.0")
		assert.Equal(t, `["Edited",604800,["plant-a"]]`, signals.Get("[description,retentionRules.0.everySeconds,labels.#.name]").Raw)
		assert.True(t, two.Get("/api/v2/authorizations").Get(`authorizations.#(description=="Edited")`).Exists())
		assert.ElementsMatch(t, issued, tokens())
		assert.Contains(t, one.Rows("SHOW RETENTION POLICIES ON telegraf", "name", "duration"), "one_year 9600h0m0s")
		assert.Equal(t, []string{"ALL PRIVILEGES"}, one.Rows("SHOW GRANTS FOR grafana", "privilege"))
		assert.True(t, one.CanLogIn("grafana", "Throwaway-value-2"))
		// The first release has neither kind. However a server runs a downsampling, it must hold the inputs for an import.
		if strings.Contains(program, "17m") {
			assert.Contains(t, one.InfluxQL("SHOW CONTINUOUS QUERIES").Raw, "23m")
			assert.Contains(t, two.Get("/api/v2/tasks").Raw, "23m")
			assert.True(t, two.Get("/api/v2/authorizations").Get(`authorizations.#(description=="Edited too")`).Exists())
		}
		assert.Empty(t, r.plan())

		r.setState(frozen)
		r.setProgram(program)
		r.destroy()
		assert.Equal(t, []any{two.OrgName}, two.Get("/api/v2/orgs").Get("orgs.#.name").Value())
		assert.Equal(t, []any{two.Username}, two.Get("/api/v2/users").Get("users.#.name").Value())
		assert.Equal(t, []any{two.Token}, tokens())
		assert.Equal(t, http.StatusNotFound, two.Status("/api/v2/buckets/"+signals.Get("id").Str))
		assert.Empty(t, one.Rows("SHOW DATABASES", "name"))
		assert.Equal(t, []string{one.Username}, one.Rows("SHOW USERS", "user"))
	})
}

var (
	timestamp = regexp.MustCompile(`^\d{4}-\d\d-\d\dT`)
	// chosenPerRun finds what differs each time that a program is applied: an ID, a token, an automatic name's suffix,
	// a digest, a time or a port.
	chosenPerRun = regexp.MustCompile(`\b[0-9a-f]{16}\b|[\w-]{86}==|^autonamed-|^[0-9a-f]{12}$|` + timestamp.String() + "|" + loopbackURL.String())
	lastRun      = regexp.MustCompile(`\.(lastRun|last_run_)\w+$`)
)

// transplant makes a frozen state describe the objects of a fresh one. It takes over only the texts that are chosen
// per run, so the shape, the private data and every other value stay as the release wrote them.
func (e engine) transplant(t *testing.T, frozen, fresh string) string {
	t.Helper()
	donors := map[string]gjson.Result{}
	for _, resource := range gjson.Get(fresh, e.resources).Array() {
		donors[resource.Get(e.address).String()] = resource
	}
	for _, resource := range gjson.Get(frozen, e.resources).Array() {
		donor := donors[resource.Get(e.address).String()]
		grafted := editMemories(t, asJSON(t, graft(resource.Value(), donor.Value())), func(memory string) string {
			return asJSON(t, graft(gjson.Parse(memory).Value(), gjson.Parse(memoryOf(t, donor.Raw)).Value()))
		})
		frozen = strings.Replace(frozen, resource.Raw, grafted, 1)
	}
	return frozen
}

func graft(value, donor any) any {
	switch value := value.(type) {
	case map[string]any:
		donors, _ := donor.(map[string]any)
		for key := range value {
			// This entry of Pulumi's bridge holds the memory, beside a stamp that looks like an ID.
			if key != "__meta" {
				value[key] = graft(value[key], donors[key])
			}
		}
	case []any:
		donors, _ := donor.([]any)
		for i := range min(len(value), len(donors)) {
			value[i] = graft(value[i], donors[i])
		}
	case string:
		if text, isText := donor.(string); isText && chosenPerRun.MatchString(value) {
			return text
		}
	}
	return value
}

// losses lists the values of one state that a later one lacks or holds otherwise. It may hold more.
func (e engine) losses(before, after string) (lost []string) {
	kept := e.stored(after)
	for address, values := range e.stored(before) {
		lost = append(lost, lossesIn(address, values, kept[address])...)
	}
	return lost
}

func lossesIn(path string, was, is gjson.Result) (lost []string) {
	switch {
	case was.Type == gjson.Null:
	case is.Get("plaintext").Exists() && !was.Get("plaintext").Exists():
		// Becoming a secret is no loss.
		return lossesIn(path, was, gjson.Parse(is.Get("plaintext").Str))
	case was.IsObject() && is.IsObject():
		for key, value := range was.Map() {
			// Pulumi's bridge keeps its own notes under such keys.
			if !strings.HasPrefix(key, "__") {
				lost = append(lost, lossesIn(path+"."+key, value, is.Map()[key])...)
			}
		}
	case was.IsArray() && is.IsArray() && len(was.Array()) == len(is.Array()):
		for i, value := range was.Array() {
			lost = append(lost, lossesIn(fmt.Sprint(path, ".", i), value, is.Array()[i])...)
		}
	case timestamp.MatchString(was.Str) && timestamp.MatchString(is.Str):
		// The server moves a task's times by itself.
	case lastRun.MatchString(path) && was.Raw == `""` && is.Type == gjson.String:
		// A schedule's first run may fall within a test.
	case was.Type != is.Type || was.String() != is.String():
		lost = append(lost, fmt.Sprintf("%s was %s, and is %s", path, was.Raw, is.Raw))
	}
	return lost
}
