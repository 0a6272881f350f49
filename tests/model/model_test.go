// Package model plays random histories of program edits, hand edits, writes, commands and faults against real servers.
// After each command an oracle asks the server whether anything was lost unasked, and each history must end in a run that
// changes nothing. A history follows from its seed alone; under a real CLI, which request a fault hits also depends on timing.
package model

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func TestMain(m *testing.M) { acctest.Main(m) }

// servers are picked by the seed, and so is the engine, so that a seed means the same in both tests.
var servers = []struct {
	name  string
	start func(testing.TB) server
}{
	{"InfluxDB 1", func(t testing.TB) server { return influxDB1{testserver.InfluxDB1(t)} }},
	{"InfluxDB 2", func(t testing.TB) server { return influxDB2{testserver.InfluxDB2(t)} }},
	{"InfluxDB 2 with hashed tokens", func(t testing.TB) server { return influxDB2{testserver.InfluxDB2(t, testserver.HashedTokens)} }},
	{"InfluxDB 3", func(t testing.TB) server { return influxDB3{testserver.InfluxDB3(t)} }},
}

func underPulumi(seed int) bool { return seed/len(servers)%2 == 0 }

func TestInProcess(t *testing.T) {
	playAll(t, seeds(t, "0-31"), func(batch testing.TB) engineMaker {
		pulumi, terraform := acctest.Start(batch, pulumiDialect{}), acctest.Start(batch, dialect.Terraform{})
		return func(t testing.TB, seed int, s *testserver.Server) engine {
			if underPulumi(seed) {
				return &simulatedPulumi{simulation{t: t, provider: pulumi, server: s}}
			}
			return &simulatedTerraform{simulation{t: t, provider: terraform, server: s}}
		}
	})
}

func TestRealEngines(t *testing.T) {
	playAll(t, seeds(t, "2,4,7"), func(testing.TB) engineMaker {
		return func(t testing.TB, seed int, s *testserver.Server) engine {
			if underPulumi(seed) {
				return newPulumiCLI(t, s)
			}
			return newTofuCLI(t, s)
		}
	})
}

type engineMaker func(t testing.TB, seed int, s *testserver.Server) engine

// playAll lets a batch of histories take turns on one server. The batches are short because InfluxDB 3 keeps deleted
// databases in its catalogue, and slows down.
func playAll(t *testing.T, seeds []int, prepare func(batch testing.TB) engineMaker) {
	const batchSize = 50
	counts := &tally{}
	t.Cleanup(func() { t.Logf("%d histories: %s", len(seeds), counts) })
	for i, flavour := range servers {
		own := slices.DeleteFunc(slices.Clone(seeds), func(seed int) bool { return seed%len(servers) != i })
		for batch := range slices.Chunk(own, batchSize) {
			t.Run(flavour.name, func(t *testing.T) {
				t.Parallel()
				s, newEngine := flavour.start(t), prepare(t)
				for _, seed := range batch {
					t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { newHistory(t, seed, s.reportingTo(t), newEngine, counts).play() })
				}
			})
		}
	}
}

// tally shows how much the histories put at stake.
type tally struct{ commands, refused, struck, emptied, revoked, shortened, foretold, doubted atomic.Int64 }

func (t *tally) add(r result) {
	t.commands.Add(1)
	if r.refused() {
		t.refused.Add(1)
	} else if r.struck {
		t.struck.Add(1)
	}
	t.emptied.Add(int64(len(r.emptied)))
	t.revoked.Add(int64(len(r.revoked)))
	t.shortened.Add(int64(len(r.shortened)))
}

func (t *tally) String() string {
	return fmt.Sprintf("%d commands, of which %d were refused and %d met a fault, took the points of %d stores and %d tokens, and shortened %d retentions; "+
		"influxdb-check read %d plans, and could not check all of %d",
		t.commands.Load(), t.refused.Load(), t.struck.Load(), t.emptied.Load(), t.revoked.Load(), t.shortened.Load(), t.foretold.Load(), t.doubted.Load())
}

func seeds(t *testing.T, usual string) (all []int) {
	for span := range strings.SplitSeq(cmp.Or(os.Getenv("MODEL_SEEDS"), usual), ",") {
		from, to, _ := strings.Cut(span, "-")
		first, firstErr := strconv.Atoi(from)
		last, lastErr := strconv.Atoi(cmp.Or(to, from))
		require.True(t, firstErr == nil && lastErr == nil && first <= last, "the seeds hold %q: give numbers and ranges, as in 7,20-29", span)
		for seed := first; seed <= last; seed++ {
			all = append(all, seed)
		}
	}
	return all
}
