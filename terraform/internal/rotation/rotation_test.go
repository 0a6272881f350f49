package rotation_test

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func TestRotation(t *testing.T) {
	t.Parallel()
	shared := map[string]func(*testing.T, *series){
		"by age": byAge, "quick succession": quickSuccession, "a leak": leak, "what rotates": whatRotates, "unknown inputs": unknownInputs,
		"a saved plan": savedPlan, "deleted by hand": deletedByHand, "own token": ownToken, "import": imported,
		"failures": failures, "a killed run": killedRun,
	}
	ofInfluxDB2 := map[string]func(*testing.T, *series){
		"status and owner": statusAndOwner, "each status drifts": eachStatusDrifts, "switched off": switchedOff,
	}
	for name, c := range map[string]struct {
		start func(*testing.T) edition
		own   map[string]func(*testing.T, *series)
	}{
		"InfluxDB 2": {func(t *testing.T) edition { return influxDB2(t) }, ofInfluxDB2},
		"hashed":     {func(t *testing.T) edition { return influxDB2(t, testserver.HashedTokens) }, nil},
		"InfluxDB 3": {influxDB3, map[string]func(*testing.T, *series){"expiry": expiry, "a name used again": nameUsedAgain}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e, tests := c.start(t), maps.Clone(shared)
			maps.Copy(tests, c.own)
			for name, test := range tests {
				t.Run(name, func(t *testing.T) {
					t.Parallel()
					test(t, e.newSeries(t))
				})
			}
		})
	}
}

func byAge(t *testing.T, s *series) {
	first := s.up()
	id, firstID := s.state.ID(), s.state.Get("token_id").Str
	assert.WithinDuration(t, s.now.Add(90*day), s.state.Get("rotates_at").Time(), time.Millisecond)
	assert.False(t, s.wait(90*day-time.Second).plan().Changes)

	planned := s.wait(time.Second).plan()
	assert.Contains(t, planned.Warnings, "[rotation-due] Note: This run rotates a token")
	assert.Empty(t, planned.Retires)
	s.expect([]string{first})
	second := s.up()
	s.expect([]string{first, second})
	assert.Equal(t, id, s.state.ID())
	assert.WithinDuration(t, s.now.Add(7*day), s.state.Get("older_tokens."+firstID).Time(), time.Millisecond)
	assert.False(t, s.wait(7*day-time.Second).plan().Changes)

	planned = s.wait(time.Second).plan()
	assert.Contains(t, planned.Warnings, "[token-retires] Note: This run deletes an old token")
	assert.Equal(t, []string{firstID}, planned.Retires)
	s.expect([]string{first, second})
	assert.Equal(t, second, s.up())
	s.expect([]string{second}, first)

	// The overlap counts from the rotation, however late that comes.
	third := s.wait(1000 * day).up()
	s.expect([]string{second, third})
	s.provider.Delete(s.kind, s.state.State).OK(t)
	s.expect(nil, second, third)
}

func quickSuccession(_ *testing.T, s *series) {
	first, second, third := s.up(), s.edit(keeper(2)).up(), s.edit(keeper(3)).up()
	fourth := s.wait(3 * day).edit(keeper(4)).up()
	s.expect([]string{first, second, third, fourth})
	s.wait(4*day + time.Second).up()
	s.expect([]string{third, fourth}, first, second)
	s.edit(values{"overlap": "10d"}).up()
	s.wait(5 * day).up()
	s.expect([]string{third, fourth})
	s.wait(day).up()
	s.expect([]string{fourth}, third)
}

func leak(t *testing.T, s *series) {
	first, second := s.up(), s.edit(keeper(2)).up()
	assert.Contains(t, s.edit(values{"overlap": "0s"}).plan().Warnings, "[token-retires] This run deletes",
		"an overlap that is cut short is more than a note")
	assert.Equal(t, second, s.up())
	s.expect([]string{second}, first)
	assert.Equal(t, []string{s.state.Get("token_id").Str}, s.edit(keeper(3)).plan().Retires)
	s.expect([]string{s.up()}, second)
}

func whatRotates(t *testing.T, s *series) {
	first := s.up()
	for _, harmless := range []values{{"rotate_after": "2160h"}, {"rotate_after": nil}, {"keepers": values{}}, {"overlap": nil}, {"rotate_after": "30d"}} {
		assert.Equal(t, first, s.wait(day).edit(harmless).up(), "%v", harmless)
	}
	second := s.edit(values{"rotate_after": "5d"}).up()
	third := s.edit(s.redefined).up()
	s.expect([]string{first, second, third})
}

func unknownInputs(t *testing.T, s *series) {
	s.up()
	unknowns := []string{"keepers", "rotate_after", slices.Collect(maps.Keys(s.redefined))[0]}
	for _, name := range unknowns {
		planned := s.provider.Plan(s.kind, s.state.State, acctest.With(s.program, values{name: acctest.Unknown})).OK(t)
		assert.False(t, planned.Replaces, name)
		assert.Contains(t, planned.Warnings, "This run may rotate a token", name)
		assert.Equal(t, []any{acctest.Unknown, acctest.Unknown}, []any{planned.State["token"], planned.State["older_tokens"]}, name)
	}
	planned := s.provider.Plan(s.kind, s.state.State, acctest.With(s.program, values{"overlap": acctest.Unknown})).OK(t)
	assert.Equal(t, s.state.State["token"], planned.State["token"])
}

