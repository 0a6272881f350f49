package templates

import (
	"maps"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
)

func texts(keys ...string) fields {
	all := fields{}
	for _, key := range keys {
		all[key] = aText
	}
	return all
}

// only is a record of which this kind of chart uses some keys.
func only(all fields, used ...string) shape {
	keys := fields{}
	for key := range all {
		keys[key] = unused("has no effect on this type of chart: remove it")
	}
	for _, key := range used {
		keys[key] = all[key]
	}
	return record(keys)
}

var (
	axisFields  = joined(texts("name", "label", "prefix", "suffix", "base", "scale"), fields{"domain": listOf(aText)})
	colorFields = joined(texts("id", "name", "type", "hex"), fields{"value": aNumber})
	scaledAxis  = only(axisFields, "name", "label", "prefix", "suffix", "base", "scale")

	staticLegend = fields{
		"colorizeRows": aFlag, "show": aFlag, "heightRatio": aNumber, "widthRatio": aNumber, "opacity": aNumber,
		"orientationThreshold": aWholeNumber, "valueAxis": aText,
	}

	queried  = fields{"queries": listOf(withQuery(nil)), "noteOnEmpty": aFlag, "colors": listOf(record(colorFields))}
	decimals = fields{"decimalPlaces": aWholeNumber}
	stat     = joined(queried, decimals, texts("prefix", "suffix", "tickPrefix", "tickSuffix"))
	legend   = fields{
		"legendColorizeRows":         aFlag,
		"legendHide":                 aFlag,
		"legendOpacity":              aNumber,
		"legendOrientationThreshold": aWholeNumber,
	}
	alongX = fields{
		"xCol":               aText,
		"generateXAxisTicks": listOf(aText),
		"xTotalTicks":        aWholeNumber,
		"xTickStart":         aNumber,
		"xTickStep":          aNumber,
	}
	alongY = fields{
		"yCol":               aText,
		"generateYAxisTicks": listOf(aText),
		"yTotalTicks":        aWholeNumber,
		"yTickStart":         aNumber,
		"yTickStep":          aNumber,
	}
	lineChart = joined(
		queried,
		legend,
		alongX,
		alongY,
		fields{"axes": listOf(scaledAxis), "hoverDimension": aText, "staticLegend": record(staticLegend)},
	)
	dotChart = joined(queried, legend, alongX, fields{
		"axes": listOf(
			only(axisFields, "name", "label", "prefix", "suffix", "domain"),
		),
		"colors":     listOf(only(colorFields, "hex")),
		"timeFormat": aText,
	})

	geoLayer = record(joined(texts("layerType", "radiusField", "colorField", "intensityField"), fields{
		"radius": aWholeNumber, "blur": aWholeNumber, "trackWidth": aWholeNumber, "speed": aWholeNumber,
		"radiusDimension": scaledAxis, "colorDimension": scaledAxis, "intensityDimension": scaledAxis,
		"interpolateColors": aFlag, "randomColors": aFlag, "isClustered": aFlag, "viewColors": listOf(record(colorFields)),
	}))

	chartKinds = variants(
		"kind",
		joined(
			texts("name", "note"),
			fields{"xPos": aWholeNumber, "yPos": aWholeNumber, "width": aWholeNumber, "height": aWholeNumber},
		),
		map[string]fields{
			"band":  joined(lineChart, texts("geom", "timeFormat", "upperColumn", "mainColumn", "lowerColumn")),
			"gauge": stat,
			"geo": joined(queried, fields{
				"lat":                    aNumber,
				"lon":                    aNumber,
				"zoom":                   aNumber,
				"mapStyle":               aText,
				"allowPanAndZoom":        aFlag,
				"detectCoordinateFields": aFlag,
				"geoLayers":              listOf(geoLayer),
			}),
			"heatmap": joined(dotChart, alongY, fields{"binSize": aWholeNumber}),
			"histogram": joined(queried, legend, texts("xCol", "position"), fields{
				"axes": listOf(only(axisFields, "name", "label", "domain")), "binCount": aWholeNumber, "fillColumns": listOf(aText),
			}),
			"markdown": {},
			"mosaic": joined(
				dotChart,
				texts("hoverDimension", "yLabelColumnSeparator"),
				fields{"yLabelColumns": listOf(aText), "ySeriesColumns": listOf(aText)},
			),
			"scatter":               joined(dotChart, alongY),
			"single_stat":           stat,
			"single_stat_plus_line": joined(lineChart, decimals, texts("prefix", "suffix", "position"), fields{"shade": aFlag}),
			"table": joined(queried, decimals, fields{
				"timeFormat": aText,
				"tableOptions": record(
					joined(texts("sortBy", "wrapping"), fields{"verticalTimeAxis": aFlag, "fixFirstColumn": aFlag}),
				),
				"fieldOptions": listOf(record(joined(texts("fieldName", "displayName"), fields{"visible": aFlag}))),
			}),
			"xy": joined(lineChart, texts("geom", "position", "timeFormat"), fields{"shade": aFlag}),
		},
	)
)

// aChart refuses only a chart that would stand in the wrong place. Any other flaw costs a detail of its looks.
func aChart(path string, value any) []finding {
	if chart, isMapping := value.(map[string]any); isMapping {
		// The server's own exports repeat the static legend's keys beside it.
		chart = maps.Clone(chart)
		maps.DeleteFunc(chart, func(key string, repeated any) bool {
			return staticLegend[key] != nil && attrs.EqualJSON(repeated, at(value, "staticLegend", key))
		})
		value = chart
	}
	found := chartKinds(path, value)
	for i, f := range found {
		found[i].grave = f.grave && strings.HasSuffix(f.path, "Pos")
	}
	return found
}
