package downsampling

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Wherever a schedule's runs fall, a window's last one comes after its late points and before its first point expires.
func TestTheLastRunOfAWindow(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 16))
	upTo := func(most int) time.Duration { return time.Duration(random.IntN(1+most>>random.IntN(20))) * time.Second }
	for range 5000 {
		d := Definition{Rule: Rule{Every: time.Second + upTo(1<<20), Lateness: upTo(1 << 16)}}
		d.Room = d.Every + d.Lateness + 2*time.Second + upTo(1<<20)
		start := d.floor(time.Unix(random.Int64N(1<<32)-1<<31, 0))
		end := start.Add(d.Every)
		var last time.Time
		for run := end.Add(upTo(1<<20) % d.Interval()); !d.floor(run.Add(-d.Lookback())).After(start); run = run.Add(d.Interval()) {
			last = run
		}
		require.False(t, last.Before(end.Add(d.Lateness)), "%+v", d)
		require.True(t, last.Before(start.Add(d.Room)), "%+v", d)
	}
}