// Terraform plans again as it applies, from the state that the saved plan's refresh left.
func savedPlan(t *testing.T, s *series) {
	first, second := s.up(), s.edit(keeper(2)).up()
	saved := s.edit(values{"rotate_after": "80d"}).plan()
	again := s.wait(100*day).provider.Plan(s.kind, s.state.State, s.program).OK(t)
	assert.Equal(t, saved.State, again.State)
	assert.Contains(t, again.Warnings, "A rotation has become due")
	s.state = s.provider.Apply(s.kind, s.state.State, s.program).OK(t)
	s.expect([]string{first, second})
	s.expect([]string{second, s.up()}, first)
}

func deletedByHand(t *testing.T, s *series) {
	deleteCurrent := func() { s.Call(http.MethodDelete, s.remove(s.state.Get("token_id").Str), nil) }
	first, second := s.up(), s.edit(keeper(2)).up()
	s.wait(8 * day).refresh()
	deleteCurrent()
	require.ErrorContains(t, s.provider.Apply(s.kind, s.state.State, s.program).Err, "refresh to have it made again")
	s.expect([]string{first}, second)
	s.expect([]string{s.up()}, first, second)

	deleteCurrent()
	assert.Nil(t, s.refresh().state.State)
	s.expect([]string{s.up()})

	older := s.state.Get("token_id").Str
	current := s.edit(keeper(3)).up()
	s.Call(http.MethodDelete, s.remove(older), nil)
	assert.False(t, s.plan().Changes)
	assert.Empty(t, s.state.State["older_tokens"])
	s.expect([]string{current})
}

func ownToken(t *testing.T, s *series) {
	first := s.edit(s.powerful).up()
	s.provider = s.connect(first).Continuing(s.provider)
	second := s.edit(keeper(2)).edit(values{"overlap": "0s"}).up()
	s.expect([]string{first, second})
	assert.Contains(t, s.plan().Warnings, "An old token is kept past its overlap")
	require.ErrorContains(t, s.provider.Delete(s.kind, s.state.State).Err, "lock itself out")

	s.provider = s.connect(second).Continuing(s.provider)
	s.up()
	s.expect([]string{second}, first)
}

func imported(t *testing.T, s *series) {
	plain := s.provider.Create(s.plainKind, s.config(s.name)).OK(t)
	first := plain.Get("token").Str
	s.state = s.provider.Import(s.kind, plain.ID()).OK(t)
	assert.Equal(t, !s.showsValues, strings.Contains(s.state.Warnings, "value is not known"))
	assert.Equal(t, s.showsValues, s.up() == first)
	s.expect([]string{first})

	// The run that drops the plain resource leaves its token to this one.
	run := s.provider.Run()
	run.Plan(s.kind, s.state.State, s.program).OK(t)
	assert.Contains(t, run.Delete(s.plainKind, plain.Held()).OK(t).Warnings, "Left in place")

	second := s.wait(91 * day).up()
	s.expect([]string{first, second})
	s.wait(7 * day).up()
	s.expect([]string{second}, first)
}

// failures breaks each request of a rotation that also revokes, alone and with all that follow, before and after it lands.
func failures(t *testing.T, template *series) {
	refusal := testserver.Answer(http.StatusBadRequest, `{"code":"invalid","message":"no"}`)
	prepared := func() (*series, []string) {
		s := template.newSeries(t)
		old := []string{s.up(), s.edit(keeper(2)).up()}
		s.proxy.Reset()
		return s.edit(keeper(3)).edit(values{"overlap": "0s"}), old
	}
	s, _ := prepared()
	s.provider.Apply(s.kind, s.state.State, s.program).OK(t)
	for i, request := range s.proxy.Requests() {
		for name, fault := range map[string]testserver.Fault{
			"is refused":                        testserver.Nth(i+1, refusal),
			"lands, and all from there is lost": testserver.From(i+1, testserver.Landed(refusal)),
		} {
			s, old := prepared()
			before, at := s.program, fmt.Sprintf("request %d, %s, %s", i+1, request, name)
			s.proxy.Inject(fault)
			failed := s.provider.Apply(s.kind, s.state.State, s.program)
			require.Error(t, failed.Err, at)
			if s.proxy.Reset(); failed.Salvaged != nil {
				s.state.State = failed.Salvaged
			}
			assert.True(t, s.works(s.state.Get("token").Str), "state holds no working token after %s", at)
			// Taking the change back must leave no stray either.
			if s.state.Get("token").Str == old[1] && i%2 == 0 {
				before = acctest.With(before, keeper(2))
			}
			s.program = before
			s.expect([]string{s.up()}, old[0])
		}
	}
}

