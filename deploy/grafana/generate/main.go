// Command generate writes the Grafana dashboard. It uses the classic format, which
// the SDK calls deprecated but every Grafana provisions from a file.
package main

//go:generate sh -c "go run . > ../dashboards/cartproof.json"

import (
	"encoding/json"
	"log"
	"os"

	"github.com/grafana/grafana-foundation-sdk/go/cog"
	"github.com/grafana/grafana-foundation-sdk/go/cog/variants"
	"github.com/grafana/grafana-foundation-sdk/go/common"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
	"github.com/grafana/grafana-foundation-sdk/go/prometheus"
	"github.com/grafana/grafana-foundation-sdk/go/stat"
	"github.com/grafana/grafana-foundation-sdk/go/timeseries"
)

const (
	panelHeight = 7
	// schemaVersion is that of the Grafana in compose.yml. The SDK's own is a later one's.
	schemaVersion = 41
)

func main() {
	text, err := generate()
	if err == nil {
		_, err = os.Stdout.Write(text)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func generate() ([]byte, error) {
	hosts := dashboard.NewQueryVariableBuilder("instance").Label("Host").Datasource(source()).
		Query(dashboard.StringOrMap{String: new("label_values(cartproof_devices, instance)")}).
		Refresh(dashboard.VariableRefreshOnTimeRangeChanged).Multi(true).IncludeAll(true).AllValue(".+")
	builder := dashboard.NewDashboardBuilder("cartproof"). //nolint:staticcheck // See the package's comment.
								Uid("cartproof").Tags([]string{"cartproof"}).Time("now-1h", "now").Refresh("10s").
								Tooltip(dashboard.DashboardCursorSyncCrosshair).
								WithVariable(dashboard.NewDatasourceVariableBuilder("datasource").Label("Prometheus").Type("prometheus")).
								WithVariable(hosts)
	id := uint32(0)
	for _, r := range rows() {
		id++
		builder.WithRow(dashboard.NewRowBuilder(r.title).Id(id))
		for _, p := range r.panels {
			id++
			builder.WithPanel(p.builder(id))
		}
	}
	built, err := builder.Build()
	if err != nil {
		return nil, err
	}
	built.SchemaVersion = schemaVersion
	text, err := json.MarshalIndent(built, "", "  ")
	return append(text, '\n'), err
}

func source() common.DataSourceRef {
	return common.DataSourceRef{Type: new("prometheus"), Uid: new("${datasource}")}
}

func (p panel) builder(id uint32) cog.Builder[dashboard.Panel] {
	var targets []cog.Builder[variants.Dataquery]
	for i, q := range p.queries {
		target := prometheus.NewDataqueryBuilder().Datasource(source()).RefId(string(rune('A' + i))).Expr(q.expr).LegendFormat(q.legend).Range()
		if p.stat {
			target.Instant()
		}
		targets = append(targets, target)
	}
	if p.stat {
		colours := dashboard.NewThresholdsConfigBuilder().Mode(dashboard.ThresholdsModeAbsolute).
			Steps([]dashboard.Threshold{{Color: "green"}, {Color: "red", Value: new(1.0)}})
		return stat.NewPanelBuilder().Id(id).Title(p.title).Description(p.about).Unit(p.unit).Span(p.width).Height(panelHeight).
			Datasource(source()).Targets(targets).Thresholds(colours).ColorMode(common.BigValueColorModeBackground).
			Orientation(common.VizOrientationAuto).ReduceOptions(common.NewReduceDataOptionsBuilder().Calcs([]string{"lastNotNull"}))
	}
	chart := timeseries.NewPanelBuilder().Id(id).Title(p.title).Description(p.about).Unit(p.unit).Span(p.width).Height(panelHeight).
		Datasource(source()).Targets(targets).Min(0).NoValue("None").FillOpacity(10).
		Tooltip(common.NewVizTooltipOptionsBuilder().Mode(common.TooltipDisplayModeMulti).Sort(common.SortOrderDescending)).
		Legend(common.NewVizLegendOptionsBuilder().ShowLegend(true).DisplayMode(common.LegendDisplayModeList).Placement(common.LegendPlacementBottom))
	if p.unit == "percentunit" {
		chart.Max(1)
	}
	return chart
}
