package flux

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAMisspeltPropertyOfATaskIsNamed(t *testing.T) {
	option, err := ReadTaskOption(`option task = {name: "x", every: 1h, ofset: 5m, retry: 2}`)
	require.NoError(t, err)
	assert.Equal(t, []string{"ofset"}, option.Ignored())
}
