package access_test

import (
	"testing"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
)

func TestMain(m *testing.M) { acctest.Main(m) }
