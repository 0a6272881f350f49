package crud

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzJoinID(f *testing.F) {
	for _, seed := range [][2]string{{"db", "autogen"}, {"a/b", "/"}, {"100%", "%2F"}, {"a+b c", "\xff\n"}, {"", "x"}} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, first, second string) {
		parts, err := SplitID(JoinID(first, second), "database/name")
		if first == "" || second == "" {
			require.ErrorContains(t, err, "database/name")
			return
		}
		require.NoError(t, err)
		require.Equal(t, []string{first, second}, parts)
	})
}

func FuzzSplitID(f *testing.F) {
	for _, seed := range []string{"", "/", "a", "a/b", "a/b/c", "a%2Fb/c", "a%/b", "%zz/b", "a//", "%2f/%25"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, id string) {
		parts, err := SplitID(id, "database/name")
		if err != nil {
			require.ErrorContains(t, err, "database/name")
			return
		}
		require.Len(t, parts, 2)
		require.NotContains(t, parts, "")
		again, err := SplitID(JoinID(parts...), "database/name")
		require.NoError(t, err)
		require.Equal(t, parts, again)
	})
}
