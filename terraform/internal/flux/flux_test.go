package flux_test

import (
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/flux"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func TestAnyTextStaysTextOnTheServer(t *testing.T) {
	s := testserver.InfluxDB2(t)
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{`"`, `\`, "$", "{", "}", "${1}", `\x41`, `\n`, "\n", "\r", "\t", "\x00", "\x7f", "//", " ", "a", "é", "温", "😀"}
	var rows []string
	for range 300 {
		text := "."
		for range random.IntN(8) {
			text += pieces[random.IntN(len(pieces))]
		}
		rows = append(rows, fmt.Sprintf(`{same: hex.string(v: bytes(v: %s)) == "%s"}`, flux.String(text), hex.EncodeToString([]byte(text))))
	}
	result := s.Flux(s.OrgID, `import "array" import "contrib/bonitoo-io/hex" array.from(rows: [`+strings.Join(rows, ",\n")+`])`)
	assert.Equal(t, len(rows), strings.Count(result, ",true"))
}