// killedRun stops a rotation right after the token is made, and stores no state.
func killedRun(t *testing.T, s *series) {
	kill := func() {
		ctx, stop := context.WithCancel(t.Context())
		s.proxy.Inject(testserver.When(func(r *testserver.Request) bool {
			return r.Method == http.MethodPost && !strings.Contains(r.URL.Path, "query")
		}, func(w http.ResponseWriter, r *testserver.Request) {
			stop()
			testserver.Pass(w, r)
		}))
		s.connect(s.Token).Until(ctx).Apply(s.kind, s.state.State, s.program)
		s.proxy.Reset()
	}
	first := s.up()
	s.edit(keeper(2))
	kill()
	require.Equal(t, 2, s.count(s.Server, s.name))
	s.expect([]string{first, s.up()})

	s.edit(keeper(3))
	kill()
	require.Equal(t, 3, s.count(s.Server, s.name))
	s.provider.Delete(s.kind, s.state.State).OK(t)
	s.expect(nil)
}

func statusAndOwner(t *testing.T, s *series) {
	shown := func() string {
		return s.Get("/api/v2/authorizations/" + s.state.Get("token_id").Str).Get("[description,user,permissions.#]").Raw
	}
	first, second := s.up(), s.edit(keeper(2)).up()
	assert.JSONEq(t, fmt.Sprintf(`[%q,"admin",1]`, s.name), shown())
	assert.Equal(t, second, s.edit(values{"status": "inactive", "description": s.name + " paused"}).up())
	assert.False(t, s.works(first) || s.works(second))
	s.edit(values{"status": nil, "description": s.name}).up()
	s.expect([]string{first, second})

	s.Call(http.MethodPost, "/api/v2/users", values{"name": "gateway"})
	third := s.edit(values{"user": "gateway"}).up()
	fourth := s.edit(values{"user": nil}).edit(keeper(3)).up()
	assert.JSONEq(t, fmt.Sprintf(`[%q,"gateway",1]`, s.name), shown())
	s.expect([]string{first, second, third, fourth})
}

func (s *series) switchByHand(id, status string) {
	s.Call(http.MethodPatch, "/api/v2/authorizations/"+id, values{"status": status})
}

func eachStatusDrifts(t *testing.T, s *series) {
	first, firstID := s.up(), s.state.Get("token_id").Str
	second, secondID := s.edit(keeper(2)).up(), s.state.Get("token_id").Str
	s.switchByHand(firstID, "inactive")
	s.state = s.provider.Apply(s.kind, s.state.State, s.edit(values{"rotate_after": "80d"}).program).OK(t)
	assert.False(t, s.works(first), "a plan that did not show it switched a token on")
	s.up()
	s.expect([]string{first, second})

	s.switchByHand(secondID, "inactive")
	s.edit(values{"status": "inactive"}).up()
	assert.False(t, s.works(first) || s.works(second))
	s.switchByHand(firstID, "active")
	s.up()
	assert.False(t, s.works(first))
}

func switchedOff(t *testing.T, s *series) {
	var leaked, ids []string
	current := s.up()
	for version, refreshes := range []bool{true, false} {
		leaked, ids = append(leaked, current), append(ids, s.state.Get("token_id").Str)
		s.switchByHand(ids[version], "inactive")
		if refreshes {
			s.refresh()
		}
		s.state = s.provider.Apply(s.kind, s.state.State, s.edit(keeper(version)).program).OK(t)
		current = s.up()
		assert.True(t, s.works(current))
		assert.False(t, slices.ContainsFunc(leaked, s.works))
	}
	s.edit(values{"status": "inactive"}).up()
	s.edit(values{"status": "active"}).up()
	s.switchByHand(ids[0], "active")
	s.up()
	assert.False(t, slices.ContainsFunc(leaked, s.works))

	s.state.State = acctest.With(s.state.State, values{"older_statuses": nil, "kept_inactive_ids": nil})
	assert.False(t, s.provider.Plan(s.kind, s.state.State, s.program).OK(t).Changes, "state of an earlier release")
	assert.False(t, s.plan().Changes, "that state, refreshed")

	s.edit(values{"status": "inactive"}).up()
	assert.True(t, s.works(s.edit(values{"status": "active"}).edit(keeper(9)).up()))
	assert.False(t, s.works(current))
}

func expiry(t *testing.T, s *series) {
	for _, short := range []values{{"expiry": "96d"}, {"expiry": "96d", "overlap": nil}, {"expiry": "6d", "rotate_after": nil}} {
		require.ErrorContains(t, s.provider.Plan(s.kind, nil, acctest.With(s.program, short)).Err, "would expire before its rotation and overlap")
	}
	first := s.edit(values{"expiry": "7d", "rotate_after": nil}).up()
	assert.Contains(t, s.wait(8*day).plan().Warnings, "the current one has expired")
	s.expect([]string{first})
}

func nameUsedAgain(t *testing.T, s *series) {
	s.up()
	second := s.edit(keeper(2)).up()
	s.Call(http.MethodDelete, s.remove(s.name), nil)
	time.Sleep(2 * time.Millisecond) // The server tells the time to the millisecond.
	other := s.provider.Create(s.plainKind, s.config(s.name)).OK(t).Get("token").Str
	s.provider.Delete(s.kind, s.state.State).OK(t)
	s.expect([]string{other}, second)
}
