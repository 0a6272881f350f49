package adopt

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/shim/inventory"
)

func namesByID(engine string, objects []inventory.Object) map[string]string {
	named := map[string]string{}
	found := inventory.Inventory{Listings: []inventory.Listing{{Type: "influxdb_bucket", Objects: objects}}}
	for _, object := range nameAll(found, formats[engine].join) {
		named[object.ID] = object.logicalName
	}
	return named
}

func TestLogicalNamesAreReadable(t *testing.T) {
	objects := []inventory.Object{
		{ID: "1", Name: "Températures été"},
		{ID: "2", Name: "class"},
		{ID: "3", Name: "2024 logs"},
		{ID: "4", Name: "rawSignals/autogen"},
		{ID: "5", Name: "metrics", Parent: "IoT"},
		{ID: "6", Name: "metrics", Parent: "Große Halle"},
		{ID: "7", Name: "温度"},
		{ID: "8", Name: "_tasks", Skip: "system bucket"},
	}
	named := namesByID("pulumi", objects)
	assert.Regexp(t, `^bucket[0-9a-fA-F]{6}$`, named["7"])
	delete(named, "7")
	assert.Equal(t, map[string]string{
		"1": "temperaturesEteBucket", "2": "classBucket", "3": "bucket2024Logs", "4": "rawSignalsAutogenBucket",
		"5": "iotMetricsBucket", "6": "grosseHalleMetricsBucket",
	}, named)
	assert.Equal(t, "temperatures_ete_bucket", namesByID("terraform", objects)["1"])
}

func awkwardText(random *rand.Rand) string {
	pieces := []string{
		"a", "A", "b", " ", "_", "-", "1", "é", "温", "bucket", "${", "%{", "$", "%", `"`, `\`, "\n", "\x01",
	}
	var text strings.Builder
	for range random.IntN(5) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func TestAnyNamesGiveUniqueIdentifiersInAnyOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func() string { return awkwardText(random) }
	var objects []inventory.Object
	for i := range 2000 {
		objects = append(objects, inventory.Object{ID: fmt.Sprint(i, "/", text()), Name: text(), Parent: text()})
	}
	named, seen := namesByID("pulumi", objects), map[string]bool{}
	for _, name := range named {
		require.Regexp(t, `^[a-z][a-zA-Z0-9]*$`, name)
		require.False(t, seen[strings.ToLower(name)], name)
		seen[strings.ToLower(name)] = true
	}
	assert.Len(t, named, len(objects))
	slices.Reverse(objects)
	assert.Equal(t, named, namesByID("pulumi", objects))
}
