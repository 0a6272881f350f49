package dashboards

import "encoding/json"

// queriesOf lists the Flux of every cell.
func queriesOf(m dashboardModel) (orgID string, scripts []string) {
	for _, cell := range m.cells() {
		var view struct{ Queries []struct{ Text string } }
		_ = json.Unmarshal([]byte(cell.View.ValueString()), &view) // Not every type of view has queries.
		for _, query := range view.Queries {
			scripts = append(scripts, query.Text)
		}
	}
	return m.OrgID.ValueString(), scripts
}
