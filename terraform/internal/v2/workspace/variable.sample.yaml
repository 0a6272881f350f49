kind: variable
server: v2
config:
  org_id: ${org}
  name: ${name}
  constants: [first]
more:
  label_ids: ["${label.id}"]
edit: {description: edited}
requests: 2 1 1
listed: GET /api/v2/variables?orgID=${org}
shown: GET /api/v2/variables/${id}
inputs:
  - set: {description: Described}
  - set: {name: "${name}x"}
  - set: {selected: [picked]}
  - set: {constants: [second]}
  - set: {constants: null, map: {Berlin: ber}}
    shows: '"Berlin":"ber"'
  - set: {constants: null, query: buckets()}
  - set: {constants: null, arguments: '{"type": "constant", "values": ["third"]}'}
    shows: third
