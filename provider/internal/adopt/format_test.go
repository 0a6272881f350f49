package adopt

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsimple"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/shim/inventory"
)

func importBlocks(t *testing.T, ids ...string) string {
	var objects []adopted
	for _, id := range ids {
		objects = append(objects, adopted{
			Object: inventory.Object{ID: id}, resourceType: "influxdb_bucket", logicalName: "raw_bucket",
		})
	}
	var out strings.Builder
	require.NoError(t, writeImportBlocks(&out, objects))
	return out.String()
}

func TestImportBlocksAreFormatted(t *testing.T) {
	assert.Empty(t, importBlocks(t))
	assert.Equal(t, `import {
  to = influxdb_bucket.raw_bucket
  id = "0123456789abcdef"
}

import {
  to = influxdb_bucket.raw_bucket
  id = "Températures $${été}"
}
`, importBlocks(t, "0123456789abcdef", "Températures ${été}"))
}

func TestAnyIDStaysText(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	ids := make([]string, 2000)
	for i := range ids {
		ids[i] = awkwardText(random)
	}
	var file struct {
		Imports []struct {
			To hcl.Expression `hcl:"to"`
			ID string         `hcl:"id"`
		} `hcl:"import,block"`
	}
	require.NoError(t, hclsimple.Decode("imports.hcl", []byte(importBlocks(t, ids...)), nil, &file))
	require.Len(t, file.Imports, len(ids))
	for i, block := range file.Imports {
		require.Equal(t, ids[i], block.ID)
	}
}
