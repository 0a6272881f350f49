kind: dashboard
server: v2
config:
  org_id: ${org}
  name: ${name}
more:
  label_ids: ["${label.id}"]
  cells: [{name: Note, width: 4, height: 4, view: '{"type": "markdown", "note": "Hello"}'}]
edit: {description: edited}
requests: 2 1 1
listed: GET /api/v2/dashboards?limit=100&orgID=${org}
shown: GET /api/v2/dashboards/${id}?include=properties
inputs:
  - set: {description: Described}
  - set: {name: "${name}x"}
  - set:
      cells: [{name: Notice, x: 1, y: 2, width: 3, height: 5, view: '{"type": "markdown", "note": "Welcome"}'}]
    shows: [Notice, '"x":1,"y":2,"w":3,"h":5', Welcome]
